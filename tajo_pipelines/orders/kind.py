"""The orders kind, as the engine sees it."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from tajo_pipelines.brevo import account
from tajo_pipelines.brevo.limits import Bucket
from tajo_pipelines.brevo.orders import BATCH_ORDERS
from tajo_pipelines.contacts.finder import Finder
from tajo_pipelines.contacts.forecast import page_through, record_states
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.items import Forecast, Item
from tajo_pipelines.engine.kind import Column, Kind
from tajo_pipelines.engine.run import Run
from tajo_pipelines.engine.sweep import Sweep
from tajo_pipelines.errors import Stop, TajoError
from tajo_pipelines.orders.buyers import buyer_of, objection
from tajo_pipelines.orders.mapping import WantedOrder, amount_of, is_recent, map_order, status_of
from tajo_pipelines.orders.rule import OrdersRule
from tajo_pipelines.orders.source import ORDERS, Order
from tajo_pipelines.orders.writer import OrdersWriter
from tajo_pipelines.shopify.source import Node


class Orders(Kind[OrdersRule, WantedOrder]):
    name = "orders"
    rule_type = OrdersRule
    source = ORDERS
    source_columns = (
        Column("id", "text", "Shopify's global id"),
        Column("name", "text", "The number that people see, such as #1001"),
        Column("customer_id", "text", "The buyer's global id; empty for a guest"),
        Column("email", "text", "The address on the order"),
        Column("status", "text", "The financial status in lower case, or cancelled"),
        Column("amount", "decimal", "The total in the shop's currency, after refunds"),
        Column("currency", "text", "The shop's currency when the order was placed"),
        Column("lines", "integer", "Number of line items"),
        Column("is_test", "boolean", "A test order"),
        Column("created_at", "datetime", "When it was placed"),
        Column("updated_at", "datetime", "When it last changed"),
    )
    sends_history = False
    has_withdrawals = False
    zero_record_runs = 0
    schedule_offset_minutes = 5
    automation_warning = (
        "A new order can fire Brevo automations, once. Orders placed before the first scheduled run are sent "
        "only by a backfill, as history, and fire none."
    )

    def map(self, rule: OrdersRule, node: Node) -> Item[WantedOrder]:
        return map_order(rule, Order.model_validate(node))

    def row(self, node: Node) -> dict[str, Any]:
        order = Order.model_validate(node)
        return {
            "id": order.id,
            "name": order.name,
            "customer_id": order.customer and order.customer.id,
            "email": order.email,
            "status": status_of(order),
            "amount": amount_of(order),
            "currency": order.currency_code,
            "lines": len(order.line_items.nodes),
            "is_test": order.test,
            "created_at": order.created_at,
            "updated_at": order.updated_at,
        }

    def target_columns(self, rule: OrdersRule) -> Sequence[Column]:
        return (
            Column("id", "text", "Shopify's id, as in the admin's address bar"),
            Column("identifiers.email_id", "text", "The customer's current address"),
            Column("status", "text", "paid, pending, refunded, partially_refunded, cancelled and so on"),
            Column("amount", "float", "The total in the shop's currency, after refunds"),
            Column("products", "list", "Product, variant, quantity and unit price of each line"),
            Column("coupons", "list", "Discount codes"),
            Column("billing", "object", "Billing address and payment method"),
            Column("createdAt", "datetime", "When it was placed"),
            Column("updatedAt", "datetime", "When it last changed"),
        )

    def target_problems(self, rule: OrdersRule, connection: Connection) -> list[TajoError]:
        theirs = account.currency(connection.brevo)
        if theirs is None:
            fix = "Activate it with `tajo doctor --fix`; it is usable about five minutes later."
            return [Stop("ecommerce_inactive", "Ecommerce is not activated in this Brevo account.", fix)]
        if theirs != (ours := connection.shop.currency):
            cause = f"The shop sells in {ours}, but Brevo would show every amount as {theirs}."
            return [
                Stop("currency_mismatch", cause, f"Set the currency to {ours} in Brevo's ecommerce settings.")
            ]
        return []

    def writer(self, rule: OrdersRule, run: Run) -> OrdersWriter:
        return OrdersWriter(rule, run)

    def seconds_to_write(
        self, rule: OrdersRule, connection: Connection, item: Item[WantedOrder], *, in_bulk: bool
    ) -> float:
        pacer = connection.brevo.pacer
        if is_recent(item.wanted.created_at, connection.sync.clock.now(), rule.live_hours):
            return 1 / pacer.recall(Bucket.ORDERS)
        return 3_600 / pacer.recall(Bucket.ALLOWANCE) / BATCH_ORDERS

    def forecast(
        self, rule: OrdersRule, connection: Connection, items: Sequence[Item[WantedOrder]], read_at: datetime
    ) -> list[Forecast]:
        known = record_states(connection, [item.record_id for item in items])
        wanted = [item for item in items if not item.filtered]
        finder = Finder(connection, lambda addresses: page_through(connection, addresses))
        views = iter(finder.look([buyer_of(item.wanted) for item in wanted]).views)
        forecasts = []
        for item in items:
            view = None if item.filtered else next(views)
            reason = item.filtered or (view and objection(item.wanted, view))
            if not reason and item.wanted.currency != connection.shop.currency:
                reason = "other_currency"
            state = known.get(item.record_id)
            if reason:
                forecasts.append(Forecast("filtered", reason))
            elif state and state.confirmed_hash == item.payload_hash:
                forecasts.append(Forecast("unchanged", state.reason))
            else:
                is_known = view and view.here and view.here.seen
                forecasts.append(Forecast("send", None if is_known else "new_buyer", item.wanted.payload))
        return forecasts

    def sweep(self, rule: OrdersRule, sweep: Sweep) -> None:
        from tajo_pipelines.orders.sweep import OrdersSweep  # only a sweep needs pandas

        OrdersSweep(rule, sweep).carry_out()
