"""Writing orders: live ones singly, all others in batches that fire no automation."""

from collections.abc import Sequence

from tajo_pipelines.brevo import orders as brevo
from tajo_pipelines.engine.items import Delivery, Result
from tajo_pipelines.engine.parallel import in_parallel
from tajo_pipelines.engine.run import Run
from tajo_pipelines.errors import Rejected
from tajo_pipelines.orders.batches import Search, how_many_fit
from tajo_pipelines.orders.buyers import Buyers
from tajo_pipelines.orders.mapping import WantedOrder, is_live, receipt
from tajo_pipelines.orders.rule import OrdersRule
from tajo_pipelines.state import cursors
from tajo_pipelines.state.records import Outcome
from tajo_pipelines.state.runs import Lane
from tajo_pipelines.state.schema import slices

Orders = Sequence[Delivery[WantedOrder]]

# Buyers are looked at just before their orders are sent.
_LIVE_GROUP = 500


class OrdersWriter:
    def __init__(self, rule: OrdersRule, run: Run) -> None:
        self._rule = rule
        self._run = run
        self._buyers = Buyers(run)

    def write_together(self, deliveries: Orders) -> None:
        """Settles all of them: which route an order takes is not the engine's choice."""
        run, now = self._run, self._run.now()
        with run.sync.db.read() as tx:
            began_at = cursors.get(tx, run.sync.name, Lane.SCHEDULED).began_at
        live, history, left_out = [], [], []
        for delivery in deliveries:
            if delivery.item.wanted.currency != run.connection.shop.currency:
                # Brevo orders have no currency, so its amount would be counted in the wrong one.
                left_out.append((delivery, Result(Outcome.FILTERED, "other_currency")))
            elif not is_live(delivery, began_at, now, self._rule.live_hours):
                history.append(delivery)
            elif run.lane is Lane.SCHEDULED:
                live.append(delivery)
            else:
                left_out.append((delivery, Result(Outcome.FILTERED, "live_order", is_put_off=True)))
        run.journal.settle(left_out)
        if live or history:
            run.require_target()
        # Live orders go first: history may have to wait for the hourly allowance.
        for group in slices(live, _LIVE_GROUP):
            threads = run.sync.account.requests_in_flight
            in_parallel(self._send_live, self._buyers.provide_for(group), threads, run.stopping)
            run.journal.stop_if_broken()
        # An order that Brevo refused before would probably sink the others' batch again.
        self._send_history([d for d in history if not _was_rejected(d)], Search(brevo.BATCH_ORDERS))
        self._send_history([d for d in history if _was_rejected(d)], Search(1))

    def write_each(self, deliveries: Orders) -> None:
        self.write_together(deliveries)

    def _send_live(self, delivery: Delivery[WantedOrder]) -> None:
        run = self._run
        run.budget.check()
        try:
            with run.journal.calling([delivery], "send live"):
                brevo.send_live(run.connection.brevo, delivery.item.wanted.payload)
        except Rejected as refusal:
            run.journal.reject(delivery, refusal)
        else:
            run.journal.settle([(delivery, Result(Outcome.DELIVERED, "live"))])

    def _send_history(self, orders: Orders, search: Search) -> None:
        run = self._run
        provided_for = 0  # leading orders whose buyers have just been seen in Brevo
        while orders:
            run.checkpoint()
            # Wait before the keys are reserved, so that they are not in doubt for an hour.
            if wait := run.connection.brevo.pacer.allowance_wait(is_bulk=True):
                run.wait(wait)
                provided_for = 0
            affordable = max(1, provided_for, run.budget.writes_left)
            count = how_many_fit(orders[: int(min(search.size, affordable))])
            if count > provided_for:
                ready = self._buyers.provide_for(orders[provided_for:count])
                orders = [*orders[:provided_for], *ready, *orders[count:]]
                provided_for += len(ready)
            elif self._send_batch(orders[:count], search):
                orders, provided_for = orders[count:], provided_for - count

    def _send_batch(self, batch: Orders, search: Search) -> bool:
        """Whether that settled it."""
        run = self._run
        try:
            with run.journal.calling(batch, "send history"):
                brevo.send_history(run.connection.brevo, [delivery.item.wanted.payload for delivery in batch])
        except Rejected as refusal:
            search.refused(len(batch))
            if len(batch) > 1:
                return False
            run.journal.reject(batch[0], refusal)
            run.journal.stop_if_broken()
        else:
            search.accepted(len(batch))
            run.journal.settle([(delivery, _accepted(delivery)) for delivery in batch])
        return True


def _was_rejected(delivery: Delivery[WantedOrder]) -> bool:
    return delivery.state is not None and delivery.state.outcome == Outcome.REJECTED


def _accepted(delivery: Delivery[WantedOrder]) -> Result:
    payload = delivery.item.wanted.payload
    return Result(
        Outcome.DELIVERED,
        "accepted",
        receipt=receipt(payload["status"], payload["amount"], delivery.item.updated_at),
    )
