"""Finding the orders that Brevo has and state has no record of, so that none is sent twice.

That happens after a backup is restored, or state is lost. Before its first order, each run looks at Brevo's
newest entries. If one is unknown, or after `tajo publish --adopt`, every order that could have been sent by
then is looked for first. What is found goes into record state, as if it had just been confirmed.
"""

import logging
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from functools import partial

from pydantic import BaseModel

from tajo_pipelines.brevo import orders as brevo
from tajo_pipelines.brevo.models import StoredOrder
from tajo_pipelines.brevo.replies import Forbidden
from tajo_pipelines.engine.failures import IN_DOUBT
from tajo_pipelines.engine.items import Delivery, Result
from tajo_pipelines.engine.mapping import NO_TIME
from tajo_pipelines.engine.writer import Answer, Plan, SaveState, WriterContext
from tajo_pipelines.errors import Retry
from tajo_pipelines.kinds.orders.mapping import DesiredOrder
from tajo_pipelines.kinds.orders.receipts import (
    contents_of_entry,
    newest_entries,
    summary_of_entry,
    version_in,
)
from tajo_pipelines.shopify.ids import is_short_id
from tajo_pipelines.state import accounts, bookmarks, ledger, records
from tajo_pipelines.state.records import OVERWRITTEN, Outcome, RecordState
from tajo_pipelines.state.runs import Lane

Orders = Sequence[Delivery[DesiredOrder]]
_BOOKMARK = "unknown sends"
_MARGIN = timedelta(minutes=1)
_PUT_OFF = Result(Outcome.PENDING, IN_DOUBT, is_put_off=True)
# If a live order is this many intervals old and state has no record of it, state may have been restored since
# it was sent.
_LATE_AFTER_INTERVALS = 2
LOG = logging.getLogger("tajo_pipelines")


class ReadBack(BaseModel, frozen=True):
    before: datetime
    """The `unknown_sends_before` that this read is for."""
    since: datetime
    offset: int | None = 0
    """None once every entry since that time has been read."""


class UnknownSends:
    def __init__(self, context: WriterContext) -> None:
        self._connection = context.connection
        self._sync = context.connection.sync
        self._scope = context.scope
        self._lane = context.lane
        self._has_looked = False
        self._found: set[str] = set()
        """Records whose state has changed since they may have been loaded."""

    def plan(self, live: Orders, history: Orders) -> Plan | None:
        """The next step of the search, or None once the orders may be sent.

        History waits until no live order is left.
        """
        orders = live or history
        if reloads := [order.record_id for order in orders if order.record_id in self._found]:
            self._found -= set(reloads)
            return Plan(Answer(reloads=reloads))
        # A live order must not fire again if Brevo has any entry for it. For history, only an entry of this
        # version matters.
        times = {o.record_id: o.item.updated_at for o in history}
        times |= {o.record_id: o.item.desired.created_at for o in live}
        with self._sync.db.read() as tx:
            before = accounts.get(tx, self._connection.account_id).unknown_sends_before
            read = bookmarks.get(tx, self._sync.name, _BOOKMARK, ReadBack)
        if before:
            read = read if read and read.before == before else None
            covered_since = read.since if read and read.offset is None else before
            if unsure := [o.record_id for o in orders if times[o.record_id] < covered_since]:
                since = min(times[id_] for id_ in unsure) - _MARGIN
                is_under_way = read and read.offset is not None and read.since <= since
                return self._read_on(
                    read if read and is_under_way else ReadBack(before=before, since=since), unsure
                )
        return None if self._has_looked else self._look(times, live)

    def _look(self, times: Mapping[str, datetime], live: Orders) -> Plan | None:
        """Read the newest entries.

        If Brevo cannot be asked now, only live orders that are late wait for that.
        """
        now, since = self._sync.clock.now(), min(times.values()) - _MARGIN
        late_before = now - _LATE_AFTER_INTERVALS * timedelta(minutes=self._sync.rule.interval_minutes)
        late = [
            order.record_id
            for order in live
            if times[order.record_id] < late_before
            and (order.state is None or order.state.reason == IN_DOUBT)
        ]
        try:
            page = brevo.page_if_free(self._connection.brevo, since, 0, "desc", is_bulk=not late)
        except (Retry, Forbidden) as error:
            LOG.warning("Brevo's newest orders cannot be compared with state now. %s", error)
            page, late = None, late if isinstance(error, Retry) else []
        if page is None and late:
            return Plan(Answer(dict.fromkeys(late, _PUT_OFF)))
        self._has_looked = True
        unknown = self._unknown(page or ())
        # Another tool may use Shopify's ids too, for orders that are no concern of this run.
        if not any(id_ in times or "order_name" in entry.meta_info for id_, (entry, _) in unknown.items()):
            return None
        LOG.warning(
            "Brevo has orders that state knows nothing of, so each order is looked for before it is sent."
        )
        before = max(self._connection.brevo_time(), *times.values()) + _MARGIN
        is_whole = len(page or ()) < brevo.PAGE_SIZE
        read = ReadBack(before=before, since=since, offset=None if is_whole else 0)
        note = partial(
            accounts.change,
            account_id=self._connection.account_id,
            unknown_sends_before=before,
            found_ahead_at=now,
        )
        return Plan(Answer(saves=[note, *self._saves(unknown, read)]))

    def _read_on(self, read: ReadBack, unsure: Sequence[str]) -> Plan:
        """Read one more page. Only a backfill waits for the hourly allowance."""
        client, offset = self._connection.brevo, read.offset or 0
        page = brevo.page_if_free(client, read.since, offset, "asc")
        if page is None and self._lane is Lane.MANUAL:
            return Plan(wait_seconds=max(1, client.pacer.allowance_wait(is_bulk=True)))
        if page is None:
            return Plan(Answer(dict.fromkeys(unsure, _PUT_OFF)))
        after = read.model_copy(
            update={"offset": offset + len(page) if len(page) == brevo.PAGE_SIZE else None}
        )
        return Plan(Answer(saves=self._saves(self._unknown(page), after)))

    def _unknown(self, page: Sequence[StoredOrder]) -> dict[str, tuple[StoredOrder, RecordState | None]]:
        """By Shopify id, the entries that state cannot account for.

        Writes in doubt have a search of their own.
        """
        newest = newest_entries(entry for entry in page if is_short_id(entry.id))
        with self._sync.db.read() as tx:
            states = records.get_many(tx, self._scope, list(newest))
            doubted = ledger.doubted(tx, self._sync.name, list(newest))
        return {
            id_: (entry, states.get(id_))
            for id_, entry in newest.items()
            if id_ not in doubted and not _accounts_for(states.get(id_), entry)
        }

    def _saves(
        self, unknown: Mapping[str, tuple[StoredOrder, RecordState | None]], read: ReadBack
    ) -> list[SaveState]:
        self._found |= unknown.keys()
        states = [_as_sent(id_, *pair) for id_, pair in unknown.items()]
        return [
            partial(records.save, scope=self._scope, states=states),
            partial(bookmarks.save, scope=self._sync.name, name=_BOOKMARK, content=read),
        ]


def _accounts_for(state: RecordState | None, entry: StoredOrder) -> bool:
    if state is None or state.written_at is None:
        return False
    return entry.updated_at <= (version_in(state.summary) if state.summary else state.updated_at)


def _as_sent(record_id: str, entry: StoredOrder, state: RecordState | None) -> RecordState:
    """Record state for an entry that Brevo holds.

    The record's own times stay, since they describe Shopify's version.
    """
    return (state or RecordState(record_id, NO_TIME, NO_TIME, Outcome.UNCHANGED, "confirmed"))._replace(
        settled_hash="" if state is None or state.settled_hash else None,
        confirmed_hash=OVERWRITTEN,
        summary=summary_of_entry(entry),
        content_hash=contents_of_entry(entry),
        written_at=entry.updated_at,
        receipt=None,
    )
