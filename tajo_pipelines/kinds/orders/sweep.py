"""The orders sweep: read accepted orders back, and find those that polling missed."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta

from tajo_pipelines.audience.differences import CONTACT_DELETED, HELD_BACK
from tajo_pipelines.brevo import orders as brevo
from tajo_pipelines.brevo.models import StoredOrder
from tajo_pipelines.clock import seconds, stamp
from tajo_pipelines.engine import lanes
from tajo_pipelines.engine.items import Chunk, Item
from tajo_pipelines.engine.mapping import gone_among
from tajo_pipelines.engine.sweep import DRIFTED, MISSING, REJECTED, WAITING, Difference, Sweep
from tajo_pipelines.kinds.orders.mapping import DesiredOrder
from tajo_pipelines.kinds.orders.receipts import is_stored, newest_entries
from tajo_pipelines.kinds.orders.rule import OrdersRule
from tajo_pipelines.shopify import search
from tajo_pipelines.shopify.ids import is_part
from tajo_pipelines.state import cursors, records, sweep_results
from tajo_pipelines.state.records import OVERWRITTEN, Outcome, RecordState
from tajo_pipelines.state.runs import Lane

ORDER_NOT_STORED = Difference("order_not_stored")

_READ_BACK, _RESEND, _RESCAN = range(3)
_LEFT_TO_THE_SCHEDULE = ("live_order", "live_event", "buyer_not_mailable")
_RESCAN_OVERLAP = timedelta(days=1)
# An order that Brevo accepted is far more likely to be queued there than lost, and a repeat cannot be undone.
_LEAST_WAIT_IF_ACCEPTED = timedelta(hours=1)


class OrdersSweep:
    def __init__(self, rule: OrdersRule, sweep: Sweep) -> None:
        self._rule = rule
        self._sweep = sweep

    def chunks(self) -> Iterator[Chunk]:
        if self._sweep.is_at(_READ_BACK):
            yield from self._read_back()
        if self._sweep.is_at(_RESEND):
            yield from self._resend()
        if self._sweep.is_at(_RESCAN):
            yield from self._rescan()

    def _read_back(self) -> Iterator[Chunk]:
        """Confirm the accepted orders.

        Brevo cannot be asked for an order by id, so list all since the oldest one.
        """
        sweep = self._sweep
        if sweep.progress.place is None:
            with sweep.sync.db.read() as tx:
                # Brevo may filter on the order's own time or on when it arrived. The order's own is earlier,
                # so it serves for both.
                sweep.progress.since = sweep_results.oldest_unconfirmed(tx, sweep.record_scope)
        while since := sweep.progress.since:
            offset = int(sweep.progress.place or 0)
            stored = brevo.page(sweep.connection.brevo, since - timedelta(hours=1), offset)
            self._confirm(stored)
            sweep.progress.read_back += len(stored)
            if len(stored) < brevo.PAGE_SIZE:
                break
            sweep.move_on(str(offset + len(stored)))
            yield Chunk()
        sweep.move_on()

    def _confirm(self, stored: Sequence[StoredOrder]) -> None:
        sweep = self._sweep
        newest = newest_entries(stored)
        with sweep.lease.write() as tx:
            known = records.get_many(tx, sweep.record_scope, list(newest))
            arrived = [s for id_, s in known.items() if s.receipt and is_stored(s.receipt, newest[id_])]
            # An order can arrive although a later version of it has been filtered, refused or left in doubt.
            closed = [s.record_id for s in arrived if s.settled_hash and s.outcome != Outcome.REJECTED]
            sweep_results.note(tx, self._sweep.scope, dict.fromkeys(closed))
            if self._sweep.progress.is_repairing:
                records.change(tx, sweep.record_scope, [state.record_id for state in arrived], receipt=None)
                current = [s.record_id for s in arrived if s.settled_hash == s.confirmed_hash]
                records.change(tx, sweep.record_scope, current, reason="confirmed")

    def _resend(self) -> Iterator[Chunk]:
        """Orders that Brevo accepted and did not store, rejected ones, and those left in doubt or put off."""
        sweep = self._sweep
        for unmet in sweep.unmet(only_open=True, limit=1_000):
            found = {state.record_id: self._difference(state) for state in unmet}
            sweep.note({id_: kind for id_, kind in found.items() if kind is WAITING})
            if due := {id_: kind for id_, kind in found.items() if kind is not WAITING}:
                yield self._send_afresh(due)

    def _send_afresh(self, due: Mapping[str, Difference]) -> Chunk:
        items, read_at = self._sweep.read_by_ids(list(due))
        present = {item.record_id: due.get(item.record_id, REJECTED) for item in items}
        if self._sweep.progress.is_repairing:
            gone = gone_among(due, items)
            self._sweep.give_up([id_ for id_ in gone if not is_part(id_)], "order_gone")
            self._sweep.give_up([id_ for id_ in gone if is_part(id_)], "event_gone")
            self._unconfirm([id_ for id_, difference in present.items() if difference is ORDER_NOT_STORED])
        return self._sweep.repair(present, items, read_at)

    def _difference(self, state: RecordState) -> Difference:
        if state.outcome == Outcome.REJECTED:
            return REJECTED
        if no_contact := {d.name: d for d in (CONTACT_DELETED, HELD_BACK)}.get(state.reason or ""):
            return no_contact
        if state.receipt and state.written_at and state.settled_hash:
            patience = max(seconds(self._rule.sweep.order_grace_seconds), _LEAST_WAIT_IF_ACCEPTED)
            is_overdue = state.written_at + patience <= self._sweep.progress.began_at
            return ORDER_NOT_STORED if is_overdue else WAITING
        is_young = self._sweep.sync.clock.now() - state.updated_at < timedelta(hours=self._rule.live_hours)
        return WAITING if state.reason in _LEFT_TO_THE_SCHEDULE and is_young else MISSING

    def _unconfirm(self, record_ids: list[str]) -> None:
        """Clear the orders' confirmation. Otherwise not even a repair would send them again."""
        with self._sweep.lease.write() as tx:
            records.change(
                tx,
                self._sweep.record_scope,
                record_ids,
                confirmed_hash=OVERWRITTEN,
                summary=None,
                content_hash=None,
            )

    def _rescan(self) -> Iterator[Chunk]:
        """Read again what the schedule has passed since the last sweep, in case the index lagged for long."""
        sweep = self._sweep
        with sweep.sync.db.read() as tx:
            cursor = cursors.get(tx, sweep.sync.name, Lane.SCHEDULED)
        if cursor.began_at is None:
            sweep.progress.note = "The schedule has not run yet, so it has sent no orders to compare."
            return sweep.move_on()
        since = max(
            cursor.began_at, sweep.previous.began_at - _RESCAN_OVERLAP if sweep.previous else cursor.began_at
        )
        sweep.progress.note = (
            f"It compares the orders that changed since {stamp(since)}. "
            "Older ones are read back once, after a backfill sends them."
        )
        polled_since = lanes.next_since(cursor, self._rule.overlap) or cursor.began_at
        for items, read_at in sweep.walk(search.updated_between(since, None), "UPDATED_AT"):
            yield self._find_missed([item for item in items if item.updated_at < polled_since], read_at)
        return None

    def _find_missed(self, items: list[Item[DesiredOrder]], read_at: datetime) -> Chunk:
        with self._sweep.sync.db.read() as tx:
            known = records.get_many(tx, self._sweep.record_scope, [item.record_id for item in items])
        missed = [
            i for i in items if i.record_id not in known or known[i.record_id].updated_at < i.updated_at
        ]
        return self._sweep.repair(
            {
                item.record_id: DRIFTED if state else MISSING
                for item in missed
                if not (item.filter_for(state := known.get(item.record_id)) or item.rejection)
                and not (state and item.is_confirmed_in(state))
            },
            self._sweep.with_parts(missed),
            read_at,
            is_forced=False,
        )
