"""Looking in Brevo for events before they are sent, so that none goes twice.

An event can be there without state knowing: its reply was lost, or state was restored from a backup.
One look serves a whole run, because it spends the hourly allowance.
"""

import logging
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from functools import partial

from tajo_pipelines.brevo import events as brevo
from tajo_pipelines.brevo.replies import Forbidden
from tajo_pipelines.clock import seconds
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.failures import IN_DOUBT
from tajo_pipelines.engine.items import Delivery, Result
from tajo_pipelines.engine.writer import Answer
from tajo_pipelines.errors import Retry
from tajo_pipelines.events.event import Event
from tajo_pipelines.state import accounts, gaps, ledger
from tajo_pipelines.state.records import Outcome

Events = Sequence[Delivery[Event]]

_FOUND = Result(Outcome.DELIVERED, "confirmed")
_PUT_OFF = Result(Outcome.PENDING, IN_DOUBT, is_put_off=True)
# Three clocks are involved: Shopify's, Brevo's and ours.
_MARGIN = timedelta(minutes=10)
# If an event is this many intervals old and state has no record of it, state may have been restored since it
# was sent.
_LATE_AFTER_INTERVALS = 2


def keys_since(
    connection: Connection, names: Collection[str], since: datetime, *, is_urgent: bool
) -> set[str] | None:
    """The keys of the events that Brevo has recorded since then. None if it cannot be asked now."""
    earliest, until = since - _MARGIN, connection.brevo_time() + _MARGIN
    try:
        return brevo.keys_if_free(connection.brevo, names, earliest, until, is_bulk=not is_urgent)
    except (Retry, Forbidden) as error:
        logging.getLogger("tajo_pipelines").warning("Brevo's events cannot be read now. %s", error)
        return None


class AlreadySent:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._sync = connection.sync
        self._keys: set[str] = set()
        self._looked_at: dict[str, datetime | None] = {}
        """By record, when it was looked for. None if Brevo could not be asked."""

    def settle_doubts(self, doubted: Events) -> Answer:
        """Look for the events whose send got no answer.

        Each is found, or may be sent again, or waits for a later run.
        """
        self._look(doubted, is_urgent=True)
        name = self._sync.name
        with self._sync.db.read() as tx:
            keys = ledger.open_keys(tx, name, [delivery.record_id for delivery in doubted])
        results, lost = {}, []
        for delivery in doubted:
            id_ = delivery.record_id
            looked_at = self._looked_at[id_]
            if delivery.item.desired.key in self._keys:
                results[id_] = _FOUND
            elif looked_at and all(self._listed_by(key) <= looked_at for key in keys if key.record_id == id_):
                lost.append(id_)
            else:
                results[id_] = _PUT_OFF
        close = partial(ledger.close, sync=name, record_ids=lost, at=self._sync.clock.now())
        return Answer(results, saves=[close], reloads=lost)

    def settle_unknown(self, events: Events) -> dict[str, Result]:
        """Look for events that state has no record of. Returns a result for each that must not go now.

        If Brevo cannot be asked, only late events wait, and those from before a restore that we know of.
        """
        now, interval = self._sync.clock.now(), timedelta(minutes=self._sync.rule.interval_minutes)
        with self._sync.db.read() as tx:
            is_copy = gaps.get(tx, self._sync.name).is_copy
            restored_at = accounts.get(tx, self._connection.account_id).unknown_sends_before
        late_before = max(filter(None, (now - _LATE_AFTER_INTERVALS * interval, restored_at)))
        late = {d.record_id for d in events if is_copy or d.item.desired.happened_at < late_before}
        self._look(events, is_urgent=bool(late))
        unsure = {id_: _PUT_OFF for id_ in late if self._looked_at[id_] is None}
        return unsure | {d.record_id: _FOUND for d in events if d.item.desired.key in self._keys}

    def _look(self, events: Events, *, is_urgent: bool) -> None:
        if not (new := [delivery for delivery in events if delivery.record_id not in self._looked_at]):
            return
        now, wanted = self._sync.clock.now(), [delivery.item.desired for delivery in new]
        since = min(event.began_at or event.happened_at for event in wanted)
        found = keys_since(self._connection, {event.name for event in wanted}, since, is_urgent=is_urgent)
        self._keys |= found or set()
        self._looked_at |= {delivery.record_id: None if found is None else now for delivery in new}

    def _listed_by(self, key: ledger.Reservation) -> datetime:
        """The time by which Brevo should list the event."""
        ended_at = key.ended_at or key.reserved_at + seconds(self._sync.account.timeout_seconds)
        return ended_at + seconds(self._sync.rule.sweep.order_grace_seconds)
