"""Brevo's products and categories. A write replaces the row with that id, and no row can be deleted."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field

from tajo_pipelines.brevo.client import BrevoClient
from tajo_pipelines.brevo.limits import bucket_of
from tajo_pipelines.brevo.models import Model

# The batch endpoint is barely faster, and would spend the hourly allowance.
PRODUCTS = bucket_of("POST", "/products")
BATCH_CATEGORIES = 100
IDS_PER_CALL = 100

Table = Literal["products", "categories"]
PAGE_SIZE: dict[Table, int] = {"products": 1_000, "categories": 100}


class StoredRow(Model):
    """A product or a category. Brevo may give ids as numbers, and prices as text."""

    id: str
    name: str = ""
    url: str | None = None
    image_url: str | None = None
    sku: str | None = None
    brand: str | None = None
    price: float | None = None
    alternative_price: float | None = None
    stock: float | None = None
    parent_id: str | None = None
    categories: list[str] | None = None
    is_deleted: bool = False


class _Page(Model):
    products: list[StoredRow] = Field(default_factory=list)
    categories: list[StoredRow] = Field(default_factory=list)


def send_product(client: BrevoClient, row: dict[str, Any]) -> None:
    client.call("POST", "/products", row | {"updateEnabled": True})


def send_categories(client: BrevoClient, rows: Sequence[dict[str, Any]], *, is_bulk: bool = True) -> None:
    """The reply has no result for each row, so only a sweep can show that each was stored."""
    body = {"categories": rows, "updateEnabled": True}
    client.call("POST", "/categories/batch", body, is_bulk=is_bulk, may_wait=False)


def page(client: BrevoClient, table: Table, offset: int) -> dict[str, dict[str, Any]]:
    """By id, in the form in which rows are sent. Oldest first, so that new rows do not shift the offsets."""
    return _read(client, table, {"limit": PAGE_SIZE[table], "offset": offset, "sort": "asc"}, is_bulk=True)


def get_many(
    client: BrevoClient, table: Table, ids: Sequence[str], *, is_bulk: bool = False, may_wait: bool = True
) -> dict[str, dict[str, Any]]:
    return _read(client, table, {"limit": IDS_PER_CALL, "ids": list(ids)}, is_bulk=is_bulk, may_wait=may_wait)


def _read(
    client: BrevoClient, table: Table, params: dict[str, Any], **how: bool
) -> dict[str, dict[str, Any]]:
    listed = _Page.parse(client.call("GET", f"/{table}", params=params, **how))
    rows: list[StoredRow] = getattr(listed, table)
    return {
        row.id: {
            name: value for name, value in row.model_dump(by_alias=True).items() if value not in (None, "")
        }
        for row in rows
    }
