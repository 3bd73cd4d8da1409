"""A Shopify abandoned checkout: what we ask for, and what comes back.

The recovery link lets anyone into the checkout. So a scan leaves it out, and only the last check reads it.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from pydantic import Field

from tajo_pipelines.kinds.checkouts.rule import CheckoutsRule
from tajo_pipelines.kinds.conditions import buyer_fields
from tajo_pipelines.kinds.events.lines import LINE_FIELDS, PRICE_FIELDS, Price, ShownLine
from tajo_pipelines.shopify import search
from tajo_pipelines.shopify.customers import ShopifyCustomer
from tajo_pipelines.shopify.models import EMAIL_FIELDS, Buyer, PageInfo
from tajo_pipelines.shopify.product_links import restore_line_links
from tajo_pipelines.shopify.source import Model, Node, Reader, Source

RECOVERY_WINDOW = timedelta(days=7)
"""How long after its last change an order still counts as a checkout's recovery."""

_CHECKOUT = f"""
  id createdAt updatedAt completedAt totalPriceSet {{ {PRICE_FIELDS} }}
  customer {{ id createdAt {EMAIL_FIELDS} lastOrder {{ createdAt }} }}
"""
_CONTENTS = f"""
  abandonedCheckoutUrl
  lineItems(first: 100) {{
    nodes {{ {LINE_FIELDS} discountedUnitPriceSet {{ {PRICE_FIELDS} }} }} pageInfo {{ hasNextPage }}
  }}
"""


def checkout_source(rule: CheckoutsRule) -> Source:
    return Source(
        name="checkouts",
        other_root="abandonedCheckouts",
        type_name="AbandonedCheckout",
        sort="CREATED_AT",
        fields=_CHECKOUT + buyer_fields(rule.exclude),
        scopes=("read_orders", "read_customers", "read_products"),
        find_otherwise=_among_recent,
    )


def read_in_full(reader: Reader, checkout_id: str, created_at: datetime) -> Node | None:
    """Read the checkout with its items and link.

    It searches by time, because a read by id may find nothing.
    """
    source = replace(reader.source, fields=reader.source.fields + _CONTENTS, label="CheckoutContents")
    same_second = search.created_between(created_at, created_at + timedelta(seconds=1))
    listed = Reader(reader.client, source, page_size=5).each(same_second)
    if checkout := next((node for node in listed if node["id"] == checkout_id), None):
        restore_line_links(reader.client, checkout)
    return checkout


def _among_recent(reader: Reader, ids: Sequence[str], now: datetime) -> list[Node]:
    recent = search.updated_between(now - RECOVERY_WINDOW - timedelta(days=1), None)
    return [node for node in reader.each(recent) if node["id"] in ids]


class _LastOrder(Model):
    created_at: datetime


class _Customer(Buyer):
    last_order: _LastOrder | None


class Checkout(Model):
    id: str
    created_at: datetime
    updated_at: datetime
    completed_at: datetime | None
    total_price_set: Price
    customer: _Customer | None
    buyer: ShopifyCustomer | None = None
    """The same customer, in full. Only a rule with conditions asks for it."""


class _Line(ShownLine):
    discounted_unit_price_set: Price


class _Lines(Model):
    nodes: list[_Line]
    page_info: PageInfo


class Contents(Model):
    abandoned_checkout_url: str = Field(repr=False)
    line_items: _Lines
