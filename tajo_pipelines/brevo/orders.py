"""Brevo's order endpoints."""

from datetime import datetime
from typing import Any

from tajo_pipelines.brevo.client import BrevoClient
from tajo_pipelines.brevo.models import OrderPage, StoredOrder
from tajo_pipelines.clock import stamp

BATCH_ORDERS = 1_000
BATCH_BYTES = 4_500_000
PAGE_SIZE = 100


def send_live(client: BrevoClient, order: dict[str, Any]) -> None:
    """May fire automations."""
    client.call("POST", "/orders/status", order)


def send_history(client: BrevoClient, orders: list[dict[str, Any]]) -> None:
    """Fires none. Brevo only accepts the batch; it stores the orders later."""
    client.call("POST", "/orders/status/batch", {"orders": orders, "historical": True}, is_bulk=True)


def page(client: BrevoClient, modified_since: datetime, offset: int) -> list[StoredOrder]:
    since = stamp(modified_since).replace("Z", ".000Z")
    # Orders created in one second may otherwise change places between two pages.
    stable = {"sort": "asc", "secondarySortByModifiedAt": True}
    params = {"limit": PAGE_SIZE, "offset": offset, "modifiedSince": since, **stable}
    return OrderPage.parse(client.call("GET", "/orders", params=params, is_bulk=True)).orders
