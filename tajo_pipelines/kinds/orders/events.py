"""The events in an order's life, each as a record of its own. Pure."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from tajo_pipelines.audience.desired import DesiredContact
from tajo_pipelines.engine.items import Item
from tajo_pipelines.kinds.conditions import is_excluded
from tajo_pipelines.kinds.events.event import KEPT_FOR, Event, buyer_filter, item_of
from tajo_pipelines.kinds.events.lines import shown
from tajo_pipelines.kinds.orders.life_cycle import Fulfillment, LifeCycle, Shares, Tracking
from tajo_pipelines.kinds.orders.mapping import buyer_values, kept_quantities, sold_at, status_of
from tajo_pipelines.kinds.orders.rule import EventName, OrdersRule
from tajo_pipelines.kinds.orders.source import Order
from tajo_pipelines.shopify.ids import part_id, short_id

_NOT_DELIVERED = "not_delivered"
# Until a parcel is so many days old, it is looked at every so many hours. Most arrive in the first week.
_LOOKS = ((7, 1), (14, 4), (30, 12))
_PAID_STATUSES = ("PAID", "PARTIALLY_REFUNDED", "REFUNDED")


@dataclass(frozen=True, slots=True)
class _Moment:
    name: EventName
    about: str
    at: datetime
    details: dict[str, Any]
    filtered: str | None = None


def events_of(rule: OrdersRule, order: Order, life: LifeCycle, buyer: DesiredContact) -> list[Item[Event]]:
    """Every event of the order that the rule asks for, however long ago it happened."""
    for_all = (
        ("test_order" if order.test else None)
        or ("imported" if sold_at(order) < order.created_at else None)
        or buyer_filter(buyer, is_excluded=is_excluded(rule.exclude, buyer_values(rule, order)))
    )
    of_order = {
        "order_id": short_id(order.id),
        "order_name": order.name,
        "total": life.total.amount,
        "currency": life.total.currency,
    }
    items = []
    for moment in _moments(rule, order, life):
        if moment.name in rule.events:
            name, about = f"order_{moment.name}", short_id(moment.about)
            expires_at = moment.at + timedelta(hours=rule.live_hours)
            event = Event(name, about, moment.at, expires_at, buyer, of_order | moment.details)
            record_id = part_id(order.id, name if moment.about == order.id else event.key)
            items.append(item_of(record_id, moment.at, event, for_all or moment.filtered))
    return items


def since_start(
    rule: OrdersRule, items: Iterable[Item[Event]], starts: Mapping[str, datetime], now: datetime
) -> Iterator[Item[Event]]:
    """The events that happened after they were switched on, and the deliveries that are still to come.

    A delivery may not move the order's `updatedAt`, so those orders are read again by id.
    """
    remembered_since = forget_before(rule, now)
    for item in (item for item in items if item.desired.happened_at >= remembered_since):
        event = item.desired
        if item.filtered == _NOT_DELIVERED:
            yield replace(item, look_again_at=_next_look(rule, event.happened_at, now))
        elif event.happened_at >= starts.get(event.name, now):
            yield item


def forget_before(rule: OrdersRule, now: datetime) -> datetime:
    """State keeps nothing of the events that happened before this."""
    return now - timedelta(hours=rule.live_hours) - KEPT_FOR


def _next_look(rule: OrdersRule, shipped_at: datetime, now: datetime) -> datetime | None:
    """When to ask about a parcel again. It is soon enough for a delivery to be sent within `live_hours`."""
    hours = next((hours for days, hours in _LOOKS if now < shipped_at + timedelta(days=days)), None)
    return now + timedelta(hours=min(hours, max(1, rule.live_hours / 2))) if hours else None


def _moments(rule: OrdersRule, order: Order, life: LifeCycle) -> Iterator[_Moment]:
    lines = {line.id: line for line in life.line_items.nodes}
    items = [
        shown(lines[id_], count, lines[id_].price, rule.product_url)
        for id_, count in kept_quantities(order).items()
    ]
    ended = "order_ended" if status_of(order) in ("cancelled", "refunded") else None
    if order.display_financial_status in _PAID_STATUSES:
        yield _Moment("paid", order.id, _paid_at(order, life), {"items": items}, ended)
    for parcel in (each for each in life.fulfillments if each.status == "SUCCESS"):
        details = _tracking(parcel) | _some_items(rule, life, parcel.lines)
        yield _Moment("fulfilled", parcel.id, parcel.created_at, details, ended)
        at = max(parcel.created_at, parcel.delivered_at or parcel.created_at)
        yield _Moment(
            "delivered", parcel.id, at, details, ended or (None if parcel.delivered_at else _NOT_DELIVERED)
        )
    for refund in life.refunds:
        amount = refund.total_refunded_set.amount
        details = {"refunded": amount} | _some_items(rule, life, refund.lines)
        at = refund.created_at or order.created_at
        yield _Moment("refunded", refund.id, at, details, None if amount else "nothing_refunded")
    if order.cancelled_at:
        details = {"reason": (life.cancel_reason or "").lower(), "items": items}
        yield _Moment("cancelled", order.id, order.cancelled_at, details)


def _paid_at(order: Order, life: LifeCycle) -> datetime:
    """When the last payment arrived. A free order has none."""
    payments = (t for t in life.transactions if t.kind in ("SALE", "CAPTURE") and t.status == "SUCCESS")
    return max([order.created_at, *(payment.processed_at for payment in payments if payment.processed_at)])


def _tracking(parcel: Fulfillment) -> dict[str, Any]:
    tracking = next(iter(parcel.tracking_info), Tracking())
    return {
        "tracking_company": tracking.company or "",
        "tracking_number": tracking.number or "",
        "tracking_url": tracking.url or "",
    }


def _some_items(rule: OrdersRule, life: LifeCycle, shares: Shares) -> dict[str, Any]:
    lines = {line.id: line for line in life.line_items.nodes}
    items = [
        shown(line, share.quantity or 0, line.price, rule.product_url)
        for share in shares.nodes
        if (line := lines.get(share.line_item.id))
    ]
    return {"items": items, "has_more_items": shares.page_info.has_next_page}
