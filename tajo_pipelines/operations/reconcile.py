"""The sweep, as a run."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from tajo_pipelines.engine import lifecycle
from tajo_pipelines.engine.absence_work import released
from tajo_pipelines.engine.absences import AbsenceGuard
from tajo_pipelines.engine.config import report_scope
from tajo_pipelines.engine.delivery import deliver
from tajo_pipelines.engine.items import Chunk
from tajo_pipelines.engine.lifecycle import ActiveRun
from tajo_pipelines.engine.recovery import Liveness
from tajo_pipelines.engine.sweep import PROGRESS, Sweep, SweepProgress
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.errors import BudgetSpent
from tajo_pipelines.operations import opt_outs, running
from tajo_pipelines.state import bookmarks, syncs
from tajo_pipelines.state.runs import Lane

# The schedule asks once an hour. Without this margin, the sweep would start an hour later each day.
_SLACK = timedelta(minutes=30)


def begin(
    sync: Sync, run_id: str, is_alive: Liveness, *, repair: bool, is_scheduled: bool = False
) -> ActiveRun:
    """Take the lease for a sweep.

    A scheduled sweep keeps to the time budget, and so takes turns with the sync itself.
    """
    running.save_settings(sync)
    lease_name = sync.name if repair else report_scope(sync.name)
    return lifecycle.begin(
        sync, run_id, Lane.UPKEEP, sync.gate, is_alive, lease_name=lease_name, is_timed=is_scheduled
    )


def sweep(sync: Sync, run: ActiveRun, is_alive: Liveness) -> SweepProgress:
    """Go on until the end or the budget, whichever comes first, and end the run."""
    with run.ending_on_error():
        connection = run.attempts.call(run.connect)
        connection.require_scopes()
        frame = Sweep(connection, run.lease, run.scope, run.budget, sync.kind, sync.kind.differences)
        is_finished = False
        with (
            opt_outs.taking_turns(run, is_alive, is_on=frame.progress.is_repairing) as turns,
            suppress(BudgetSpent),
        ):
            deliver(run, sync.kind, lambda: _work(sync, run, frame), turns, is_sweep=True)
            is_finished = True
        progress = frame.close(is_finished=is_finished)
        run.report.read = run.report.outcomes.total()
        run.finish()
    return progress


def _work(sync: Sync, run: ActiveRun, frame: Sweep) -> Iterator[Chunk]:
    """The kind's comparison, and then what it found missing, unless that is too much."""
    yield from sync.kind.sweep(sync.rule, frame)
    if frame.progress.is_repairing:
        yield from released(run, sync, frame.progress.began_at, frame.note_unmended)
        AbsenceGuard(sync, run.lease, run.scope).end_read(None)
        yield from released(run, sync, then=frame.note_unmended)


def is_due(sync: Sync) -> bool:
    with sync.db.read() as tx:
        if sync.refusal(syncs.get(tx, sync.name)):
            return False
        last = bookmarks.get(tx, sync.name, PROGRESS, SweepProgress)
    if last is None or not last.finished_at:
        return True
    # A start in the future means that the clock has been set back.
    return (
        not -_SLACK
        <= sync.clock.now() - last.began_at
        < timedelta(hours=sync.rule.sweep.every_hours) - _SLACK
    )
