"""The frame of a sweep: it keeps the place, notes the differences, and queues the repairs.

A kind names its phases, and lists and compares in them. A sweep writes nothing to Brevo, and holds a lease of
its own, so the sync goes on meanwhile.
"""

from collections.abc import Callable, Collection, Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from tajo_pipelines.engine import policies, windows
from tajo_pipelines.engine.flow import Flow
from tajo_pipelines.engine.items import Item
from tajo_pipelines.engine.ledger import amendments
from tajo_pipelines.engine.ledger.absences import HELD
from tajo_pipelines.engine.mapping import ReadById, map_and_fit, read_by_ids
from tajo_pipelines.engine.run.lifecycle import ActiveRun
from tajo_pipelines.engine.sweep import sweep_progress
from tajo_pipelines.engine.sweep.sweep_progress import FINISH, LAST_FINISHED, PROGRESS, REPAIR, SweepProgress
from tajo_pipelines.errors import NotYet, Unreadable
from tajo_pipelines.shopify.replies import CursorRefused
from tajo_pipelines.shopify.source import Node, Page
from tajo_pipelines.state.delivery import absences, due, read_back, sweep_results
from tajo_pipelines.state.delivery.due import Cause, Due, Priority
from tajo_pipelines.state.delivery.records import RecordState
from tajo_pipelines.state.sync import cursors
from tajo_pipelines.state.sync.runs import Lane

# What is compared at once, and so what bounds memory.
_PAGES_AT_ONCE = 4
_ABANDONED_AFTER = timedelta(hours=36)
# A sweep that stopped during its repairs has left them in the queue. Later than this, comparing anew is due.
_REPAIRS_RESUMED_FOR = timedelta(hours=2)


@dataclass(frozen=True)
class Difference:
    """One way in which Brevo can differ from Shopify. Each kind declares those that its sweep finds."""

    name: str
    is_harmless: bool = False
    """True if it is shown but is no finding, because it is listed elsewhere or will soon be put right."""
    is_ours_to_repair: bool = True
    priority: Priority = Priority.BULK


MISSING = Difference("missing")
DRIFTED = Difference("drifted")
REJECTED = Difference("rejected", is_harmless=True)
WAITING = Difference("waiting", is_harmless=True)
ABSENCE_HELD = Difference(HELD, is_harmless=True, is_ours_to_repair=False)
COMMON_DIFFERENCES = (MISSING, DRIFTED, REJECTED, WAITING, ABSENCE_HELD)

Differences = Mapping[str, Difference | None]
"""By record. None means that it was compared and found right."""
Phases = Mapping[str, Callable[[], object]]
"""By name, in their order. After an error or at the budget, a phase is called again at its saved place."""
Part = tuple[list[Item[Any]], datetime]
"""Some of Shopify's records, and when they were read."""


class Sweep:
    def __init__(self, run: ActiveRun, flow: Flow[Any, Any], differences: Collection[Difference]) -> None:
        self.connection = run.connect()
        self.sync = sync = run.sync
        self.lease = run.own_lease
        self.record_scope = run.scope
        is_repairing = run.policy is not policies.REPORT
        self.scope = sync.name if is_repairing else policies.report_scope(sync.name)
        self._run = run
        self._flow = flow
        now = sync.clock.now()
        with self.lease.write() as tx:
            saved = PROGRESS.get(tx, self.scope)
            self.previous = LAST_FINISHED.get(tx, sync.name)
            kept_for = _REPAIRS_RESUMED_FOR if saved and saved.phase == REPAIR else _ABANDONED_AFTER
            if saved is None or saved.finished_at or now - saved.touched_at > kept_for:
                sweep_results.clear(tx, self.scope)
                read_back.clear(tx, self.scope)
                saved = SweepProgress(began_at=now, touched_at=now, is_repairing=is_repairing)
                PROGRESS.save(tx, self.scope, saved)
        saved.harmless = [each.name for each in differences if each.is_harmless]
        saved.not_ours = [each.name for each in differences if not each.is_ours_to_repair]
        self.progress = saved

    def compare(self, of_kind: Phases) -> None:
        """Go through the phases from the saved place. Raises `BudgetSpent` if the budget ends first."""
        phases, progress = {**of_kind, FINISH: self._queue_held}, self.progress
        names = [*phases, REPAIR]
        while (name := progress.phase or names[0]) != REPAIR:
            try:
                phases[name]()
            except NotYet:
                self.stop_at_budget()
            else:
                progress.phase, progress.place = names[names.index(name) + 1], None
                self._save()

    def move_on(self, place: str, *, compared: int = 0) -> None:
        """Record progress within the phase, and stop there if the budget is used up."""
        self.progress.place = place
        self.progress.compared += compared
        self._save()
        self.stop_at_budget()

    def stop_at_budget(self) -> None:
        """Call where all progress so far is saved."""
        self._run.budget.require_reads_left()

    def walk(self, filter_: str | None, sort: str) -> Iterator[Part]:
        """Walk through Shopify's records. A part counts as done when the next one is asked for.

        If Shopify lists fewer than it counts, the walk starts over, once.
        """
        progress = self.progress
        while True:
            listed = yield from self._walk_once(filter_, sort)
            if not (problem := self._shortfall(filter_, listed)):
                progress.compared = listed
                return
            if progress.is_recheck:
                with self.lease.write() as tx:
                    PROGRESS.drop(tx, self.scope)
                raise Unreadable(
                    "unreadable",
                    f"The sweep's read is incomplete: {problem}, even when read again.",
                    "The next sweep starts over. If it lasts, run `tajo doctor`.",
                )
            self._run.log.warning("%s. Reading again.", problem)
            progress.place, progress.compared, progress.is_recheck = None, 0, True
            self._save()
            self.stop_at_budget()

    def unmet(self, *, only_open: bool = False, limit: int = 250) -> Iterator[list[RecordState]]:
        """Walk through the records that state has, and that this sweep has not met."""
        while True:
            with self.sync.db.read() as tx:
                after = self.progress.place or ""
                states = sweep_results.unmet(
                    tx, self.scope, self.record_scope, after, only_open=only_open, limit=limit
                )
            if not states:
                return
            yield states
            self.move_on(states[-1].record_id)

    def not_met_yet(self, items: Sequence[Item[Any]]) -> list[Item[Any]]:
        with self.sync.db.read() as tx:
            met = sweep_results.met(tx, self.scope, [item.record_id for item in items])
        return [item for item in items if item.record_id not in met]

    def polled_since(self) -> datetime | None:
        """The schedule will still read whatever changed since this time."""
        with self.sync.db.read() as tx:
            return windows.next_since(cursors.get(tx, self.sync.name, Lane.SCHEDULED), self.sync.rule.overlap)

    def read_by_ids(self, record_ids: Sequence[str]) -> ReadById:
        return read_by_ids(self.connection, self._flow, record_ids)

    def map(self, nodes: Sequence[Node]) -> list[Item[Any]]:
        return map_and_fit(self._flow, self.connection, nodes)

    def with_parts(self, items: Sequence[Item[Any]]) -> list[Item[Any]]:
        return self._flow.with_parts(self.sync.rule, self.connection, items)

    def found(
        self, differences: Differences, repairs: Collection[str] = (), notes: Mapping[str, str] = {}
    ) -> None:
        """Note the differences, and queue the repairs unless the sweep only reports.

        `notes` has, by record, what its repair must know. A deleted record is queued whenever it is found.
        """
        now, rows = self.sync.clock.now(), []
        gone = [id_ for id_, each in differences.items() if each and each.priority is Priority.REMOVAL]
        for id_ in dict.fromkeys([*gone, *repairs]) if self.progress.is_repairing else ():
            priority = (differences.get(id_) or DRIFTED).priority
            cause = Cause.GONE if priority is Priority.REMOVAL else Cause.REPAIR
            rows.append(Due(self.sync.name, cause, id_, priority, now, now, notes.get(id_)))
        with self.lease.write() as tx:
            sweep_results.note(tx, self.scope, {id_: d.name if d else None for id_, d in differences.items()})
            due.add(tx, rows)

    def look_at_open(self, due_now: Differences, notes: Mapping[str, str] = {}) -> None:
        """Queue records that runs have left open. One that Shopify no longer has is no difference."""
        if due_now:
            present = self.read_by_ids(list(due_now)).only(due_now)
            self.found({i.record_id: due_now.get(i.record_id, REJECTED) for i in present}, due_now, notes)

    def confirm(self, receipts: Mapping[str, str]) -> None:
        """Brevo has stored the writes with these receipts."""
        if self.progress.is_repairing:
            with self.lease.write() as tx:
                amendments.confirm(tx, self.record_scope, receipts)

    def change_reason(self, record_ids: Sequence[str], was: str, now: str | None) -> None:
        if self.progress.is_repairing and record_ids:
            with self.lease.write() as tx:
                amendments.change_reason(tx, self.record_scope, record_ids, was, now)

    def prune(self, before: datetime, *, only_parts: bool = False) -> None:
        """Forget the settled records that last changed before that time, and so can never be sent again."""
        while self.progress.is_repairing:
            with self.lease.write() as tx:
                after = self.progress.place or ""
                last = amendments.prune(tx, self.record_scope, before, after, only_parts=only_parts)
            if last is None:
                return
            self.move_on(last)

    def close(self, *, is_finished: bool) -> SweepProgress:
        self.progress.touched_at = now = self.sync.clock.now()
        self.progress.finished_at = now if is_finished else None
        with self.lease.write() as tx:
            sweep_progress.summarize(tx, self.scope, self.record_scope, self.progress)
            PROGRESS.save(tx, self.scope, self.progress)
            if is_finished:
                sweep_results.clear(tx, self.scope, keep_differences=self.progress.is_repairing)
                read_back.clear(tx, self.scope)
                LAST_FINISHED.save(tx, self.scope, self.progress)
        return self.progress

    def _save(self) -> None:
        self.progress.touched_at = self.sync.clock.now()
        with self.lease.write() as tx:
            self._run.pass_gate(tx)
            PROGRESS.save(tx, self.scope, self.progress)
        self.sync.host.progress("Comparing", self.progress.compared, self.progress.total)

    def _queue_held(self) -> None:
        """Have the held absences read again. They may be back, and those of this sweep can now be counted."""
        if self.progress.is_repairing:
            with self.lease.write() as tx:
                held, now = absences.held_records(tx, self.record_scope), self.sync.clock.now()
                due.add_missing(tx, due.rows(self.sync.name, Cause.HELD, Priority.BULK, held, now))
                # Saved with them, or a run could settle them and take the sweep to be still comparing.
                PROGRESS.save(tx, self.scope, self.progress.model_copy(update={"phase": REPAIR}))

    def _walk_once(self, filter_: str | None, sort: str) -> Generator[Part, None, int]:
        """Go on from the saved place to the end. Returns how many records were listed in all."""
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
            if not (page.has_more and page.end_cursor):
                return progress.compared + len(items)
            self.move_on(page.end_cursor, compared=len(items))
            page = reader.page(filter_, page.end_cursor, sort=sort)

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
        budget = self._run.budget
        return seconds < budget.seconds_left and 4 * requests < budget.requests_left

    def _shortfall(self, filter_: str | None, listed: int) -> str | None:
        expected = self.progress.total or 0
        if listed < expected:
            expected = min(expected, self.connection.reader.count(filter_).count)
        # Records that come and go during a long sweep blur the count a little.
        return f"Shopify counts {expected:,} but listed {listed:,}" if listed < expected * 0.99 else None
