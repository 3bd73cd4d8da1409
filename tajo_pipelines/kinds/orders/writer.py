"""Writing orders: live ones singly, and all others in batches that fire no automation."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from tajo_pipelines.audience.addresses import normal_address
from tajo_pipelines.audience.order_contacts import WATCH_FOR
from tajo_pipelines.brevo import orders as brevo
from tajo_pipelines.brevo.limits import CONTACTS
from tajo_pipelines.engine.failures import IN_DOUBT
from tajo_pipelines.engine.items import Delivery, Result
from tajo_pipelines.engine.writer import Answer, Plan, Room, Write, WriterContext
from tajo_pipelines.errors import Rejected
from tajo_pipelines.kinds.orders.batches import Search, how_many_fit
from tajo_pipelines.kinds.orders.buyers import Buyers
from tajo_pipelines.kinds.orders.doubts import HISTORY, LIVE, Doubts
from tajo_pipelines.kinds.orders.mapping import DesiredOrder, is_live
from tajo_pipelines.kinds.orders.receipts import receipt_of
from tajo_pipelines.kinds.orders.rule import OrdersRule
from tajo_pipelines.kinds.orders.unknown_sends import UnknownSends
from tajo_pipelines.shopify.ids import short_id
from tajo_pipelines.state import cursors, order_recipients
from tajo_pipelines.state.order_recipients import Recipient
from tajo_pipelines.state.records import Outcome
from tajo_pipelines.state.runs import Lane
from tajo_pipelines.state.schema import Tx

Orders = Sequence[Delivery[DesiredOrder]]

_IN_DOUBT = Result(Outcome.PENDING, IN_DOUBT, is_put_off=True)
# A buyer who was seen longer ago than this is looked up again before their order is sent.
_BUYER_LIFETIME = timedelta(minutes=5)


class OrdersWriter:
    def __init__(self, rule: OrdersRule, context: WriterContext) -> None:
        self._rule = rule
        self._connection = context.connection
        self._sync = context.connection.sync
        self._lane = context.lane
        self._doubts = Doubts(context.connection, context.scope)
        self._unknown_sends = UnknownSends(context)
        self._buyers = Buyers(context)
        self._search = Search(brevo.BATCH_ORDERS)
        # An order that Brevo refused before would probably sink the others' batch again.
        self._search_of_refused = Search(1)

    def plan(self, todo: Orders, room: Room) -> Plan:
        now = self._sync.clock.now()
        with self._sync.db.read() as tx:
            began_at = cursors.get(tx, self._sync.name, Lane.SCHEDULED).began_at
        live, history, doubted, left_out = [], [], [], {}
        for delivery in todo:
            if delivery.is_in_doubt:
                doubted.append(delivery.record_id)
            elif delivery.item.desired.currency != self._connection.shop.currency:
                # Brevo orders have no currency, so its amount would be counted in the wrong one.
                left_out[delivery.record_id] = Result(Outcome.FILTERED, "other_currency")
            elif not is_live(delivery, began_at, now, self._rule.live_hours):
                history.append(delivery)
            elif self._lane.is_live:
                live.append(delivery)
            else:
                left_out[delivery.record_id] = Result(Outcome.FILTERED, "live_order", is_put_off=True)
        if left_out:
            return Plan(Answer(left_out))
        # Live orders go first: history may have to wait for the hourly allowance.
        if live and (looking := self._unknown_sends.plan(live, history)):
            return looking
        if live:
            group = live[: room.records_at(self._connection.brevo.pacer.recall(brevo.LIVE_ORDERS))]
            return self._plan_buyers(group, len(todo), now, are_live=True) or Plan(
                writes=[self._write([order], LIVE) for order in group]
            )
        if doubted and (looking := self._doubts.plan(doubted)):
            return looking
        # A backfill finishes or fails, so it waits here. Any other run leaves them to the next tick.
        if doubted and self._lane is not Lane.MANUAL:
            return Plan(Answer(dict.fromkeys(doubted, _IN_DOUBT)))
        return (
            self._plan_batch(history, now) if history else Plan(wait_seconds=self._doubts.seconds_to_wait())
        )

    def send(self, write: Write) -> Answer:
        if write.is_preparation:
            return self._buyers.send(write)
        return self._send_live(write.deliveries[0]) if write.action == LIVE else self._send_batch(write)

    def _plan_batch(self, history: Orders, now: datetime) -> Plan:
        # Wait before the keys are reserved, so that they are not in doubt for an hour.
        if wait := self._connection.brevo.pacer.allowance_wait(is_bulk=True):
            return Plan(wait_seconds=wait)
        if looking := self._unknown_sends.plan((), history):
            return looking
        fresh = [delivery for delivery in history if not delivery.was_rejected]
        orders, search = (fresh, self._search) if fresh else (history, self._search_of_refused)
        batch = orders[: how_many_fit(orders[: search.size])]
        return self._plan_buyers(batch, len(history), now) or Plan(
            writes=[self._write(batch, HISTORY, search)]
        )

    def _plan_buyers(
        self, orders: Orders, in_hand: int, now: datetime, *, are_live: bool = False
    ) -> Plan | None:
        """None once every buyer has just been seen in Brevo."""
        # Looking up and creating many buyers takes time. Do not let that time make the first buyer's look-up
        # expire.
        lifetime = _BUYER_LIFETIME + timedelta(
            seconds=4 * len(orders) / self._connection.brevo.pacer.recall(CONTACTS)
        )
        unsure = [
            order for order in orders if order.progress is None or now - order.progress.seen_at > lifetime
        ]
        return self._buyers.plan(unsure, in_hand // 2, are_live=are_live) if unsure else None

    def _write(self, orders: Orders, action: str, search: Search | None = None) -> Write:
        """Reserving the write records whom each order is meant for, in case Brevo makes another contact."""
        account_id, hasher = self._connection.account_id, self._sync.db.hasher
        recipients: list[Recipient] = []

        def claim(tx: Tx) -> bool:
            now = self._connection.brevo_time()
            recipients[:] = [
                Recipient(
                    hasher(normal_address(order.progress.address)),
                    short_id(order.record_id),
                    now,
                    order.item.updated_at.replace(microsecond=0),
                    order.progress.contact_id,
                    now + WATCH_FOR,
                )
                for order in orders
                if order.progress.contact_id
            ]
            order_recipients.add(tx, account_id, recipients)
            return True

        undo = partial(order_recipients.remove, account_id=account_id, recipients=recipients)
        return Write(orders, action, search, claim=claim, undo=undo)

    def _send_live(self, order: Delivery[DesiredOrder]) -> Answer:
        try:
            brevo.send_live(self._connection.brevo, _payload(order))
        except Rejected as refusal:
            return Answer({order.record_id: Result.rejected(refusal)}, is_refused=True)
        return Answer({order.record_id: Result(Outcome.DELIVERED, "live")})

    def _send_batch(self, write: Write) -> Answer:
        batch, search = write.deliveries, write.request
        try:
            brevo.send_history(self._connection.brevo, [_payload(order) for order in batch])
        except Rejected as refusal:
            search.refused(len(batch))
            return Answer(
                {batch[0].record_id: Result.rejected(refusal)} if len(batch) == 1 else {}, is_refused=True
            )
        search.accepted(len(batch))
        return Answer({order.record_id: _accepted(order) for order in batch})


def _payload(order: Delivery[DesiredOrder]) -> dict[str, Any]:
    return order.item.desired.payload | {"identifiers": {"email_id": order.progress.address}}


def _accepted(order: Delivery[DesiredOrder]) -> Result:
    assert order.item.summary
    return Result(Outcome.DELIVERED, "accepted", receipt=receipt_of(order.item.summary))
