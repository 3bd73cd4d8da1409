"""What is read of an order only if its sync sends events: payments, fulfilments, refunds and item details."""

from datetime import datetime

from tajo_pipelines.kinds.events.lines import LINE_FIELDS, PRICE_FIELDS, Price, ShownLine
from tajo_pipelines.shopify.models import PageInfo, Reference
from tajo_pipelines.shopify.source import Model

# About as many items as fit in an event.
_SOME_LINES = "(first: 100) { nodes { quantity lineItem { id } } pageInfo { hasNextPage } }"
ORDER_FIELDS = f"""
  cancelReason total: totalPriceSet {{ {PRICE_FIELDS} }}
  transactions {{ kind status processedAt }}
  fulfillments {{
    id createdAt status deliveredAt trackingInfo {{ company number url }}
    lines: fulfillmentLineItems{_SOME_LINES}
  }}
  refunds {{ id createdAt totalRefundedSet {{ {PRICE_FIELDS} }} lines: refundLineItems{_SOME_LINES} }}
"""
LINE = f"{LINE_FIELDS} price: discountedUnitPriceAfterAllDiscountsSet {{ {PRICE_FIELDS} }}"


class EventLine(ShownLine):
    id: str
    price: Price


class _Lines(Model):
    nodes: list[EventLine]


class _Share(Model):
    quantity: int | None
    line_item: Reference


class Shares(Model):
    """So many of each of the order's lines."""

    nodes: list[_Share]
    page_info: PageInfo


class _Transaction(Model):
    kind: str
    status: str
    processed_at: datetime | None


class Tracking(Model):
    company: str | None = None
    number: str | None = None
    url: str | None = None


class Fulfillment(Model):
    id: str
    created_at: datetime
    status: str
    delivered_at: datetime | None
    tracking_info: list[Tracking]
    lines: Shares


class Refund(Model):
    id: str
    created_at: datetime | None
    total_refunded_set: Price
    lines: Shares


class LifeCycle(Model):
    cancel_reason: str | None
    total: Price
    transactions: list[_Transaction]
    fulfillments: list[Fulfillment]
    refunds: list[Refund]
    line_items: _Lines
