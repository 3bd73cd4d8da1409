"""A run from start to end, in the steps that Dagster takes one by one: begin, read, write."""

from tajo_pipelines.engine import publication, recovery, withdrawals
from tajo_pipelines.engine.delivery import deliver
from tajo_pipelines.engine.lanes import Request
from tajo_pipelines.engine.lease import turned_away
from tajo_pipelines.engine.reading import Read
from tajo_pipelines.engine.run import Run
from tajo_pipelines.engine.staged import MappedRead, StagedRead
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.health import pause
from tajo_pipelines.state import leases, syncs
from tajo_pipelines.state.runs import Lane, Report


def require_runnable(sync: Sync) -> None:
    """Whether a run is worth launching. The run proves it again."""
    pause.enforce(sync)
    with sync.db.read() as tx:
        refusal, lease = publication.refusal(sync.terms, syncs.get(tx, sync.name)), leases.get(tx, sync.name)
    if refusal or lease.state == leases.LeaseState.MANUAL_REVIEW:
        raise refusal or turned_away(lease)


def begin(sync: Sync, run_id: str, lane: Lane, is_alive: recovery.Liveness, *, readers: int = 1) -> Run:
    # A dead run counts as a failure only once recovery has seen it, and it may be the one that pauses.
    recovery.advance(sync, sync.name, is_alive, actor=f"run {run_id}")
    pause.enforce(sync)
    return Run.begin(sync, run_id, lane, is_alive, readers=readers)


def read(run: Run, request: Request | None = None, *, delivers: bool = True) -> Read:
    """Nothing is asked of Shopify until the read is staged."""
    if delivers and not (request and request.limit):
        withdrawals.put_first(run)
    return Read(run, request)


def write(run: Run, mapped: MappedRead) -> None:
    if not run.report.is_test_batch:
        withdrawals.put_first(run)
    deliver(run, mapped)
    mapped.staged.release(run)
    run.finish()


def end_without_writing(run: Run) -> None:
    """For a run that only reads. No cursor moves."""
    if not run.readers:
        StagedRead.find(run.sync, run.id).release(run)
    run.finish()


def in_words(report: Report) -> str:
    counts = ", ".join(f"{count:,} {outcome}" for outcome, count in report.counts().items() if count)
    return counts or "quiet"
