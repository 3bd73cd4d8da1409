"""Looking in Brevo for events before they are sent, so that none goes twice.

An event can be there without state knowing: its reply was lost, or state was restored from a backup.
One look serves many events, because it spends the hourly allowance.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from tajo_pipelines.brevo import events as brevo
from tajo_pipelines.brevo.allowance import next_slot
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.failures import IN_DOUBT
from tajo_pipelines.engine.items import Delivery, Result
from tajo_pipelines.engine.shared_calls import SHARED_CALL_EVERY, ReadBack, listed_by, next_call_at
from tajo_pipelines.engine.writer import Answer
from tajo_pipelines.kinds.events.event import KEPT_FOR, Event
from tajo_pipelines.state.delivery import ledger
from tajo_pipelines.state.delivery.records import Outcome
from tajo_pipelines.state.service import accounts
from tajo_pipelines.state.sync import gaps

Events = Sequence[Delivery[Event]]

_FOUND = Result(Outcome.DELIVERED, "confirmed")
_PUT_OFF = Result(Outcome.PENDING, IN_DOUBT, is_put_off=True)
# Three clocks are involved: Shopify's, Brevo's and ours.
_MARGIN = timedelta(minutes=10)
# If an event is this many intervals old and state has no record of it, state may have been restored since it
# was sent.
_LATE_AFTER_INTERVALS = 2


def keys_since(connection: Connection, names: Collection[str], since: datetime) -> set[str] | None:
    """The keys of the events that Brevo has recorded since then. None if it cannot be asked now."""
    earliest, until = since - _MARGIN, connection.brevo_time() + _MARGIN
    return ReadBack("Brevo's events").ask(
        lambda: brevo.keys_if_free(connection.brevo, names, earliest, until)
    )


class AlreadySent:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._sync = connection.sync
        self._absent: dict[str, datetime] = {}
        """The records that need no further look before their first send, each by the time of its read."""

    def settle_doubts(self, doubted: Events) -> Answer:
        """Look for the events whose send got no answer. Each is found, may be sent again, or waits."""
        now, ids = self._sync.clock.now(), [delivery.record_id for delivery in doubted]
        with self._sync.db.read() as tx:
            keys = ledger.open_keys(tx, self._sync.name, ids)
        sent_at = min((key.reserved_at for key in keys), default=now)
        if later := next_call_at(self._connection, is_bulk=False, waiting_since=sent_at):
            return Answer(dict.fromkeys(ids, replace(_PUT_OFF, retry_at=later)))
        if (found := self._look(doubted)) is None:
            return Answer(dict.fromkeys(ids, _PUT_OFF))
        results, lost = {}, []
        for delivery in doubted:
            id_ = delivery.record_id
            due_at = max((listed_by(self._sync, key) for key in keys if key.record_id == id_), default=now)
            if delivery.item.desired.key in found:
                results[id_] = _FOUND
            elif due_at <= now:
                lost.append(id_)
                self._absent[id_] = delivery.read_at
            else:
                is_scarce = self._connection.brevo.pacer.is_allowance_scarce()
                results[id_] = replace(
                    _PUT_OFF, retry_at=next_slot(due_at, SHARED_CALL_EVERY) if is_scarce else due_at
                )
        return Answer(results, undoubted=lost, reloads=lost)

    def settle_unknown(self, events: Events) -> dict[str, Result]:
        """Look for events that state may have forgotten. Returns a result for each that must not go now.

        If Brevo cannot be asked, only late events wait, and those from before a restore that we know of.
        """
        now, interval = self._sync.clock.now(), timedelta(minutes=self._sync.rule.interval_minutes)
        with self._sync.db.read() as tx:
            gap = gaps.GAP.get_or_default(tx, self._sync.name)
            restored_at = accounts.NOTES.get_or_default(tx, self._connection.account_id).unknown_sends_before
        late_before = max(filter(None, (now - _LATE_AFTER_INTERVALS * interval, restored_at)))
        unknown = [
            d
            for d in events
            if self._absent.get(d.record_id) != d.read_at
            if not gap.knows_all_since(_since(d), now) or (restored_at and _since(d) < restored_at)
        ]
        if not unknown:
            return {}
        if (found := self._look(unknown)) is None:
            results = {
                d.record_id: _PUT_OFF
                for d in unknown
                if gap.is_copy or d.item.desired.happened_at < late_before or _since(d) < now - KEPT_FOR
            }
        else:
            results = {d.record_id: _FOUND for d in unknown if d.item.desired.key in found}
        self._absent |= {d.record_id: d.read_at for d in unknown if d.record_id not in results}
        return results

    def _look(self, events: Events) -> set[str] | None:
        names = {delivery.item.desired.name for delivery in events}
        return keys_since(self._connection, names, min(map(_since, events)))


def _since(event: Delivery[Event]) -> datetime:
    """The earliest time at which it can have been sent."""
    return event.item.desired.began_at or event.item.desired.happened_at
