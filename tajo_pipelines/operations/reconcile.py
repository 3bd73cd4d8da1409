"""The sweep, as a run."""

from datetime import timedelta

from tajo_pipelines.engine import publication
from tajo_pipelines.engine.recovery import Liveness
from tajo_pipelines.engine.run import Run
from tajo_pipelines.engine.sweep import PROGRESS, Sweep, SweepProgress, report_scope
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.state import bookmarks, syncs
from tajo_pipelines.state.runs import Lane

# The schedule asks once an hour, and must not slip by an hour each day.
_SLACK = timedelta(minutes=30)


def begin(sync: Sync, run_id: str, is_alive: Liveness, *, repair: bool, is_scheduled: bool = False) -> Run:
    """A scheduled sweep keeps to the time budget, and so takes turns with the sync itself."""
    lease_name = sync.name if repair else report_scope(sync.name)
    return Run.begin(sync, run_id, Lane.UPKEEP, is_alive, lease_name=lease_name, is_timed=is_scheduled)


def carry_out(run: Run) -> SweepProgress:
    with run.ending_on_error():
        progress = Sweep(run, is_repairing=run.lease.name == run.sync.name).carry_out()
        run.finish()
    return progress


def is_due(sync: Sync) -> bool:
    with sync.db.read() as tx:
        if publication.refusal(sync.terms, syncs.get(tx, sync.name)):
            return False
        last = bookmarks.get(tx, sync.name, PROGRESS, SweepProgress)
    if last is None or not (last.finished_at or last.stopped):
        return True
    return sync.clock.now() - last.began_at >= timedelta(hours=sync.rule.sweep.every_hours) - _SLACK
