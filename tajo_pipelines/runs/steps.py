"""A run from start to end, in the steps that Dagster takes one by one: begin, read, write."""

from collections.abc import Iterator
from dataclasses import replace

from tajo_pipelines.engine import policies
from tajo_pipelines.engine.deliver.loop import Work
from tajo_pipelines.engine.items import Chunk
from tajo_pipelines.engine.policies import Policy
from tajo_pipelines.engine.read import estimate
from tajo_pipelines.engine.read.newest_first import NewestFirst
from tajo_pipelines.engine.read.queued import URGENT, Queue
from tajo_pipelines.engine.read.reading import Read
from tajo_pipelines.engine.read.staged import MappedRead, StagedRead, StagedWork, StagingGone
from tajo_pipelines.engine.run import lifecycle, recovery
from tajo_pipelines.engine.run.budget import spent
from tajo_pipelines.engine.run.lifecycle import ActiveRun, Caller
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.engine.windows import Request
from tajo_pipelines.errors import BudgetSpent, Collision, Refused
from tajo_pipelines.health import pause
from tajo_pipelines.inputs import segments
from tajo_pipelines.runs import opt_outs, resume, second_file
from tajo_pipelines.runs.binding import own_gate
from tajo_pipelines.runs.delivering import deliver
from tajo_pipelines.state.delivery.due import Cause, Priority
from tajo_pipelines.state.sync import runs, staging
from tajo_pipelines.state.sync.runs import Lane, Report

# A scheduled run that reads no more than this reaches the newest opt-outs, and sends them first without the
# lane.
_SHORT_RUN_RECORDS = 250


def require_runnable(sync: Sync) -> None:
    """Raise if the sync may not run, to save launching a run. The run checks again itself."""
    pause.enforce(sync)
    with sync.db.read() as tx:
        if refusal := pause.why_stopped(tx, sync):
            raise refusal


def begin(sync: Sync, policy: Policy, caller: Caller, *, readers: int = 0) -> ActiveRun:
    """Take the lease. A tick that is turned away delivers the waiting opt-outs, and then raises why."""
    second_file.require_own([sync])
    # Recover first. A dead run counts as a failure only after that, and it may be the failure that pauses the
    # sync.
    recovery.advance_all(sync, caller.is_alive, actor=f"run {caller.run_id}")
    pause.enforce(sync)
    if policy is policies.TICK:
        resume.probe_if_due(sync, caller.log)
        if not sync.host.mistake:
            # Under a daemon, a sensor has done this already.
            segments.load_each(sync, segments.due(sync), caller.log)
    gate = own_gate(sync)
    try:
        return lifecycle.begin(sync, policy, caller, gate, readers=readers)
    except Refused as refusal:
        is_sync_down = not isinstance(refusal, Collision)
        if policy is policies.TICK and (
            done := opt_outs.run_pass(sync.host, sync.name, caller, is_sync_down=is_sync_down)
        ):
            done.add_to(report := Report())
            with sync.db.write() as tx:
                runs.replace_report(tx, caller.run_id, sync.name, report)
        raise


def read(source: Read, *, delivers: bool = True) -> None:
    """Stage the read. A run that delivers nothing ends here, and moves no cursor."""
    run, is_on = source.run, delivers and not source.limit
    if not is_on:
        # Store this first, so that the run does not count as a failure of the sync even if it dies.
        run.report.is_read_only, run.report.is_test_batch = not delivers, source.limit is not None
        with run.lease.write() as tx:
            runs.change(tx, run.id, run.sync.name, run.report)
    with opt_outs.taking_turns(run, is_on=is_on, is_last_step=False) as turns:
        for _ in source.stage():
            turns.is_behind |= source.records > _SHORT_RUN_RECORDS
            run.attempts.call(turns, False)
    run.own_lease.is_between_steps = True
    if not delivers:
        _finish(run)


def write(run: ActiveRun, mapped: MappedRead) -> None:
    """Deliver the read, and end the run. At its budget, a backfill fails and a tick just stops."""
    sync, staged, report = mapped.staged.sync, mapped.staged.summary, run.report
    is_scheduled, is_delivered = run.lane is Lane.SCHEDULED, True
    run.own_lease.is_between_steps = False
    with opt_outs.taking_turns(run, is_on=not staged.is_test_batch) as turns:
        # A record may take a look-up and a write.
        is_short = (
            staged.records <= _SHORT_RUN_RECORDS and 2 * staged.estimated_writes < run.budget.requests_left
        )
        turns.is_behind |= not (staged.is_whole and is_short)
        work = run.attempts.call(StagedWork, run, mapped)
        try:
            deliver(sync, run, _with_the_queue(sync, run, work, mapped.staged), turns)
        except BudgetSpent:
            if not is_scheduled:
                raise
            is_delivered = work.is_delivered
            turns.is_behind |= not is_delivered
        except StagingGone:
            if is_scheduled or staged.is_test_batch:
                raise
            _read_the_rest_again(run, mapped)
            return
    is_caught_up = report.is_caught_up = is_delivered and staged.is_whole
    report.count_rest_as_pending()
    if is_scheduled:
        share = run.budget.writes / staged.estimated_writes if is_delivered and staged.estimated_writes else 1
        with run.lease.write() as tx:
            estimate.leave_note(
                tx, sync.name, is_caught_up=is_caught_up, imported=report.imported, write_share=share
            )
    elif not (is_caught_up or staged.is_test_batch):
        raise spent("requests or writes")
    _finish(run)


def _with_the_queue(sync: Sync, run: ActiveRun, scanned: StagedWork, staged: StagedRead) -> Work:
    """A run's work: its read, then the queue. If the read is a backlog, all but bulk work goes first."""
    queue, summary = Queue(run, sync), staged.summary
    is_tick, is_behind = run.lane is Lane.SCHEDULED, summary.is_backlog
    newest = NewestFirst(run, sync, run.report.count_expected)
    if not is_behind:
        queue.look_later()

    def chunks() -> Iterator[Chunk]:
        yield from scanned.chunks()
        # A backfill finishes only what its own read has queued.
        yield from queue.chunks(causes=() if is_tick else (Cause.OPT_OUT, Cause.RELEASED))

    def urgent(started: set[str]) -> Iterator[Chunk]:
        if not (is_tick and is_behind):
            return queue.urgent(started) if not summary.is_test_batch else iter(())
        # If the list is not sorted by time of change, its newest records cannot be read first.
        if sync.source.sort != "UPDATED_AT":
            return queue.urgent(started)
        newest.queue()
        return queue.urgent(
            started, URGENT if scanned.is_delivered else (*URGENT, Priority.REMOVAL, Priority.WATCH)
        )

    return Work(
        chunks, urgent, lambda settled: sync.host.progress("Writing to Brevo", settled, run.report.read)
    )


def _read_the_rest_again(run: ActiveRun, mapped: MappedRead) -> None:
    """Go on with a backfill whose staged read an erasure has purged between two of its turns."""
    sync, report = mapped.staged.sync, run.report
    run.log.info("The staged read is gone, so the rest is read from Shopify again.")
    run.end_turn()
    settled = report.outcomes.total()
    read(Read(sync, run, Request(mapped.staged.summary.days)))
    report.read += settled
    write(run, replace(mapped, staged=StagedRead.find(sync, run.id)))


def in_words(report: Report) -> str:
    counts = ", ".join(f"{count:,} {outcome}" for outcome, count in report.counts().items() if count)
    return counts or "quiet"


def parts_in_words(report: Report) -> str:
    parts = " and ".join(f"{count:,} {group}" for group, count in sorted(report.parts.items()))
    return f"The outcomes include those of {parts}." if parts else ""


def _finish(run: ActiveRun) -> None:
    with run.lease.write() as tx:
        record = runs.get(tx, run.id, run.sync.name)
        if not (record and record.readers):
            staging.drop(tx, run.sync.name, run.id)
    run.finish()
