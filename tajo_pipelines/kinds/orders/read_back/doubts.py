"""Looking in Brevo for the orders whose write got no answer, before any of them is sent again.

A quick search comes first, and finds most of them in one page. Only a full search, after the grace time, can
show that an order is absent. That spends more of the hourly allowance, so it keeps its place in state and can
go on in a later run.

An order that is still absent after its grace time is taken for lost, and may be sent again. If it is not, as
when its buyer has opted out, Brevo may yet store it. So each tick goes on looking for it, for a day.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from pydantic import BaseModel

from tajo_pipelines.brevo import contacts
from tajo_pipelines.brevo import orders as brevo
from tajo_pipelines.brevo.models import StoredOrder
from tajo_pipelines.brevo.order_search import OrderSearch
from tajo_pipelines.engine.failures import ALLOWANCE_SPENT, IN_DOUBT
from tajo_pipelines.engine.items import Result
from tajo_pipelines.engine.shared_calls import ReadBack, listed_by, next_call_at
from tajo_pipelines.engine.writer import Answer, Delay, Plan, WriterContext
from tajo_pipelines.kinds.orders.receipts import contents_of_entry, receipt_of, summary_of_entry, version_in
from tajo_pipelines.shopify.ids import full_id
from tajo_pipelines.state.delivery import ledger, records
from tajo_pipelines.state.delivery.ledger import Reservation
from tajo_pipelines.state.delivery.records import OVERWRITTEN, Outcome, RecordState
from tajo_pipelines.state.schema import Tx
from tajo_pipelines.state.sync.bookmarks import Bookmark
from tajo_pipelines.state.sync.runs import Lane

LIVE, HISTORY = "send live", "send history"

_LOOK_FOR_LOST = timedelta(days=1)
_SPARE_PAGES = 2
_LOOK_EVERY = timedelta(minutes=5)
_LONGEST_HOLD = timedelta(minutes=30)


class Lost(BaseModel, frozen=True):
    keys: list[Reservation] = []
    search: OrderSearch | None = None


# One search for each route, so that a live order never waits for the many pages of a batch.
_SEARCHES = {LIVE: Bookmark("order search", OrderSearch), HISTORY: Bookmark("batch search", OrderSearch)}
_LOST = Bookmark("orders taken for lost", Lost)


class Doubts:
    def __init__(self, context: WriterContext) -> None:
        self._connection = context.connection
        self._sync = context.connection.sync
        self._scope = context.scope
        self._lane = context.policy.lane
        self._read_back = ReadBack("Brevo's orders")
        self._quick: dict[str, OrderSearch | None] = {}
        self._sought: set[Reservation] = set()
        """The keys that a quick search is for, or was for."""

    def plan(self, record_ids: Sequence[str]) -> Plan:
        """The next step in finding out about these orders, or when there can be one."""
        keys, states, search = self._load(LIVE)
        if states.keys().isdisjoint(record_ids):
            keys, states, search = self._load(HISTORY)
        if not (ids := [id_ for id_ in record_ids if id_ in states]):
            # Any remaining key is for the buyer's contact, which is looked up again anyway.
            return Plan(Answer(undoubted=record_ids, reloads=record_ids))
        now, unsought = self._sync.clock.now(), [key for key in keys if key not in self._sought]
        since = min([*(key.reserved_at for key in unsought), *(listed_by(self._sync, key) for key in keys)])
        later = next_call_at(
            self._connection,
            is_bulk=_is_bulk(keys),
            waiting_since=None if search else since,
            every=_LOOK_EVERY,
        )
        if later or not (search or since <= now):
            return self._later(ids, later or since)
        if step := self._read_back.ask(partial(self._next_page, search, keys, states)):
            return Plan(self._learn(*step, keys, states))
        if self._read_back.trouble and self._lane is Lane.MANUAL:
            raise self._read_back.trouble
        return self._later(ids, now + _LOOK_EVERY)

    def before_a_batch(self, history: Sequence[str]) -> Plan | None:
        """Settle the live orders in doubt first. Each batch would put ten more pages in their search's way.

        None if the batch may go: no order is in doubt, or Brevo cannot be searched.
        """
        now, (keys, states, search) = self._sync.clock.now(), self._load(LIVE)
        if not (recent := [key for key in keys if now - key.reserved_at < _LONGEST_HOLD]):
            return None
        due_at = min(listed_by(self._sync, key) for key in recent)
        if not search and self._sought.issuperset(recent) and now < due_at:
            return Plan(delay=Delay(history, due_at, ALLOWANCE_SPENT))
        step = self._read_back.ask(partial(self._next_page, search, keys, states))
        return Plan(self._learn(*step, keys, states)) if step else None

    def look_for_lost(self) -> Iterator[Answer]:
        """Find the orders that were taken for lost, were not sent again, and have been stored after all."""
        while self._lane is not Lane.WEBHOOKS:
            with self._sync.db.read() as tx:
                lost = self._lost(tx)
                states = records.get_many(tx, self._scope, [key.record_id for key in lost.keys])
            keys = [key for key in lost.keys if _is_last_write(key, states.get(key.record_id))]
            found, search = {}, None
            if keys:
                is_early = all(self._sync.clock.now() < key.reserved_at + _LOOK_FOR_LOST for key in keys)
                begun = lost.search or self._begin(keys, states, is_quick=is_early)
                if (page := self._read_back.ask(partial(begun.page_if_free, self._connection.brevo))) is None:
                    return
                found, search = _found(page, keys, states), begun.after(page)
                keys = [k for k in keys if _is_last_write(k, found.get(k.record_id, states[k.record_id]))]
                keys = [key for key in keys if search or begun.began_at < key.reserved_at + _LOOK_FOR_LOST]
            if lost.keys:
                rest = Lost(keys=keys, search=search if keys else None)
                save = partial(_LOST.save, owner=self._sync.name, content=rest)
                # Shopify's present version has to be compared with what Brevo turns out to hold.
                yield Answer(learned=list(found.values()), read_again=list(found), saves=[save])
            if not (keys and search):
                return

    def _load(self, action: str) -> tuple[list[Reservation], dict[str, RecordState], OrderSearch | None]:
        """One route's keys in doubt, their records' states, and the search for them if one is under way."""
        with self._sync.db.read() as tx:
            keys = [key for key in ledger.in_doubt(tx, self._sync.name) if key.action == action]
            states = records.get_many(tx, self._scope, [key.record_id for key in keys])
            return keys, states, _SEARCHES[action].get(tx, self._sync.name) or self._quick.get(action)

    def _later(self, record_ids: Sequence[str], at: datetime) -> Plan:
        """A backfill finishes or fails, so it waits. Any other run queues the orders."""
        if self._lane is Lane.MANUAL:
            return Plan(delay=Delay(record_ids, at, IN_DOUBT))
        put_off = Result(Outcome.PENDING, IN_DOUBT, is_put_off=True, retry_at=at)
        return Plan(Answer(dict.fromkeys(record_ids, put_off)))

    def _lost(self, tx: Tx) -> Lost:
        return _LOST.get_or_default(tx, self._sync.name)

    def _next_page(
        self, search: OrderSearch | None, keys: Sequence[Reservation], states: Mapping[str, RecordState]
    ) -> tuple[OrderSearch, list[StoredOrder]] | None:
        """The search, begun if need be, and its next page. None while the hourly allowance is used up."""
        if search is None:
            overdue = self._overdue(keys, self._sync.clock.now())
            unsought = [key for key in keys if key not in self._sought]
            first_at = min((key.reserved_at for key in unsought), default=None)
            oldest = [key for key in unsought if key.reserved_at == first_at]
            search = self._begin(overdue or oldest, states, is_quick=not overdue)
            self._sought.update(overdue or oldest)
        page = search.page_if_free(self._connection.brevo, is_bulk=_is_bulk(keys))
        return None if page is None else (search, page)

    def _begin(
        self, keys: Sequence[Reservation], states: Mapping[str, RecordState], *, is_quick: bool
    ) -> OrderSearch:
        client = self._connection.brevo
        if client.clock_skew is None:
            contacts.page(client, 0, limit=1)
        versions = (version_in(k.summary) if k.summary else states[k.record_id].updated_at for k in keys)
        return OrderSearch.since_sending(
            self._sync.clock.now(),
            min(key.reserved_at for key in keys) - (client.clock_skew or timedelta(0)),
            min(versions),
            most_entries=len(keys) + _SPARE_PAGES * brevo.PAGE_SIZE if is_quick else None,
        )

    def _overdue(self, keys: Sequence[Reservation], at: datetime) -> list[Reservation]:
        return [key for key in keys if listed_by(self._sync, key) <= at]

    def _learn(
        self,
        search: OrderSearch,
        page: Sequence[StoredOrder],
        keys: Sequence[Reservation],
        states: Mapping[str, RecordState],
    ) -> Answer:
        name, found = self._sync.name, _found(page, keys, states)
        action, left = keys[0].action, [key for key in keys if key.record_id not in found]
        rest = search.after(page, skips_batches=action == LIVE)
        answer = Answer(learned=list(found.values()), undoubted=list(found))
        if search.most_entries:
            self._quick[action] = rest if not self._sought.isdisjoint(left) else None
            if rest is None and len(page) < brevo.PAGE_SIZE:
                self._sought.update(left)
            return answer
        self._quick[action] = None
        self._sought.update(left if rest is None else ())
        if (absent := self._overdue(left, search.began_at)) and rest:
            return replace(answer, saves=[partial(_SEARCHES[action].save, owner=name, content=rest)])
        saves = [partial(self._note_lost, keys=absent), partial(_SEARCHES[action].drop, owner=name)]
        return replace(answer, lost_keys=[key.key for key in absent], saves=saves)

    def _note_lost(self, tx: Tx, keys: Sequence[Reservation]) -> None:
        if keys:
            _LOST.save(tx, self._sync.name, Lost(keys=[*self._lost(tx).keys, *keys]))


def _is_bulk(keys: Sequence[Reservation]) -> bool:
    """The search for a backfill's batch takes many pages, so it spends the backfill's share."""
    return len(keys) >= brevo.PAGE_SIZE and keys[0].action == HISTORY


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
