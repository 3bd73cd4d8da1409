"""Writing orders: live ones singly, all others in batches that fire no automation."""

from collections.abc import Iterator, Sequence

from pydantic_core import to_json

from tajo_pipelines.brevo import orders as brevo
from tajo_pipelines.engine.items import Delivery, Result
from tajo_pipelines.engine.parallel import in_parallel
from tajo_pipelines.engine.run import Run
from tajo_pipelines.errors import Rejected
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
            order = delivery.item.wanted
            if order.currency != run.connection.shop.currency:
                # Brevo orders have no currency, so its amount would be counted in the wrong one.
                left_out.append((delivery, Result(Outcome.FILTERED, "other_currency")))
            elif not is_live(order.created_at, began_at, now, self._rule.live_hours):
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
        for batch in self._batches(history):
            run.checkpoint()
            self._await_allowance()
            self._send_history(self._buyers.provide_for(batch))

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

    def _send_history(self, batch: Orders) -> None:
        run = self._run
        if not batch:
            return
        self._await_allowance()
        try:
            with run.journal.calling(batch, "send history"):
                brevo.send_history(run.connection.brevo, [delivery.item.wanted.payload for delivery in batch])
        except Rejected as refusal:
            if len(batch) == 1:
                run.journal.reject(batch[0], refusal)
                run.journal.stop_if_broken()
                return
            # One bad order sinks its batch, and Brevo does not say which.
            self._send_history(batch[: len(batch) // 2])
            self._send_history(batch[len(batch) // 2 :])
        else:
            run.journal.settle([(delivery, _accepted(delivery)) for delivery in batch])

    def _await_allowance(self) -> None:
        """Wait before the keys are reserved, so that they are not in doubt for an hour."""
        self._run.wait(self._run.connection.brevo.pacer.allowance_wait(is_bulk=True))

    def _batches(self, deliveries: Orders) -> Iterator[Orders]:
        batch: list[Delivery[WantedOrder]] = []
        size = 0
        for delivery in deliveries:
            length = len(to_json(delivery.item.wanted.payload)) + 1
            is_full = len(batch) >= min(brevo.BATCH_ORDERS, self._run.budget.writes_left)
            if batch and (is_full or size + length > brevo.BATCH_BYTES):
                yield batch
                batch, size = [], 0
            batch.append(delivery)
            size += length
        if batch:
            yield batch


def _accepted(delivery: Delivery[WantedOrder]) -> Result:
    payload = delivery.item.wanted.payload
    return Result(
        Outcome.DELIVERED,
        "accepted",
        receipt=receipt(payload["status"], payload["amount"], delivery.item.updated_at),
    )
