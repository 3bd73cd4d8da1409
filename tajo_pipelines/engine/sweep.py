"""The frame of a sweep: its place, its findings and its repairs. Each kind supplies the comparison."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from pydantic import BaseModel, Field

from tajo_pipelines.engine import withdrawals
from tajo_pipelines.engine.delivery import deliver_now, deliveries_of
from tajo_pipelines.engine.items import Item, Result
from tajo_pipelines.engine.run import Run
from tajo_pipelines.engine.staged import map_nodes
from tajo_pipelines.errors import BudgetSpent, Unreadable
from tajo_pipelines.shopify.replies import CursorRefused
from tajo_pipelines.shopify.source import Page
from tajo_pipelines.state import bookmarks, swept
from tajo_pipelines.state.records import Outcome
from tajo_pipelines.state.schema import Tx, slices

PROGRESS = "sweep"
LAST_FINISHED = "last_sweep"
# A chunk is what is compared at once, and so what bounds memory.
_CHUNK_PAGES = 20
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


def read_afresh(run: Run, record_ids: Sequence[str]) -> tuple[list[Item[Any]], datetime]:
    """Those of the records that Shopify still has, and when the read began."""
    pages = [run.attempt(run.connection.reader.by_ids, ids) for ids in slices(record_ids, 250)]
    return [item for page in pages for item in map_nodes(run.sync, page.nodes)], pages[0].read_at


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
        page = self._first_page(filter_, sort)
        while True:
            # The earliest read time is the safe one for all: it cannot overtake a withdrawal.
            items, read_at, began_at = self._by_id(page), page.read_at, run.now()
            for pages in range(1, _CHUNK_PAGES):
                # Reading must leave the budget enough to deal with what was read.
                if not (page.has_more and self._affords((run.now() - began_at).total_seconds(), pages)):
                    break
                page = self._page(filter_, page.end_cursor, sort)
                items |= self._by_id(page)
            yield list(items.values()), read_at
            if not page.has_more:
                self._require_whole(filter_, progress.compared + len(items))
                return self.move_on(compared=len(items))
            self.move_on(page.end_cursor, compared=len(items))
            page = self._page(filter_, page.end_cursor, sort)

    def note(self, differences: Mapping[str, Difference | None]) -> None:
        with self.run.write() as tx:
            swept.note(tx, self.scope, differences)

    def repair(
        self,
        differences: Mapping[str, Difference | None],
        items: Sequence[Item[Any]],
        read_at: datetime,
        *,
        is_forced: bool = True,
    ) -> None:
        """Note the differences, and deliver the items: under the lease and the consent table, as ever.

        A record is noted only once it is dealt with, so a sweep that is cut short comes back to the rest.
        """
        if not (items and self.progress.is_repairing):
            return self.note(differences)
        source = f"sweep {self.progress.began_at}"
        deliveries = deliveries_of(items, read_at, source, self.progress.place, is_forced=is_forced)
        try:
            deliver_now(self.run, deliveries)
        finally:
            results = {delivery.item.record_id: delivery.result for delivery in deliveries}
            dealt_with = {id_: found for id_, found in differences.items() if results.get(id_, True)}
            repaired = {id_ for id_, result in results.items() if result and _is_mended(result)}
            with self.run.write() as tx:
                swept.note(tx, self.scope, dealt_with, repaired)

    def summarize(self, tx: Tx) -> None:
        not_ours = (Difference.SUBSCRIBED_BUT_BLOCKED, Difference.CONTACT_DELETED)
        self.progress.differences = {
            name: Found(
                found=found,
                repaired=0 if name in not_ours else repaired,
                examples=list(swept.with_difference(tx, self.scope, name, limit=_EXAMPLES)),
            )
            for name, (found, repaired) in sorted(swept.tally(tx, self.scope).items())
        }
        bookmarks.save(tx, self.scope, PROGRESS, self.progress)

    def _first_page(self, filter_: str | None, sort: str) -> Page:
        run, progress = self.run, self.progress
        if progress.place is not None:
            # A page cursor saved by an earlier run may have expired.
            with suppress(CursorRefused):
                return self._page(filter_, progress.place, sort)
            progress.place, progress.compared = None, 0
        progress.total = run.attempt(lambda: run.connection.reader.testimony(filter_)).count
        return self._page(filter_, None, sort)

    def _page(self, filter_: str | None, after: str | None, sort: str) -> Page:
        self.run.attempt(self.run.checkpoint)
        return self.run.attempt(self.run.connection.reader.page, filter_, after, sort=sort)

    def _by_id(self, page: Page) -> dict[str, Item[Any]]:
        return {item.record_id: item for item in map_nodes(self.run.sync, page.nodes)}

    def _affords(self, seconds: float, requests: int) -> bool:
        return seconds < self.run.budget.seconds_left and 4 * requests < self.run.budget.requests_left

    def _require_whole(self, filter_: str | None, listed: int) -> None:
        run, expected = self.run, self.progress.total or 0
        if listed < expected:
            expected = min(expected, run.attempt(lambda: run.connection.reader.testimony(filter_)).count)
        # Records that come and go during a long sweep blur the count a little.
        if listed < expected * 0.99:
            with run.write() as tx:
                bookmarks.drop(tx, self.scope, PROGRESS)
            raise Unreadable(
                "unreadable",
                f"The sweep's read is not sound: Shopify counts {expected:,} but listed {listed:,}.",
                "The next sweep starts over. If it lasts, run `tajo doctor`.",
            )


def _is_mended(result: Result) -> bool:
    return result.outcome is not Outcome.REJECTED and not result.is_put_off
