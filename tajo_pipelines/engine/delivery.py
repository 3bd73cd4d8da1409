"""The second half of a run: settle every staged record, and move the cursor behind them."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from tajo_pipelines.engine import lanes
from tajo_pipelines.engine.budget import spent
from tajo_pipelines.engine.items import Delivery, Item, Result
from tajo_pipelines.engine.run import Run
from tajo_pipelines.engine.staged import MappedRead
from tajo_pipelines.errors import BudgetSpent, TajoError
from tajo_pipelines.state import cursors, leases, runs, staging
from tajo_pipelines.state.cursors import Cursor
from tajo_pipelines.state.records import Outcome
from tajo_pipelines.state.runs import Lane

# A window is what the bulk endpoints see at once, and so what bounds memory.
_WINDOW_RECORDS = 10_000
# A group is written record by record: big enough to keep requests in flight, short enough to interrupt.
_GROUP_RECORDS = 750


def deliveries_of(
    items: Sequence[Item[Any]],
    read_at: datetime,
    source: str,
    page_cursor: str | None,
    *,
    is_forced: bool = False,
) -> list[Delivery[Any]]:
    return [Delivery(item, read_at, (source, page_cursor, n), is_forced) for n, item in enumerate(items)]


def write_together(run: Run, deliveries: Sequence[Delivery[Any]]) -> None:
    if waiting := run.journal.sift(deliveries):
        run.writer.write_together(waiting)


def write_each(run: Run, deliveries: Sequence[Delivery[Any]]) -> None:
    # Sifted again each time: a withdrawal may have overtaken some, and a retry must skip the settled.
    if waiting := run.journal.sift(deliveries):
        run.writer.write_each(waiting)
    run.journal.stop_if_broken()


def count(run: Run, deliveries: Sequence[Delivery[Any]]) -> None:
    for delivery in deliveries:
        if result := delivery.result:
            run.report.outcomes[result.outcome.value] += 1
            if result.reason and result.outcome is not Outcome.UNCHANGED:
                run.report.reasons[f"{result.outcome.value}: {result.reason}"] += 1


def deliver_now(run: Run, deliveries: Sequence[Delivery[Any]]) -> None:
    """For records that follow no cursor: repairs and retries."""
    run.report.read += len(deliveries)
    try:
        run.attempt(lambda: write_together(run, deliveries))
        for group in _groups(run, deliveries):
            run.attempt(write_each, run, group)
    finally:
        count(run, deliveries)
        run.report.count_rest_as_pending()


def _groups(run: Run, deliveries: Iterable[Delivery[Any]]) -> Iterator[list[Delivery[Any]]]:
    """The unsettled ones, withdrawals first, with a checkpoint before each group."""
    unsettled = (delivery for delivery in deliveries if delivery.result is None)
    waiting = deque(sorted(unsettled, key=lambda delivery: not delivery.item.is_withdrawal))
    while waiting:
        run.attempt(run.checkpoint)
        yield [waiting.popleft() for _ in range(run.attempt(_group_size, run, waiting))]


def _group_size(run: Run, waiting: Sequence[Delivery[Any]]) -> int:
    """As many as the budget affords and a withdrawal can wait for. Each may take a look-up and a write."""
    sync, budget = run.sync, run.budget
    most = min(_GROUP_RECORDS, budget.writes_left, budget.requests_left / 2)
    seconds = min(budget.seconds_left / 2, sync.rule.read.withdrawals_every_seconds / 4)
    for size, delivery in enumerate(waiting, start=1):
        seconds -= sync.kind.seconds_to_write(sync.rule, run.connection, delivery.item, in_bulk=False)
        if size >= most or seconds <= 0:
            return size
    return len(waiting)


def deliver(run: Run, read: MappedRead) -> None:
    """Raises if a backfill could not finish its range; a scheduled run just stops at its budget."""
    window = _Window(run)
    try:
        for number, (batch, items) in enumerate(read.batches(run)):
            source = run.sync.kind.source.name
            window.add(
                number, deliveries_of(items, batch.read_at, source, batch.page_cursor), batch.cursor_after
            )
        window.write()
        run.report.is_caught_up = run.report.is_read_whole
    except BudgetSpent:
        window.stop_at_budget()
        if run.lane is not Lane.SCHEDULED:
            raise
    except TajoError:
        with suppress(TajoError):
            window.close_unless_suspect()
        raise
    finally:
        window.count_rest()
    if run.lane is Lane.MANUAL and not run.report.is_caught_up and not run.report.is_test_batch:
        raise spent("requests or writes")


@dataclass(frozen=True)
class _OpenBatch:
    number: int
    waiting: list[Delivery[Any]]
    cursor_after: Cursor | None


class _Window:
    """The batches that have been sifted and still have records to write."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._batches: deque[_OpenBatch] = deque()
        self._newest: dict[str, Delivery[Any]] = {}
        self._has_closed_any = False
        self._settled = 0
        run.journal.on_settled = self._show_progress

    def add(self, number: int, deliveries: list[Delivery[Any]], cursor_after: Cursor | None) -> None:
        run = self._run
        waiting = run.attempt(lambda: run.journal.sift(deliveries))
        count(run, deliveries)
        for delivery in waiting:
            # A record edited during the scan comes round twice.
            if (earlier := self._newest.get(delivery.item.record_id)) and earlier.result is None:
                earlier.result = Result(Outcome.STALE)
            self._newest[delivery.item.record_id] = delivery
        self._batches.append(_OpenBatch(number, waiting, cursor_after))
        run.attempt(run.checkpoint)
        if not self._newest or len(self._newest) >= _WINDOW_RECORDS:
            self.write()

    def write(self) -> None:
        run = self._run
        run.attempt(lambda: write_together(run, list(self._newest.values())))
        run.attempt(run.journal.stop_if_broken)
        run.attempt(self.close_unless_suspect)
        for group in _groups(run, self._waiting()):
            run.attempt(write_each, run, group)
            run.attempt(self.close_unless_suspect)
        run.attempt(self._close_settled)
        assert not self._batches, "the writer left a record unsettled"
        self._newest.clear()

    def stop_at_budget(self) -> None:
        """However small the budget, a run settles something, so that successive runs get to the end."""
        run, waiting = self._run, self._waiting()
        if not (self._has_closed_any or run.report.writes or any(d.result for d in waiting)):
            with suppress(BudgetSpent), run.budget.stretched():
                run.attempt(write_together, run, waiting[:1])
                run.attempt(write_each, run, waiting[:1])
        run.attempt(run.journal.stop_if_broken)
        run.attempt(self._close_settled)

    def close_unless_suspect(self) -> None:
        """If the sync turns out to be broken, the cursor must still be before its rejections."""
        if not self._run.journal.may_prove_broken:
            self._close_settled()

    def count_rest(self) -> None:
        count(self._run, self._waiting())
        self._run.report.count_rest_as_pending()

    def _show_progress(self, newly_settled: int) -> None:
        """Record by record: at Brevo's pace, a batch takes half a minute."""
        self._settled += newly_settled
        self._run.sync.host.progress("Writing to Brevo", self._settled, self._run.report.read)

    def _waiting(self) -> list[Delivery[Any]]:
        return [delivery for batch in self._batches for delivery in batch.waiting]

    def _close_settled(self) -> None:
        """Move the cursor past the leading batches whose every record is settled."""
        run, report = self._run, self._run.report
        settled: list[_OpenBatch] = []
        for batch in self._batches:
            if any(delivery.result is None for delivery in batch.waiting):
                break
            settled.append(batch)
        if not settled:
            return
        cursor = settled[-1].cursor_after
        with run.write() as tx:
            if cursor:
                cursors.save(tx, run.sync.name, run.lane, cursor)
            if run.readers <= 1:
                staging.drop(tx, run.sync.name, run.id, [batch.number for batch in settled])
            leases.change(tx, run.lease.name, last_batch=f"{run.lane} batch {settled[-1].number + 1}")
            runs.change(tx, run.id, run.sync.name, report)
        if cursor and report.days_asked:
            report.cursor_after = cursor.reached
            report.days_delivered = lanes.days_covered(report.days_asked, cursor)
        for _ in settled:
            count(run, self._batches.popleft().waiting)
        self._has_closed_any = True
