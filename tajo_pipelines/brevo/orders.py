"""Brevo's order endpoints."""

from datetime import datetime
from typing import Any

from tajo_pipelines.brevo.client import BrevoClient, date_filter
from tajo_pipelines.brevo.limits import Bucket
from tajo_pipelines.brevo.models import OrderPage, StoredOrder

# Brevo does not say where the batch endpoint counts, so it is paced under the scarce hourly allowance.
LIVE_ORDERS = Bucket("orders", 5)
BATCH_ORDERS = 1_000
BATCH_BYTES = 4_500_000
PAGE_SIZE = 100


def send_live(client: BrevoClient, order: dict[str, Any]) -> None:
    """May fire automations."""
    client.call("POST", "/orders/status", order, bucket=LIVE_ORDERS)


def send_history(client: BrevoClient, orders: list[dict[str, Any]]) -> None:
    """Fires none. Brevo only accepts the batch; it stores the orders later."""
    client.call("POST", "/orders/status/batch", {"orders": orders, "historical": True}, is_bulk=True)


def page(client: BrevoClient, modified_since: datetime, offset: int) -> list[StoredOrder]:
    since = date_filter(modified_since)
    # Orders created in one second may otherwise change places between two pages.
    stable = {"sort": "asc", "secondarySortByModifiedAt": True}
    params = {"limit": PAGE_SIZE, "offset": offset, "modifiedSince": since, **stable}
    return OrderPage.parse(client.call("GET", "/orders", params=params, is_bulk=True)).orders
