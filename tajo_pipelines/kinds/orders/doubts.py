"""Looking in Brevo for the orders whose write got no answer, before any of them is sent again.

Brevo cannot be asked for an order by id, so one search lists its entries for all such orders. It does not say
which clock `modifiedSince` reads, so a search has two passes:

1. Since the writes were sent, newest first. This finds them if Brevo filters on the time of arrival.
2. Since the oldest version's own `updatedAt`. This finds them if Brevo filters on that.

An entry that is older than the filter proves that Brevo filters on arrival, which ends the second pass.
A search spends the hourly allowance, so it keeps its place in state and can go on in a later run.
"""

import logging
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from functools import partial

from pydantic import BaseModel

from tajo_pipelines.brevo import contacts
from tajo_pipelines.brevo import orders as brevo
from tajo_pipelines.brevo.models import StoredOrder
from tajo_pipelines.brevo.replies import Forbidden
from tajo_pipelines.clock import seconds
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.writer import Answer, Plan, SaveState
from tajo_pipelines.errors import Retry
from tajo_pipelines.kinds.orders.receipts import receipt_of, summary_of_entry, version_in
from tajo_pipelines.shopify.ids import full_id
from tajo_pipelines.state import bookmarks, ledger, records
from tajo_pipelines.state.ledger import Reservation
from tajo_pipelines.state.records import OVERWRITTEN, Outcome, RecordScope, RecordState
from tajo_pipelines.state.schema import Tx

LIVE, HISTORY = "send live", "send history"

_BOOKMARK = "order search"
_MARGIN = timedelta(minutes=1)
_SPARE_PAGES = 2


class Search(BaseModel, frozen=True):
    began_at: datetime
    sent_since: datetime
    changed_since: datetime
    most_entries: int | None
    """Set while Brevo may still be storing the orders.

    The search can then find an order, but cannot show that one is missing.
    """
    is_second_pass: bool = False
    filters_on_arrival: bool = False
    offset: int = 0

    @property
    def since(self) -> datetime:
        return self.changed_since if self.is_second_pass else self.sent_since

    def after(self, page: Sequence[StoredOrder]) -> "Search | None":
        """The search after this page, or None at its end. Pure."""
        on_arrival = self.filters_on_arrival or any(entry.updated_at < self.since - _MARGIN for entry in page)
        offset = self.offset + len(page)
        is_pass_over = len(page) < brevo.PAGE_SIZE or offset >= (self.most_entries or offset + 1)
        if (on_arrival and is_pass_over) or (self.is_second_pass and (on_arrival or is_pass_over)):
            return None
        if is_pass_over:
            return self.model_copy(update={"is_second_pass": True, "offset": 0})
        return self.model_copy(update={"offset": offset, "filters_on_arrival": on_arrival})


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
        try:
            search = search or self._begin(keys, states)
            page = brevo.page_if_free(
                self._connection.brevo,
                search.since,
                search.offset,
                "asc" if search.is_second_pass else "desc",
            )
        except (Retry, Forbidden) as error:
            logging.getLogger("tajo_pipelines").warning("Orders in doubt cannot be looked for now. %s", error)
            self._trouble = error
            return None
        return None if page is None else Plan(Answer(saves=self._learn(search, page, keys, states)))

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

    def _begin(self, keys: Sequence[Reservation], states: Mapping[str, RecordState]) -> Search:
        client = self._connection.brevo
        if client.clock_skew is None:
            contacts.page(client, 0, limit=1)
        now, skew = self._sync.clock.now(), client.clock_skew or timedelta(0)
        versions = (version_in(k.summary) if k.summary else states[k.record_id].updated_at for k in keys)
        is_early = all(now < self._due_at(key) for key in keys)
        self._looked_for.update(keys)
        return Search(
            began_at=now,
            sent_since=min(key.reserved_at for key in keys) - skew - _MARGIN,
            changed_since=min(versions) - seconds(1),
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
        key_of = {key.record_id: key for key in keys}
        found = {}
        for entry in page:
            key = key_of.get(full_id("Order", entry.id))
            if key and _is_entry_of(key, entry, states[key.record_id]):
                found[key.record_id] = _landed(states[key.record_id], key, entry)
        saves: list[SaveState] = [
            partial(records.save, scope=self._scope, states=list(found.values())),
            partial(ledger.close, sync=name, record_ids=list(found), at=now),
        ]
        left = [key for key in keys if key.record_id not in found]
        if left and (rest := search.after(page)):
            return [*saves, lambda tx: bookmarks.save(tx, name, _BOOKMARK, rest)]
        lost = [key.key for key in left if self._due_at(key) <= search.began_at]
        return [
            *saves,
            partial(ledger.close_keys, keys=lost, at=now),
            partial(bookmarks.drop, scope=name, name=_BOOKMARK),
        ]


def _is_entry_of(key: Reservation, entry: StoredOrder, state: RecordState) -> bool:
    if key.summary:
        return receipt_of(key.summary) == receipt_of(summary_of_entry(entry))
    # A key that an earlier release reserved does not say what was sent.
    return state.written_at is None or entry.updated_at >= state.updated_at


def _landed(state: RecordState, key: Reservation, entry: StoredOrder) -> RecordState:
    held = state._replace(
        confirmed_hash=key.payload_hash or OVERWRITTEN,
        summary=key.summary or summary_of_entry(entry),
        content_hash=None,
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
