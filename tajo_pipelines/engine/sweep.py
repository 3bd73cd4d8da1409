"""The frame of a sweep: its place, its findings and its repairs. Each kind supplies the comparison."""

import functools
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from pydantic import BaseModel, Field

from tajo_pipelines.engine.absences import HELD
from tajo_pipelines.engine.budget import Budget
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.flow import Flow
from tajo_pipelines.engine.items import Chunk, Item, Result, deliveries_of
from tajo_pipelines.engine.lease import HeldLease
from tajo_pipelines.engine.mapping import map_and_fit, read_by_ids
from tajo_pipelines.errors import Unreadable
from tajo_pipelines.shopify.replies import CursorRefused
from tajo_pipelines.shopify.source import Node, Page
from tajo_pipelines.state import absences, bookmarks, ledger, records, sweep_results
from tajo_pipelines.state.records import Outcome, RecordScope, RecordState
from tajo_pipelines.state.schema import Tx

PROGRESS = "sweep"
LAST_FINISHED = "last_sweep"
# What is compared at once, and so what bounds memory.
_PAGES_AT_ONCE = 20
_ABANDONED_AFTER = timedelta(hours=36)
_EXAMPLES = 5


@dataclass(frozen=True)
class Difference:
    """One way in which Brevo can differ from Shopify. Each kind declares those that its sweep finds."""

    name: str
    is_harmless: bool = False
    """True if it is shown but is no finding, because it is listed elsewhere or will soon be put right."""
    is_ours_to_repair: bool = True


MISSING = Difference("missing")
DRIFTED = Difference("drifted")
REJECTED = Difference("rejected", is_harmless=True)
WAITING = Difference("waiting", is_harmless=True)
ABSENCE_HELD = Difference(HELD, is_harmless=True, is_ours_to_repair=False)
COMMON_DIFFERENCES = (MISSING, DRIFTED, REJECTED, WAITING, ABSENCE_HELD)

Differences = Mapping[str, Difference | None]
"""By record. None means that it was compared and found right."""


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
    harmless: list[str] = Field(default_factory=list)
    note: str | None = None
    """Why it compared nothing, or less than a person might expect."""

    @property
    def held(self) -> int:
        """How many records the guard against mass removal was holding back at the end."""
        return self.differences[HELD].found if HELD in self.differences else 0

    @property
    def unrepaired(self) -> dict[str, int]:
        left = {
            name: d.found - d.repaired for name, d in self.differences.items() if name not in self.harmless
        }
        return {name: count for name, count in left.items() if count}


class Sweep:
    """A kind's sweep calls this to keep its place, and yields the chunks that `repair` gives it.

    After an error or at the budget, the kind's sweep is started again and goes on from the saved place.
    """

    def __init__(
        self,
        connection: Connection,
        lease: HeldLease,
        record_scope: RecordScope,
        budget: Budget,
        flow: Flow[Any, Any],
        differences: Collection[Difference],
    ) -> None:
        self.connection = connection
        self.sync = sync = connection.sync
        self.lease = lease
        self.record_scope = record_scope
        self.scope = lease.name
        self._budget = budget
        self._flow = flow
        self._not_ours = {difference.name for difference in differences if not difference.is_ours_to_repair}
        now = sync.clock.now()
        with lease.write() as tx:
            saved = bookmarks.get(tx, self.scope, PROGRESS, SweepProgress)
            self.previous = bookmarks.get(tx, sync.name, LAST_FINISHED, SweepProgress)
            if saved is None or saved.finished_at or now - saved.touched_at > _ABANDONED_AFTER:
                sweep_results.clear(tx, self.scope)
                saved = SweepProgress(began_at=now, touched_at=now, is_repairing=lease.name == sync.name)
        saved.harmless = [difference.name for difference in differences if difference.is_harmless]
        self.progress = saved

    def is_at(self, phase: int) -> bool:
        return self.progress.phase == phase

    def move_on(self, place: str | None = None, *, compared: int = 0) -> None:
        """Record progress within the phase; with no place, go to the next phase."""
        progress = self.progress
        progress.phase += place is None
        progress.place, progress.touched_at = place, self.sync.clock.now()
        progress.compared += compared
        with self.lease.write() as tx:
            bookmarks.save(tx, self.scope, PROGRESS, progress)
        self.sync.host.progress("Comparing", progress.compared, progress.total)
        if place is not None:
            self.stop_at_budget()

    def stop_at_budget(self) -> None:
        """Call where all progress so far is saved."""
        self._budget.require_reads_left()

    def walk(self, filter_: str | None, sort: str) -> Iterator[tuple[list[Item[Any]], datetime]]:
        """Walk through Shopify's records for this phase.

        A part counts as done when the next one is asked for.
        """
        progress, reader, clock = self.progress, self.connection.reader, self.sync.clock
        page = self._first_page(filter_, sort)
        while True:
            # Use the earliest read time for all of them, so that none can count as newer than a later
            # opt-out.
            items, read_at, began_at = self._by_id(page), page.read_at, clock.now()
            for pages in range(1, _PAGES_AT_ONCE):
                # Reading must leave the budget enough to deal with what was read.
                if not (page.has_more and self._affords((clock.now() - began_at).total_seconds(), pages)):
                    break
                page = reader.page(filter_, page.end_cursor, sort=sort)
                items |= self._by_id(page)
            yield list(items.values()), read_at
            if not page.has_more:
                self._require_whole(filter_, progress.compared + len(items))
                return self.move_on(compared=len(items))
            self.move_on(page.end_cursor, compared=len(items))
            page = reader.page(filter_, page.end_cursor, sort=sort)

    def read_by_ids(self, record_ids: Sequence[str]) -> tuple[list[Item[Any]], datetime]:
        return read_by_ids(self.connection, self._flow, record_ids)

    def map(self, nodes: Sequence[Node]) -> list[Item[Any]]:
        return map_and_fit(self._flow, self.connection, nodes)

    def with_parts(self, items: Sequence[Item[Any]]) -> list[Item[Any]]:
        return self._flow.with_parts(self.sync.rule, self.connection, items)

    def unmet(self, *, only_open: bool = False, limit: int = 250) -> Iterator[list[RecordState]]:
        """Walk through the records that state has, and that this sweep has not met."""
        while True:
            with self.sync.db.read() as tx:
                after = self.progress.place or ""
                states = sweep_results.unmet(
                    tx, self.scope, self.record_scope, after, only_open=only_open, limit=limit
                )
            if not states:
                return self.move_on()
            yield states
            self.move_on(states[-1].record_id)

    def give_up(self, record_ids: Sequence[str], reason: str) -> None:
        """End the wait of records that Shopify no longer has, and any doubt about them."""
        ending = {"settled_hash": "", "receipt": None, "waiting_since": None, "look_again_at": None}
        with self.lease.write() as tx:
            records.change(
                tx, self.record_scope, record_ids, outcome=Outcome.FILTERED, reason=reason, **ending
            )
            ledger.close(tx, self.sync.name, record_ids, self.sync.clock.now())

    def with_difference(self, difference: Difference) -> Iterator[tuple[dict[str, RecordState], datetime]]:
        """Walk through the records in which an earlier phase found this difference, if the sweep repairs.

        Each part comes with a read time that is no older than any stored version of its records.
        """
        while self.progress.is_repairing:
            with self.sync.db.read() as tx:
                found = sweep_results.with_difference(
                    tx, self.scope, difference.name, self.progress.place or ""
                )
                known = records.get_many(
                    tx, self.record_scope, [id_ for id_, is_done in found.items() if not is_done]
                )
            if not found:
                break
            yield known, max([self.connection.shop.read_at, *(state.read_at for state in known.values())])
            self.move_on(list(found)[-1])
        self.move_on()

    def note(self, differences: Differences, repaired: Collection[str] = ()) -> None:
        names = {id_: difference.name if difference else None for id_, difference in differences.items()}
        with self.lease.write() as tx:
            sweep_results.note(tx, self.scope, names, repaired)

    def repair(
        self,
        differences: Differences,
        items: Sequence[Item[Any]],
        read_at: datetime,
        *,
        is_forced: bool = True,
    ) -> Chunk:
        """The items as work for the delivery loop. A sweep that only reports just notes the differences.

        A record is noted only once it is dealt with, so a sweep that is cut short comes back to the rest.
        """
        items = items if self.progress.is_repairing else ()
        note = functools.partial(self._note_results, differences, {item.record_id for item in items})
        return Chunk(
            deliveries_of(items, read_at, is_forced=is_forced), advance=note, on_stop=note, long_read=PROGRESS
        )

    def note_unmended(self, results: Mapping[str, Result]) -> None:
        """Take the results of repairs that were held until the end of the sweep."""
        with self.lease.write() as tx:
            sweep_results.note_unrepaired(
                tx, self.scope, [i for i, r in results.items() if not _is_mended(r)]
            )

    def _summarize(self, tx: Tx) -> None:
        self.progress.differences = {
            name: Found(
                found=found,
                repaired=0 if name in self._not_ours else repaired,
                examples=list(sweep_results.with_difference(tx, self.scope, name, limit=_EXAMPLES)),
            )
            for name, (found, repaired) in sorted(sweep_results.tally(tx, self.scope).items())
        }
        bookmarks.save(tx, self.scope, PROGRESS, self.progress)

    def close(self, *, is_finished: bool) -> SweepProgress:
        self.progress.finished_at = self.sync.clock.now() if is_finished else None
        with self.lease.write() as tx:
            if is_finished and self.progress.is_repairing:
                held = absences.held_records(tx, self.record_scope)
                sweep_results.note(tx, self.scope, dict.fromkeys(held, ABSENCE_HELD.name))
            self._summarize(tx)
            if is_finished:
                sweep_results.clear(tx, self.scope)
                bookmarks.save(tx, self.scope, LAST_FINISHED, self.progress)
        return self.progress

    def _note_results(self, differences: Differences, sent: set[str], results: Mapping[str, Result]) -> None:
        dealt_with = {id_: found for id_, found in differences.items() if id_ in results or id_ not in sent}
        self.note(dealt_with, {id_ for id_, result in results.items() if _is_mended(result)})

    def _first_page(self, filter_: str | None, sort: str) -> Page:
        progress, reader = self.progress, self.connection.reader
        if progress.place is not None:
            # A page cursor saved by an earlier run may have expired.
            with suppress(CursorRefused):
                return reader.page(filter_, progress.place, sort=sort)
            progress.place, progress.compared = None, 0
        progress.total = reader.count(filter_).count
        return reader.page(filter_, None, sort=sort)

    def _by_id(self, page: Page) -> dict[str, Item[Any]]:
        return {item.record_id: item for item in self.map(page.nodes)}

    def _affords(self, seconds: float, requests: int) -> bool:
        # The opt-out lane gets no turn until these pages are compared.
        most = min(self._budget.seconds_left, self.sync.rule.read.withdrawals_every_seconds / 2)
        return seconds < most and 4 * requests < self._budget.requests_left

    def _require_whole(self, filter_: str | None, listed: int) -> None:
        expected = self.progress.total or 0
        if listed < expected:
            expected = min(expected, self.connection.reader.count(filter_).count)
        # Records that come and go during a long sweep blur the count a little.
        if listed < expected * 0.99:
            with self.lease.write() as tx:
                bookmarks.drop(tx, self.scope, PROGRESS)
            raise Unreadable(
                "unreadable",
                f"The sweep's read is incomplete: Shopify counts {expected:,} but listed {listed:,}.",
                "The next sweep starts over. If it lasts, run `tajo doctor`.",
            )


def _is_mended(result: Result) -> bool:
    return result.outcome is not Outcome.REJECTED and not result.is_put_off
