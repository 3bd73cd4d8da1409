"""An order as what Brevo should hold. Pure."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from tajo_pipelines.audience.consent import Consent
from tajo_pipelines.audience.customers import email_consent
from tajo_pipelines.audience.desired import usable_address
from tajo_pipelines.brevo.client import number
from tajo_pipelines.clock import stamp
from tajo_pipelines.engine.items import Delivery, Item, fingerprint, payload_hash
from tajo_pipelines.kinds.orders.rule import OrdersRule
from tajo_pipelines.kinds.orders.source import Line, Order
from tajo_pipelines.shopify.ids import short_id


@dataclass(frozen=True, slots=True)
class DesiredOrder:
    created_at: datetime
    currency: str
    customer_id: str | None
    email: str = field(repr=False)
    payload: dict[str, Any] = field(repr=False)


def is_recent(created_at: datetime, now: datetime, live_hours: float) -> bool:
    return now - created_at < timedelta(hours=live_hours)


def is_live(
    order: Delivery[DesiredOrder], lane_began_at: datetime | None, now: datetime, live_hours: float
) -> bool:
    """Only a live order may fire automations, and only the schedule sends it.

    Once Brevo has it, it is live no more: a refund must not thank the buyer a second time.
    """
    created_at, was_sent = order.item.desired.created_at, order.state and order.state.written_at
    is_new = lane_began_at is not None and created_at >= lane_began_at and not was_sent
    return is_new and is_recent(created_at, now, live_hours)


def receipt(status: str, amount: float, updated_at: datetime) -> str:
    """What reading an order back from Brevo must show. Its time leads, so that receipts sort by it."""
    return f"{stamp(updated_at)} {fingerprint(status, f'{amount:.2f}')}"


def status_of(order: Order) -> str:
    # Neither of Shopify's status enums has a value for a cancelled order.
    return "cancelled" if order.cancelled_at else (order.display_financial_status or "pending").lower()


def amount_of(order: Order) -> Decimal:
    """After edits and refunds. A refund that names no line may leave Shopify's current total alone."""
    kept = order.total_price_set.shop_money.amount - order.total_refunded_set.shop_money.amount
    return max(Decimal(0), min(order.current_total_price_set.shop_money.amount, kept))


def map_order(rule: OrdersRule, order: Order) -> Item[DesiredOrder]:
    current = order.customer.default_email_address if order.customer else None
    email = usable_address((current.email_address if current else order.email) or "")
    filtered = None
    if order.test:
        filtered = "test_order"
    elif not email:
        filtered = "no_email"
    elif rule.buyers != "all":
        consent = email_consent(current, require_double_opt_in=rule.require_double_opt_in)
        filtered = None if consent is Consent.GIVEN else "no_consent"
    payload = {} if filtered else _payload(order, email)
    # Shopify moves `updatedAt` for notes and tags too, which are no reason to write.
    hashed = payload_hash(filtered, order.currency_code, payload)
    payload["updatedAt"] = stamp(order.updated_at)
    customer_id = order.customer.id if order.customer else None
    desired = DesiredOrder(order.created_at, order.currency_code, customer_id, email, payload)
    return Item(order.id, order.updated_at, desired, hashed, filtered)


def _payload(order: Order, email: str) -> dict[str, Any]:
    lines = order.line_items.nodes
    # Brevo may refuse an order with no products, so one that was returned in full keeps its lines.
    kept = [(line, line.current_quantity) for line in lines if line.current_quantity]
    payload = {
        "id": short_id(order.id),
        "createdAt": stamp(order.created_at),
        "status": status_of(order),
        "amount": number(amount_of(order)),
        "identifiers": {"email_id": email},
        "products": [_product(*line) for line in kept or [(line, line.quantity) for line in lines]],
        "coupons": order.discount_codes,
        "billing": _billing(order),
        "metaInfo": {"order_name": order.name, "currency": order.currency_code},
    }
    return {key: value for key, value in payload.items() if value or key not in ("coupons", "billing")}


def _product(line: Line, quantity: int) -> dict[str, Any]:
    # A custom item, or a deleted product, has no id.
    product_id = short_id(line.product.id) if line.product else line.sku or f"line-{short_id(line.id)}"
    price = number(line.discounted_unit_price_after_all_discounts_set.shop_money.amount)
    variant = {"variantId": short_id(line.variant.id)} if line.variant else {}
    return {"productId": product_id, **variant, "quantity": quantity, "price": price}


def _billing(order: Order) -> dict[str, str]:
    # No phone: Brevo may take it as an identifier, and nobody consented to that.
    billing: dict[str, str | None] = {"paymentMethod": ", ".join(order.payment_gateway_names)}
    if address := order.billing_address:
        billing |= {
            "address": ", ".join(filter(None, (address.address1, address.address2))),
            "city": address.city,
            "region": address.province_code,
            "postCode": address.zip,
            "countryCode": address.country_code_v2,
        }
    return {key: value for key, value in billing.items() if value}
