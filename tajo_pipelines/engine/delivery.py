"""The second half of a run: settle every staged record, and move the cursor behind them."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from tajo_pipelines.engine import lanes
from tajo_pipelines.engine.budget import spent
from tajo_pipelines.engine.items import Delivery, Item, Result
from tajo_pipelines.engine.run import Run
from tajo_pipelines.engine.staged import MappedRead
from tajo_pipelines.errors import BudgetSpent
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
        for start in range(0, len(deliveries), _GROUP_RECORDS):
            run.attempt(run.checkpoint)
            run.attempt(write_each, run, deliveries[start : start + _GROUP_RECORDS])
    finally:
        count(run, deliveries)
        _count_pending(run)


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
        if run.lane is not Lane.SCHEDULED:
            raise
        run.journal.stop_if_broken()
        run.attempt(window.close_settled)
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

    def add(self, number: int, deliveries: list[Delivery[Any]], cursor_after: Cursor | None) -> None:
        run = self._run
        run.attempt(run.checkpoint)
        waiting = run.attempt(lambda: run.journal.sift(deliveries))
        count(run, deliveries)
        for delivery in waiting:
            # A record edited during the scan comes round twice.
            if (earlier := self._newest.get(delivery.item.record_id)) and earlier.result is None:
                earlier.result = Result(Outcome.STALE)
            self._newest[delivery.item.record_id] = delivery
        self._batches.append(_OpenBatch(number, waiting, cursor_after))
        if not self._newest or len(self._newest) >= _WINDOW_RECORDS:
            self.write()

    def write(self) -> None:
        run = self._run
        run.attempt(lambda: write_together(run, list(self._newest.values())))
        while self._batches:
            group: list[Delivery[Any]] = []
            for batch in self._batches:
                group += [delivery for delivery in batch.waiting if delivery.result is None]
                if len(group) >= _GROUP_RECORDS:
                    break
            if group:
                run.attempt(run.checkpoint)
            run.attempt(write_each, run, group)
            if not run.attempt(self.close_settled):
                raise AssertionError("the writer left a record unsettled")
        self._newest.clear()

    def close_settled(self) -> int:
        """Move the cursor past the leading batches whose every record is settled."""
        run, report = self._run, self._run.report
        settled: list[_OpenBatch] = []
        for batch in self._batches:
            if any(delivery.result is None for delivery in batch.waiting):
                break
            settled.append(batch)
        if not settled:
            return 0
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
        run.sync.host.progress("Writing to Brevo", report.outcomes.total(), report.read)
        return len(settled)

    def count_rest(self) -> None:
        for batch in self._batches:
            count(self._run, batch.waiting)
        _count_pending(self._run)


def _count_pending(run: Run) -> None:
    outcomes = run.report.outcomes
    if not run.report.is_caught_up:
        outcomes[Outcome.PENDING.value] += run.report.read - outcomes.total()
