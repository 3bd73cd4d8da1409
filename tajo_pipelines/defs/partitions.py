"""Telling Dagster which days a run has filled, and each day's totals."""

from collections.abc import Mapping
from datetime import date, timedelta

import dagster as dg

from tajo_pipelines.defs import metadata, names, private
from tajo_pipelines.defs.metadata import Metadata
from tajo_pipelines.defs.runs import run_tags
from tajo_pipelines.engine.run.lifecycle import ActiveRun
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.engine.windows import Days
from tajo_pipelines.state.delivery import totals
from tajo_pipelines.state.sync import runs
from tajo_pipelines.state.sync.runs import Lane, Status

_NO_DAY = (
    "This run filled no whole day. The schedule's first day stays unfilled until you backfill it, because "
    "the schedule saw only part of it. So does a day that a run left partway through."
)


def repeats_last_tick(run: ActiveRun) -> bool:
    """True for a quiet tick that has nothing new to report to Dagster.

    The first tick of each hour always reports.
    """
    report, name = run.report, run.sync.name
    if run.lane is not Lane.SCHEDULED or report.changed or not report.is_read_whole:
        return False
    with run.sync.db.read() as tx:
        own = runs.get(tx, run.id, name)
        earlier = runs.latest(tx, name, 2, statuses=tuple(set(Status) - {Status.SKIPPED}))
    last = next((other for other in earlier if other.run_id != run.id), None)
    if not (own and last and last.lane == Lane.SCHEDULED and last.status == Status.SUCCEEDED):
        return False
    is_same_hour = f"{last.started_at:%F %H}" == f"{own.started_at:%F %H}"
    return is_same_hour and last.report.days_read == last.report.days_delivered == report.days_read


def mark_read(context: dg.OutputContext, run: ActiveRun) -> None:
    if not repeats_last_tick(run):
        _mark(context, run.report.days_read, metadata.of_read(run), {})


def mark_delivered(context: dg.OutputContext, sync: Sync, run: ActiveRun) -> bool:
    """Report each day's totals to Dagster, and say whether any were new.

    That includes days whose totals another run has changed, such as a sweep.
    """
    filled, span = _each(run.report.days_delivered), (sync.rule.start_date, sync.clock.now().date())
    with sync.db.write() as tx:
        # A run that has lost its lease may not change state. The next run reports those days.
        changed = totals.unshown_days(tx, run.scope, *span) if run.is_finished else set()
        days = sorted({*filled, *changed})
        of_day = totals.of_days(tx, run.scope, days[0], days[-1]) if days else {}
        totals.mark_shown(tx, run.scope, changed)
    if not changed and run.report.is_caught_up and repeats_last_tick(run):
        return False
    shown = {day: metadata.of_day(of_day[day]) for day in days}
    _mark(context, run.report.days_delivered, metadata.of_delivery(run), shown)
    for day in sorted(changed - set(filled)):
        context.log_event(dg.AssetObservation(context.asset_key, partition=str(day), metadata=shown[day]))
    return True


def observe_reads(context: dg.OutputContext, sync: Sync, run: ActiveRun) -> None:
    """Give the Shopify asset's days their totals, which are known only once the records are settled."""
    if not (days := run.report.days_delivered) or repeats_last_tick(run):
        return
    with sync.db.read() as tx:
        of_day = totals.of_days(tx, run.scope, *days)
    for day, counts in sorted(of_day.items()):
        read = {"read": counts.total()}
        context.log_event(dg.AssetObservation(names.source_key(sync), partition=str(day), metadata=read))


def _mark(
    context: dg.OutputContext, days: Days | None, of_run: Metadata, of_day: Mapping[date, Metadata]
) -> None:
    """Mark the days that the run covered.

    This is for a run that may stop early: Dagster marks the whole range of any other.
    """
    is_by_hand = run_tags.marks_by_hand(private.run_of(context))
    if days is None and is_by_hand:
        context.log_event(dg.AssetMaterialization(context.asset_key, metadata=of_run | {"note": _NO_DAY}))
    filled = _each(days)
    for day in filled:
        # Put the run's own metadata on its last day only.
        shown = of_day.get(day, {}) | (of_run if day == filled[-1] else {})
        if is_by_hand:
            context.log_event(dg.AssetMaterialization(context.asset_key, partition=str(day), metadata=shown))
        else:
            private.add_partition_metadata(context, str(day), shown)


def _each(days: Days | None) -> list[date]:
    return [days[0] + timedelta(days=n) for n in range((days[1] - days[0]).days + 1)] if days else []
