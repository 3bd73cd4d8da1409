"""Looking in Brevo for the orders whose write got no answer, before any of them is sent again.

One search serves all such orders. It spends the hourly allowance, so it keeps its place in state and can go
on in a later run.

An order that is still absent after its grace time is taken for lost, and may be sent again. If it is not, as
when its buyer has opted out, Brevo may yet store it. So each run goes on looking for it, for a day.
"""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from functools import partial

from pydantic import BaseModel

from tajo_pipelines.brevo import contacts
from tajo_pipelines.brevo import orders as brevo
from tajo_pipelines.brevo.models import StoredOrder
from tajo_pipelines.brevo.order_search import Search
from tajo_pipelines.brevo.replies import Forbidden
from tajo_pipelines.clock import seconds
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.lease import HeldLease
from tajo_pipelines.engine.writer import Answer, Plan, SaveState
from tajo_pipelines.errors import Retry
from tajo_pipelines.kinds.orders.receipts import contents_of_entry, receipt_of, summary_of_entry, version_in
from tajo_pipelines.shopify.ids import full_id
from tajo_pipelines.state import bookmarks, ledger, records
from tajo_pipelines.state.ledger import Reservation
from tajo_pipelines.state.records import OVERWRITTEN, Outcome, RecordScope, RecordState
from tajo_pipelines.state.schema import Tx

LIVE, HISTORY = "send live", "send history"

_BOOKMARK = "order search"
_LOST_BOOKMARK = "orders taken for lost"
_LOOK_FOR_LOST = timedelta(days=1)
_SPARE_PAGES = 2


class Lost(BaseModel, frozen=True):
    keys: list[Reservation] = []
    search: Search | None = None


class Doubts:
    def __init__(self, connection: Connection, scope: RecordScope) -> None:
        self._connection = connection
        self._sync = connection.sync
        self._scope = scope
        self._looked_for: set[Reservation] = set()
        self._trouble: Retry | Forbidden | None = None

    def plan(self, record_ids: Sequence[str]) -> Plan | None:
        """The next step in finding out about these orders. None if nothing more can be found out now."""
        name, now = self._sync.name, self._sync.clock.now()
        with self._sync.db.read() as tx:
            keys, search = self._open_keys(tx), bookmarks.get(tx, name, _BOOKMARK, Search)
            states = records.get_many(tx, self._scope, [key.record_id for key in keys])
        if settled := [id_ for id_ in record_ids if id_ not in states]:
            # Any remaining key is for the buyer's contact, which is looked up again anyway.
            close = partial(ledger.close, sync=name, record_ids=settled, at=now)
            return Plan(Answer(saves=[close], reloads=settled))
        is_worth_a_look = any(self._due_at(key) <= now or key not in self._looked_for for key in keys)
        if self._trouble or not (search or is_worth_a_look):
            return None
        step = self._next_page(search, keys, states, is_early=all(now < self._due_at(key) for key in keys))
        return step and Plan(Answer(saves=self._learn(*step, keys, states)))

    def look_for_lost(self, lease: HeldLease) -> None:
        """Find the orders that were taken for lost, were not sent again, and have been stored after all."""
        while True:
            with self._sync.db.read() as tx:
                lost = self._lost(tx)
                states = records.get_many(tx, self._scope, [key.record_id for key in lost.keys])
            keys = [key for key in lost.keys if _is_last_write(key, states.get(key.record_id))]
            found, search = {}, None
            if keys:
                is_early = all(self._sync.clock.now() < key.reserved_at + _LOOK_FOR_LOST for key in keys)
                if not (step := self._next_page(lost.search, keys, states, is_early=is_early)):
                    return
                began_at, found, search = (
                    step[0].began_at,
                    _found(step[1], keys, states),
                    step[0].after(step[1]),
                )
                keys = [
                    key
                    for key in keys
                    if _is_last_write(key, found.get(key.record_id, states[key.record_id]))
                ]
                keys = [key for key in keys if search or began_at < key.reserved_at + _LOOK_FOR_LOST]
            if lost.keys:
                # Shopify's present version has to be compared with what Brevo turns out to hold.
                again = {"settled_hash": None, "waiting_since": self._sync.clock.now()}
                with lease.write() as tx:
                    records.save(tx, self._scope, list(found.values()))
                    records.change(tx, self._scope, list(found), **again)
                    rest = Lost(keys=keys, search=search if keys else None)
                    bookmarks.save(tx, self._sync.name, _LOST_BOOKMARK, rest)
            if not (keys and search):
                return

    def seconds_to_wait(self) -> float:
        """How long until `plan` can find out more.

        Raises the error that kept it from looking, if there was one.
        """
        if trouble := self._trouble:
            self._trouble = None
            raise trouble
        with self._sync.db.read() as tx:
            due_at = min(map(self._due_at, self._open_keys(tx)))
        allowance = self._connection.brevo.pacer.allowance_wait(is_bulk=True)
        return max(1, allowance, (due_at - self._sync.clock.now()).total_seconds())

    def _open_keys(self, tx: Tx) -> list[Reservation]:
        return [key for key in ledger.in_doubt(tx, self._sync.name) if key.action in (LIVE, HISTORY)]

    def _due_at(self, key: Reservation) -> datetime:
        """The time by which Brevo should have stored the order."""
        ended_at = key.ended_at or key.reserved_at + seconds(self._sync.account.timeout_seconds)
        return ended_at + seconds(self._sync.rule.sweep.order_grace_seconds)

    def _lost(self, tx: Tx) -> Lost:
        return bookmarks.get(tx, self._sync.name, _LOST_BOOKMARK, Lost) or Lost()

    def _next_page(
        self,
        search: Search | None,
        keys: Sequence[Reservation],
        states: Mapping[str, RecordState],
        *,
        is_early: bool,
    ) -> tuple[Search, list[StoredOrder]] | None:
        """The search, begun if need be, and its next page. None if Brevo cannot be asked now."""
        try:
            search = search or self._begin(keys, states, is_early=is_early)
            page = search.page_if_free(self._connection.brevo)
        except (Retry, Forbidden) as error:
            logging.getLogger("tajo_pipelines").warning("Orders in doubt cannot be looked for now. %s", error)
            self._trouble = error
            return None
        return None if page is None else (search, page)

    def _begin(
        self, keys: Sequence[Reservation], states: Mapping[str, RecordState], *, is_early: bool
    ) -> Search:
        client = self._connection.brevo
        if client.clock_skew is None:
            contacts.page(client, 0, limit=1)
        versions = (version_in(k.summary) if k.summary else states[k.record_id].updated_at for k in keys)
        self._looked_for.update(keys)
        return Search.since_sending(
            self._sync.clock.now(),
            min(key.reserved_at for key in keys) - (client.clock_skew or timedelta(0)),
            min(versions),
            most_entries=len(keys) + _SPARE_PAGES * brevo.PAGE_SIZE if is_early else None,
        )

    def _learn(
        self,
        search: Search,
        page: Sequence[StoredOrder],
        keys: Sequence[Reservation],
        states: Mapping[str, RecordState],
    ) -> list[SaveState]:
        name, now = self._sync.name, self._sync.clock.now()
        found = _found(page, keys, states)
        saves: list[SaveState] = [
            partial(records.save, scope=self._scope, states=list(found.values())),
            partial(ledger.close, sync=name, record_ids=list(found), at=now),
        ]
        left = [key for key in keys if key.record_id not in found]
        if left and (rest := search.after(page)):
            return [*saves, lambda tx: bookmarks.save(tx, name, _BOOKMARK, rest)]
        lost = [key for key in left if self._due_at(key) <= search.began_at]
        return [
            *saves,
            partial(self._take_for_lost, keys=lost),
            partial(bookmarks.drop, scope=name, name=_BOOKMARK),
        ]

    def _take_for_lost(self, tx: Tx, keys: Sequence[Reservation]) -> None:
        if keys:
            ledger.close_keys(tx, [key.key for key in keys], self._sync.clock.now())
            bookmarks.save(tx, self._sync.name, _LOST_BOOKMARK, Lost(keys=[*self._lost(tx).keys, *keys]))


def _is_last_write(key: Reservation, state: RecordState | None) -> bool:
    return state is not None and (state.written_at is None or state.written_at < key.reserved_at)


def _found(
    page: Sequence[StoredOrder], keys: Sequence[Reservation], states: Mapping[str, RecordState]
) -> dict[str, RecordState]:
    """The new state of each order that has a key whose write is on the page. The latest such key counts."""
    entries = defaultdict(list)
    for entry in page:
        entries[full_id("Order", entry.id)].append(entry)
    return {
        key.record_id: _landed(states[key.record_id], key, entry)
        for key in sorted(keys, key=lambda key: key.reserved_at)
        for entry in entries[key.record_id]
        if _is_entry_of(key, entry, states[key.record_id])
    }


def _is_entry_of(key: Reservation, entry: StoredOrder, state: RecordState) -> bool:
    if key.summary:
        return receipt_of(key.summary) == receipt_of(summary_of_entry(entry))
    # A key that an earlier release reserved does not say what was sent.
    return state.written_at is None or entry.updated_at >= state.updated_at


def _landed(state: RecordState, key: Reservation, entry: StoredOrder) -> RecordState:
    held = state._replace(
        confirmed_hash=key.payload_hash or OVERWRITTEN,
        summary=key.summary or summary_of_entry(entry),
        content_hash=contents_of_entry(entry),
        written_at=key.reserved_at,
        receipt=None,
    )
    if state.updated_at > entry.updated_at:
        return held
    return held._replace(
        outcome=Outcome.DELIVERED,
        reason="confirmed",
        detail=None,
        settled_hash=key.payload_hash,
        waiting_since=None,
    )
