"""Writing orders: live ones singly, and all others in batches that fire no automation."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

from tajo_pipelines.brevo import orders as brevo
from tajo_pipelines.brevo.limits import CONTACTS
from tajo_pipelines.engine.items import Delivery, Result
from tajo_pipelines.engine.writer import Answer, Plan, Room, Write, WriterContext
from tajo_pipelines.errors import Rejected
from tajo_pipelines.kinds.orders.batches import Search, how_many_fit
from tajo_pipelines.kinds.orders.buyers import Buyers
from tajo_pipelines.kinds.orders.mapping import DesiredOrder, is_live, receipt
from tajo_pipelines.kinds.orders.rule import OrdersRule
from tajo_pipelines.state import cursors
from tajo_pipelines.state.records import Outcome
from tajo_pipelines.state.runs import Lane

Orders = Sequence[Delivery[DesiredOrder]]

_LIVE, _HISTORY = "send live", "send history"
# A buyer who was seen longer ago than this is looked up again before their order is sent.
_BUYER_LIFETIME = timedelta(minutes=5)


class OrdersWriter:
    def __init__(self, rule: OrdersRule, context: WriterContext) -> None:
        self._rule = rule
        self._connection = context.connection
        self._sync = context.connection.sync
        self._is_scheduled = context.lane is Lane.SCHEDULED
        self._buyers = Buyers(context)
        self._search = Search(brevo.BATCH_ORDERS)
        # An order that Brevo refused before would probably sink the others' batch again.
        self._search_of_refused = Search(1)

    def plan(self, todo: Orders, room: Room) -> Plan:
        now = self._sync.clock.now()
        with self._sync.db.read() as tx:
            began_at = cursors.get(tx, self._sync.name, Lane.SCHEDULED).began_at
        live, history, left_out = [], [], {}
        for delivery in todo:
            if delivery.item.desired.currency != self._connection.shop.currency:
                # Brevo orders have no currency, so its amount would be counted in the wrong one.
                left_out[delivery.record_id] = Result(Outcome.FILTERED, "other_currency")
            elif not is_live(delivery, began_at, now, self._rule.live_hours):
                history.append(delivery)
            elif self._is_scheduled:
                live.append(delivery)
            else:
                left_out[delivery.record_id] = Result(Outcome.FILTERED, "live_order", is_put_off=True)
        if left_out:
            return Plan(Answer(left_out))
        # Live orders go first: history may have to wait for the hourly allowance.
        if live:
            group = live[: room.records_at(self._connection.brevo.pacer.recall(brevo.LIVE_ORDERS))]
            return self._after_buyers(
                group, len(todo), now, lambda: [Write([order], _LIVE) for order in group]
            )
        return self._plan_batch(history, now)

    def send(self, write: Write) -> Answer:
        if write.is_preparation:
            return self._buyers.send(write)
        return self._send_live(write.deliveries[0]) if write.action == _LIVE else self._send_batch(write)

    def _plan_batch(self, history: Orders, now: datetime) -> Plan:
        # Wait before the keys are reserved, so that they are not in doubt for an hour.
        if wait := self._connection.brevo.pacer.allowance_wait(is_bulk=True):
            return Plan(wait_seconds=wait)
        fresh = [delivery for delivery in history if not _was_rejected(delivery)]
        orders, search = (fresh, self._search) if fresh else (history, self._search_of_refused)
        batch = orders[: how_many_fit(orders[: search.size])]
        return self._after_buyers(batch, len(history), now, lambda: [Write(batch, _HISTORY, search)])

    def _after_buyers(
        self, orders: Orders, in_hand: int, now: datetime, writes: Callable[[], list[Write]]
    ) -> Plan:
        """The writes, once every buyer has just been seen in Brevo. Until then, a plan for the buyers."""
        # Looking up and creating many buyers takes time itself, which must not make the first look old.
        lifetime = _BUYER_LIFETIME + timedelta(
            seconds=4 * len(orders) / self._connection.brevo.pacer.recall(CONTACTS)
        )
        unsure = [order for order in orders if order.progress is None or now - order.progress > lifetime]
        return self._buyers.plan(unsure, in_hand // 2) if unsure else Plan(writes=writes())

    def _send_live(self, order: Delivery[DesiredOrder]) -> Answer:
        try:
            brevo.send_live(self._connection.brevo, order.item.desired.payload)
        except Rejected as refusal:
            return Answer({order.record_id: Result.rejected(refusal)}, is_refused=True)
        return Answer({order.record_id: Result(Outcome.DELIVERED, "live")})

    def _send_batch(self, write: Write) -> Answer:
        batch, search = write.deliveries, write.request
        try:
            brevo.send_history(self._connection.brevo, [order.item.desired.payload for order in batch])
        except Rejected as refusal:
            search.refused(len(batch))
            return Answer(
                {batch[0].record_id: Result.rejected(refusal)} if len(batch) == 1 else {}, is_refused=True
            )
        search.accepted(len(batch))
        return Answer({order.record_id: _accepted(order) for order in batch})


def _was_rejected(delivery: Delivery[DesiredOrder]) -> bool:
    return delivery.state is not None and delivery.state.outcome == Outcome.REJECTED


def _accepted(delivery: Delivery[DesiredOrder]) -> Result:
    payload = delivery.item.desired.payload
    return Result(
        Outcome.DELIVERED,
        "accepted",
        receipt=receipt(payload["status"], payload["amount"], delivery.item.updated_at),
    )
