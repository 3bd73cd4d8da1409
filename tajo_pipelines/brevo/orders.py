"""Brevo's order endpoints. Every write appends an entry, and none can be deleted."""

from datetime import datetime
from typing import Any, Literal

from tajo_pipelines.brevo.client import BrevoClient, date_filter
from tajo_pipelines.brevo.limits import bucket_of
from tajo_pipelines.brevo.models import OrderPage, StoredOrder

LIVE_ORDERS = bucket_of("POST", "/orders/status")
BATCH_ORDERS = 1_000
BATCH_BYTES = 4_500_000
PAGE_SIZE = 100


def send_live(client: BrevoClient, order: dict[str, Any]) -> None:
    """Send one order. It may fire automations."""
    client.call("POST", "/orders/status", order)


def send_history(client: BrevoClient, orders: list[dict[str, Any]], *, is_bulk: bool = True) -> None:
    """Send orders that fire no automation. Brevo accepts the batch at once, and stores it later."""
    body = {"orders": orders, "historical": True}
    client.call("POST", "/orders/status/batch", body, is_bulk=is_bulk, may_wait=False)


def page(client: BrevoClient, modified_since: datetime, offset: int) -> list[StoredOrder]:
    """Entries, oldest first. One order can have several."""
    body = client.call("GET", "/orders", params=_listing(modified_since, offset, "asc"), is_bulk=True)
    return OrderPage.parse(body).orders


def page_if_free(
    client: BrevoClient,
    modified_since: datetime,
    offset: int,
    sort: Literal["asc", "desc"],
    *,
    is_bulk: bool = True,
) -> list[StoredOrder] | None:
    """A page of entries, or None while the hourly allowance is used up."""
    body = client.get_if_free("/orders", params=_listing(modified_since, offset, sort), is_bulk=is_bulk)
    return None if body is None else OrderPage.parse(body).orders


def _listing(modified_since: datetime, offset: int, sort: str) -> dict[str, Any]:
    # Orders created in one second may otherwise change places between two pages.
    stable = {"sort": sort, "secondarySortByModifiedAt": True}
    return {"limit": PAGE_SIZE, "offset": offset, "modifiedSince": date_filter(modified_since), **stable}
