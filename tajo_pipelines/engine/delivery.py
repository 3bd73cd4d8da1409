"""The delivery loop. Ticks, backfills, sweeps, retries and the opt-out lane all write through it."""

import functools
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from tajo_pipelines.brevo import contacts as brevo
from tajo_pipelines.engine.absences import HELD, AbsenceGuard
from tajo_pipelines.engine.backlog import Backlog
from tajo_pipelines.engine.budget import Budget, spent
from tajo_pipelines.engine.failures import FailingRecords, broken_sync
from tajo_pipelines.engine.flow import Flow
from tajo_pipelines.engine.items import Chunk, Delivery, Result
from tajo_pipelines.engine.ledger import Ledger
from tajo_pipelines.engine.lifecycle import ActiveRun
from tajo_pipelines.engine.mapping import read_by_ids
from tajo_pipelines.engine.outcomes import is_backdated_withdrawal
from tajo_pipelines.engine.waves import WaveSender
from tajo_pipelines.engine.writer import Answer, Room, WriterContext
from tajo_pipelines.errors import BudgetSpent, NotYet, Rejected, Retry, Stop, TajoError

# A round is long enough to keep requests in flight, and short enough that what it looked up is still true.
_ROUND_SECONDS = 40
_ROUND_RECORDS = 750

Meanwhile = Callable[[bool], None]
"""Gives the opt-out lane a turn between rounds. It is told whether the run is about to wait."""


def deliver(
    run: ActiveRun,
    flow: Flow[Any, Any],
    work: Callable[[], Iterable[Chunk]],
    meanwhile: Meanwhile = lambda is_waiting: None,
    *,
    urgent: Callable[[], Iterable[Chunk]] = tuple,
    is_sweep: bool = False,
    show_progress: Callable[[int], None] = lambda settled: None,
) -> None:
    """Settle every record of the work, or raise why the run has to stop.

    After an error, `work` is called again, and must go on from the chunk that it had not yet given.
    `urgent` is asked between rounds for records that go before all others.
    """
    rule, attempts = run.sync.rule, run.attempts
    connection = attempts.call(run.connect)
    context = WriterContext(connection, run.lease, run.scope, run.lane, is_sweep)
    writer, has_written = flow.writer(rule, context), False
    require_target = functools.cache(lambda: flow.recheck_target(rule, connection))
    ledger = Ledger(
        run.lease, run.scope, run.publication.digest, run.sync.clock, run.guard, is_appended=flow.is_appended
    )
    backlog, failing = Backlog(run.report), FailingRecords()
    waves = WaveSender(run, writer, ledger, backlog, failing, show_progress)
    try:
        _before_writes(run, flow, context)
        for chunk in attempts.each(work):
            backlog.add(chunk, attempts.call(_sift, run, flow, ledger, chunk))
            if chunk.has_more and backlog.can_fill_up:
                continue
            while backlog.is_open:
                try:
                    run.require_unpaused()
                    meanwhile(False)
                    for first in () if backlog.has_started else urgent():
                        backlog.add(first, _sift(run, flow, ledger, first), is_urgent=True)
                    waves.show_progress()
                    if todo := _next_round(backlog, failing, attempts.number, run.budget):
                        plan = writer.plan(todo, _room(run))
                        backlog.update(ledger.settle_without_call(backlog.todo, plan.answer))
                        run.report.imported += plan.answer.imported
                        if plan.writes:
                            require_target()
                            has_written = True
                            waves.send(plan.writes)
                        if plan.wait_seconds:
                            meanwhile(True)
                            run.guard.wait(plan.wait_seconds)
                    elif backlog.todo:
                        rejections = _judge_failing(run, failing, list(backlog.todo.values()))
                        backlog.update(ledger.settle_without_call(backlog.todo, Answer(rejections)))
                    if has_written:
                        flow.after_writes(rule, context)
                        has_written = False
                    _stop_if_broken(run, ledger, backlog)
                    if not (backlog.todo and _may_prove_broken(run, backlog)):
                        backlog.advance()
                except NotYet:
                    run.budget.require_reads_left()
                except Retry as error:
                    failing.note_failure(error, attempts.number)
                    if not failing.lets_others_go_on(error, attempts.number):
                        attempts.wait_for_next(error)
    except TajoError as error:
        with suppress(TajoError):
            if isinstance(error, BudgetSpent) or not _may_prove_broken(run, backlog):
                backlog.advance()
            backlog.stop()
        raise
    waves.show_progress()


def _before_writes(run: ActiveRun, flow: Flow[Any, Any], context: WriterContext) -> None:
    """Let the kind follow up on earlier runs. If that fails, this run goes on and the next tries again."""
    if run.lease.name != run.sync.name:
        return  # a sweep that only reports, or the opt-out lane
    try:
        flow.before_writes(run.sync.rule, context)
    except (Retry, Rejected) as error:
        run.log.warning("Earlier writes cannot be checked now. %s", error)


def _sift(run: ActiveRun, flow: Flow[Any, Any], ledger: Ledger, chunk: Chunk) -> list[Delivery[Any]]:
    """Settle the records that need no call, and hold back what the guard against mass removal says to."""
    deliveries = _skip_unchanged(run, flow, ledger, chunk)
    held = AbsenceGuard(run.sync, run.lease, run.scope).held_fields(deliveries, chunk.long_read)
    waiting = {n: d for n, d in enumerate(deliveries) if d.record_id in held and not d.result}
    kept = [
        replace(d, item=item)
        if (item := flow.keeping(d.item, held[d.record_id]))
        else replace(d, item=replace(d.item, filtered=HELD), is_forced=False)
        for d in waiting.values()
    ]
    again = dict(zip(waiting, ledger.skip_unchanged(kept), strict=True))
    return [again.get(number, delivery) for number, delivery in enumerate(deliveries)]


def _skip_unchanged(
    run: ActiveRun, flow: Flow[Any, Any], ledger: Ledger, chunk: Chunk
) -> list[Delivery[Any]]:
    """Settle the records that need no call.

    An opt-out that looks older than the stored version is not dropped. It is read again by id, and that read
    decides.
    """
    deliveries = ledger.skip_unchanged(chunk.deliveries)
    backdated = {d.record_id: (d, d.state) for d in deliveries if d.state and is_backdated_withdrawal(d)}
    if not backdated:
        return deliveries
    items, read_at = read_by_ids(run.connect(), flow, list(backdated))
    confirmed = []
    for item in (item for item in items if item.is_withdrawal):
        delivery, state = backdated[item.record_id]
        current = replace(item, updated_at=max(item.updated_at, state.updated_at))
        confirmed.append(Delivery(current, read_at, delivery.is_forced))
    again = {delivery.record_id: delivery for delivery in ledger.skip_unchanged(confirmed)}
    return [again.get(delivery.record_id, delivery) for delivery in deliveries]


def _next_round(
    backlog: Backlog, failing: FailingRecords, attempt: int, budget: Budget
) -> list[Delivery[Any]]:
    """The records that the budget still allows: urgent ones alone, and otherwise opt-outs first.

    Empty if only failing ones are left. A record that was started is always finished. And however small the
    budget, a run settles something, so that successive runs get to the end.
    """
    ready = [d for d in backlog.todo.values() if not failing.is_set_aside(d.record_id, attempt)]
    started = [delivery for delivery in ready if delivery.is_started]
    new = sorted((d for d in ready if not d.is_started), key=lambda d: not d.item.is_withdrawal)
    new = [delivery for delivery in new if backlog.is_urgent(delivery.record_id)] or new
    if new and (unit := budget.spent_unit) and backlog.has_progress:
        if not started:
            raise spent(unit)
        return started
    return started + new[: int(min(len(new), max(1, budget.writes_left)))]


def _room(run: ActiveRun) -> Room:
    """The size of the next round.

    It must fit the budget, at two calls for each record, and end before the opt-out lane's next turn.
    """
    budget, between_turns = run.budget, run.sync.rule.read.withdrawals_every_seconds
    seconds = min(_ROUND_SECONDS, budget.seconds_left / 2, between_turns / 4)
    return Room(seconds, int(min(_ROUND_RECORDS, budget.requests_left / 2)))


def _judge_failing(
    run: ActiveRun, failing: FailingRecords, left: Sequence[Delivery[Any]]
) -> dict[str, Result]:
    """Reject the records that are to blame for their HTTP 500. If none is, wait for the next attempt."""
    attempts = run.attempts
    rejections = failing.proven_bad(left, attempts.total) or failing.lone_failure(
        left, attempts.number, attempts.total
    )
    if rejections:
        # This raises if Brevo is not serving anything now.
        brevo.page(run.connect().brevo, 0, limit=1)
    else:
        attempts.wait_for_next(failing.error_of(left[0].record_id))
    return rejections


def _stop_if_broken(run: ActiveRun, ledger: Ledger, backlog: Backlog) -> None:
    if broken := _broken(run, backlog, run.sync.rule.health.broken_after_rejections):
        error, rejected = broken
        ledger.take_back_rejections(rejected)
        raise error


def _may_prove_broken(run: ActiveRun, backlog: Backlog) -> bool:
    """True if this run's rejections could yet show a broken sync.

    The cursor must not pass them until we know.
    """
    return _broken(run, backlog, threshold=1) is not None


def _broken(run: ActiveRun, backlog: Backlog, threshold: int) -> tuple[Stop, list[Delivery[Any]]] | None:
    # The records of a refused batch have been sent, but have no answer of their own yet.
    answered = run.budget.writes - sum(delivery.is_started for delivery in backlog.todo.values())
    return broken_sync(
        backlog.new_rejections, received=backlog.received, answered=answered, threshold=threshold
    )
