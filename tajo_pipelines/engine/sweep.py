"""The frame of a sweep: its place, its findings and its repairs. Each kind supplies the comparison."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from pydantic import BaseModel, Field

from tajo_pipelines.engine import withdrawals
from tajo_pipelines.engine.delivery import deliver_now, deliveries_of
from tajo_pipelines.engine.items import Item
from tajo_pipelines.engine.run import Run
from tajo_pipelines.engine.staged import map_nodes
from tajo_pipelines.errors import BudgetSpent, Unreadable
from tajo_pipelines.shopify.replies import CursorRefused
from tajo_pipelines.shopify.source import Page
from tajo_pipelines.state import bookmarks, swept
from tajo_pipelines.state.records import Outcome
from tajo_pipelines.state.schema import Tx

PROGRESS = "sweep"
LAST_FINISHED = "last_sweep"
CHUNK_RECORDS = 5_000
_ABANDONED_AFTER = timedelta(hours=36)
_EXAMPLES = 5


class Difference(StrEnum):
    MISSING = "missing"
    DRIFTED = "drifted"
    ATTRIBUTE_DROPPED = "attribute_dropped"
    MISSED_WITHDRAWAL = "missed_withdrawal"
    CUSTOMER_GONE = "customer_gone"
    ORDER_NOT_STORED = "order_not_stored"
    SUBSCRIBED_BUT_BLOCKED = "subscribed_but_blocked"
    CONTACT_DELETED = "contact_deleted"
    REJECTED = "rejected"
    WAITING = "waiting"


# Worth knowing, but either not ours to repair or about to mend itself.
HARMLESS = {
    Difference.SUBSCRIBED_BUT_BLOCKED,
    Difference.CONTACT_DELETED,
    Difference.REJECTED,
    Difference.WAITING,
}


class Found(BaseModel):
    found: int
    repaired: int
    examples: list[str]


class SweepProgress(BaseModel):
    began_at: datetime
    touched_at: datetime
    finished_at: datetime | None = None
    is_repairing: bool
    phase: int = 0
    place: str | None = None
    """Where the phase resumes: a page cursor, an offset or an id."""
    since: datetime | None = None
    """How far back Brevo is being read."""
    read_back: int = 0
    compared: int = 0
    total: int | None = None
    differences: dict[str, Found] = Field(default_factory=dict)
    stopped: str | None = None
    """Why it refused to go on."""

    @property
    def unrepaired(self) -> dict[str, int]:
        left = {name: d.found - d.repaired for name, d in self.differences.items() if name not in HARMLESS}
        return {name: count for name, count in left.items() if count}


def report_scope(sync_name: str) -> str:
    """A sweep that only reports has a lease of its own, so that it never holds up an opt-out."""
    return f"{sync_name}:report"


class Sweep:
    def __init__(self, run: Run, *, is_repairing: bool) -> None:
        self.run = run
        self.scope = run.lease.name
        now = run.now()
        with run.write() as tx:
            saved = bookmarks.get(tx, self.scope, PROGRESS, SweepProgress)
            self.previous = bookmarks.get(tx, run.sync.name, LAST_FINISHED, SweepProgress)
            if (
                saved is None
                or saved.finished_at
                or saved.stopped
                or now - saved.touched_at > _ABANDONED_AFTER
            ):
                swept.clear(tx, self.scope)
                saved = SweepProgress(began_at=now, touched_at=now, is_repairing=is_repairing)
        self.progress = saved

    def carry_out(self) -> SweepProgress:
        """Go on until the end or the budget, whichever comes first."""
        run, progress = self.run, self.progress
        run.attempt(lambda: run.connection.require_scopes())
        if progress.is_repairing:
            withdrawals.put_first(run)
        with suppress(BudgetSpent):
            run.sync.kind.sweep(run.sync.rule, self)
            progress.finished_at = run.now()
        with run.write() as tx:
            self.summarize(tx)
            if progress.finished_at:
                swept.clear(tx, self.scope)
                bookmarks.save(tx, self.scope, LAST_FINISHED, progress)
        return progress

    def is_at(self, phase: int) -> bool:
        return self.progress.phase == phase

    def move_on(self, place: str | None = None, *, compared: int = 0) -> None:
        """Record progress within the phase; with no place, go to the next phase."""
        run, progress = self.run, self.progress
        progress.phase += place is None
        progress.place, progress.touched_at = place, run.now()
        progress.compared += compared
        with run.write() as tx:
            bookmarks.save(tx, self.scope, PROGRESS, progress)
        run.sync.host.progress("Comparing", progress.compared, progress.total)
        if place is not None:
            run.budget.check()

    def chunks(self, filter_: str | None, sort: str) -> Iterator[tuple[list[Item[Any]], datetime]]:
        """This phase's walk through Shopify. A chunk counts as done when the next is asked for."""
        run, progress = self.run, self.progress
        if progress.place is None:
            progress.total = run.attempt(lambda: run.connection.reader.testimony(filter_)).count
        items: dict[str, Item[Any]] = {}
        after, read_at = progress.place, None
        while True:
            run.attempt(run.checkpoint)
            page = run.attempt(self._page, filter_, after, sort)
            # The earliest read time is the safe one for all: it cannot overtake a withdrawal.
            after, read_at = page.end_cursor, read_at or page.read_at
            items |= {item.record_id: item for item in map_nodes(run.sync, page.nodes)}
            if page.has_more and len(items) < CHUNK_RECORDS and run.budget.affords(len(items) / 500, 0):
                continue
            yield list(items.values()), read_at
            if not page.has_more:
                self._require_whole(filter_, progress.compared + len(items))
            self.move_on(after if page.has_more else None, compared=len(items))
            if not page.has_more:
                return
            items, read_at = {}, None

    def note(self, differences: Mapping[str, Difference | None]) -> None:
        with self.run.write() as tx:
            swept.note(tx, self.scope, differences)

    def repair(self, items: Sequence[Item[Any]], read_at: datetime, *, is_forced: bool = True) -> None:
        """Through the ordinary delivery path, and so under the lease and the consent table."""
        if not (items and self.progress.is_repairing):
            return
        source = f"sweep {self.progress.began_at}"
        deliveries = deliveries_of(items, read_at, source, self.progress.place, is_forced=is_forced)
        try:
            deliver_now(self.run, deliveries)
        finally:
            mended = [
                d.item.record_id
                for d in deliveries
                if d.result and d.result.outcome is not Outcome.REJECTED and not d.result.is_put_off
            ]
            with self.run.write() as tx:
                swept.mark_repaired(tx, self.scope, mended)

    def summarize(self, tx: Tx) -> None:
        not_ours = (Difference.SUBSCRIBED_BUT_BLOCKED, Difference.CONTACT_DELETED)
        self.progress.differences = {
            name: Found(
                found=found,
                repaired=0 if name in not_ours else repaired,
                examples=swept.with_difference(tx, self.scope, name, limit=_EXAMPLES),
            )
            for name, (found, repaired) in sorted(swept.tally(tx, self.scope).items())
        }
        bookmarks.save(tx, self.scope, PROGRESS, self.progress)

    def _page(self, filter_: str | None, after: str | None, sort: str) -> Page:
        try:
            return self.run.connection.reader.page(filter_, after, sort=sort)
        except CursorRefused:
            self._start_over()
            raise

    def _require_whole(self, filter_: str | None, listed: int) -> None:
        run, expected = self.run, self.progress.total or 0
        if listed < expected:
            expected = min(expected, run.attempt(lambda: run.connection.reader.testimony(filter_)).count)
        # Records that come and go during a long sweep blur the count a little.
        if listed < expected * 0.99:
            self._start_over()
            raise Unreadable(
                "unreadable",
                f"The sweep's read is not sound: Shopify counts {expected:,} but listed {listed:,}.",
                "The next sweep starts over. If it lasts, run `tajo doctor`.",
            )

    def _start_over(self) -> None:
        with self.run.write() as tx:
            bookmarks.drop(tx, self.scope, PROGRESS)
