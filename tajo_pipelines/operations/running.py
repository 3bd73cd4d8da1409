"""A run from start to end, in the steps that Dagster takes one by one: begin, read, write."""

import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from uuid import uuid4

from tajo_pipelines.engine import estimate, lifecycle, recovery
from tajo_pipelines.engine.budget import spent
from tajo_pipelines.engine.delivery import deliver
from tajo_pipelines.engine.inbox_work import InboxWork
from tajo_pipelines.engine.items import Chunk
from tajo_pipelines.engine.lease import turned_away
from tajo_pipelines.engine.lifecycle import ActiveRun
from tajo_pipelines.engine.newest_first import NewestFirst
from tajo_pipelines.engine.reading import Read
from tajo_pipelines.engine.recovery import Liveness
from tajo_pipelines.engine.staged import MappedRead, StagedWork
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.errors import BudgetSpent, Collision, Refused, TajoError
from tajo_pipelines.health import pause, watch
from tajo_pipelines.operations import opt_outs, resume, second_file
from tajo_pipelines.state import leases, runs, staging, syncs
from tajo_pipelines.state.runs import Lane, Report, RunRecord

# A scheduled run that reads no more than this reaches the newest opt-outs, and sends them first without the
# lane.
_SHORT_RUN_RECORDS = 250
_SHORT_RUN_SECONDS = 60

Work = Callable[[], Iterable[Chunk]]


def require_runnable(sync: Sync) -> None:
    """Raise if the sync may not run, to save launching a run. The run checks again itself."""
    pause.enforce(sync)
    with sync.db.read() as tx:
        sync.gate(tx)
        if (lease := leases.get(tx, sync.name)).state == leases.LeaseState.MANUAL_REVIEW:
            raise turned_away(lease)


def begin(
    sync: Sync,
    run_id: str,
    lane: Lane,
    is_alive: Liveness,
    *,
    readers: int = 0,
    waits: bool = False,
    log: logging.Logger = opt_outs.LOG,
) -> ActiveRun:
    """Take the lease. A tick that is turned away delivers the waiting opt-outs, and then raises why."""
    # Recover first. A dead run counts as a failure only after that, and it may be the failure that pauses the
    # sync.
    recovery.advance_all(sync, is_alive, actor=f"run {run_id}")
    pause.enforce(sync)
    save_settings(sync)
    if lane is Lane.SCHEDULED:
        resume.probe_if_due(sync, log)
    try:
        return lifecycle.begin(sync, run_id, lane, sync.gate, is_alive, readers=readers, waits=waits)
    except Refused as refusal:
        is_stopped = not isinstance(refusal, Collision)
        if lane is Lane.SCHEDULED and (
            done := opt_outs.run_pass(sync.host, sync.name, run_id, is_alive, is_stopped=is_stopped, log=log)
        ):
            done.add_to(report := Report())
            with sync.db.write() as tx:
                runs.replace_report(tx, run_id, sync.name, report)
        raise


def refuse_if_stopped(sync: Sync, is_alive: Liveness) -> tuple[RunRecord | None, TajoError | None] | None:
    """Refuse a stopped sync's tick and deliver its opt-outs, without the seconds that Dagster takes to load.

    None if the sync may run, or is only paused: a tick may resume a paused sync.
    """
    with sync.db.read() as tx:
        published = syncs.get(tx, sync.name)
    if not sync.refusal(replace(published, paused_at=None)):
        return None
    run_id = str(uuid4())
    try:
        begin(sync, run_id, Lane.SCHEDULED, is_alive).finish(Collision("collision", "It was just published."))
    except TajoError as refusal:
        with suppress(TajoError):
            watch.after_run(sync)
        with sync.db.read() as tx:
            return runs.get(tx, run_id, sync.name), refusal
    return None


def save_settings(sync: Sync) -> None:
    second_file.require_own([sync])
    with sync.db.read() as tx:
        published = syncs.get(tx, sync.name)
    if published.digest and published.settings != sync.settings:
        with sync.db.write() as tx:
            syncs.change(tx, sync.name, settings=sync.settings)


def read(source: Read, is_alive: Liveness, *, delivers: bool = True) -> None:
    """Stage the read. A run that delivers nothing ends here, and moves no cursor."""
    run, is_on = source.run, delivers and not source.limit
    if not is_on:
        # Store this first, so that the run does not count as a failure of the sync even if it dies.
        run.report.is_read_only, run.report.is_test_batch = not delivers, source.limit is not None
        with run.lease.write() as tx:
            runs.change(tx, run.id, run.sync.name, run.report)
    with opt_outs.taking_turns(run, is_alive, is_on=is_on, is_last_step=False) as turns:
        for _ in source.stage():
            turns.is_behind |= source.records > _SHORT_RUN_RECORDS
            run.attempts.call(turns, False)
    if not delivers:
        _finish(run)


def write(run: ActiveRun, mapped: MappedRead, is_alive: Liveness) -> None:
    """Deliver the read, and end the run. At its budget, a backfill fails and a tick just stops."""
    sync, staged, report = mapped.staged.sync, mapped.staged.summary, run.report
    is_scheduled, is_delivered = run.lane is Lane.SCHEDULED, True

    def show_progress(settled: int) -> None:
        sync.host.progress("Writing to Brevo", settled, report.read)

    with opt_outs.taking_turns(run, is_alive, is_on=not staged.is_test_batch) as turns:
        # A record may take a look-up and a write.
        is_short = (
            staged.records <= _SHORT_RUN_RECORDS and 2 * staged.estimated_writes < run.budget.requests_left
        )
        turns.is_behind |= not (staged.is_whole and is_short)
        try:
            work, urgent = _work_of(run, mapped)
            deliver(run, sync.kind, work, turns, urgent=urgent, show_progress=show_progress)
        except BudgetSpent:
            if not is_scheduled:
                raise
            is_delivered, turns.is_behind = False, True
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


def _work_of(run: ActiveRun, mapped: MappedRead) -> tuple[Work, Work]:
    """A run's work, and what goes before it. A tick that is behind lets new changes overtake."""
    sync, staged = mapped.staged.sync, mapped.staged.summary
    work = run.attempts.call(StagedWork, run, mapped)
    if run.lane is not Lane.SCHEDULED:
        return work.chunks, tuple
    named, newest = InboxWork(run, sync), NewestFirst(run, sync, run.report.witness_expected)
    is_behind = not staged.is_whole or staged.estimated_seconds > _SHORT_RUN_SECONDS
    # If the list is not sorted by time of change, its newest records cannot be read first.
    can_overtake = is_behind and sync.source.sort == "UPDATED_AT"
    return (
        lambda: chain(work.chunks(), named.chunks()),
        (lambda: chain(named.chunks(), newest.chunks())) if can_overtake else tuple,
    )


def in_words(report: Report) -> str:
    counts = ", ".join(f"{count:,} {outcome}" for outcome, count in report.counts().items() if count)
    return counts or "quiet"


def _finish(run: ActiveRun) -> None:
    with run.lease.write() as tx:
        record = runs.get(tx, run.id, run.sync.name)
        if not (record and record.readers):
            staging.drop(tx, run.sync.name, run.id)
    run.finish()
