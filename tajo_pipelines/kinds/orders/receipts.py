"""How one version of an order is recognised among the entries that Brevo lists. Pure."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from tajo_pipelines.brevo.models import StoredOrder
from tajo_pipelines.clock import stamp
from tajo_pipelines.engine.items import fingerprint
from tajo_pipelines.shopify.ids import full_id

_BILLING = ("address", "city", "region", "postCode", "countryCode", "paymentMethod")


def summary_of(status: str, amount: float, updated_at: datetime, sold_at: datetime) -> str:
    """Describe one version of an order. Its time comes first, so that summaries and receipts sort by time."""
    return f"{stamp(updated_at)} {fingerprint(status, f'{amount:.2f}')} {stamp(sold_at)}"


def summary_of_entry(entry: StoredOrder) -> str:
    return summary_of(entry.status, entry.amount, entry.updated_at, entry.created_at or entry.updated_at)


def contents_of(order: Mapping[str, Any]) -> str:
    """A hash of what an order says, apart from its buyer and its times.

    It is the same for a payload and for its entry, in which Brevo may turn digits into numbers.
    """
    billing = order.get("billing") or {}
    return fingerprint(
        order["status"],
        f"{order['amount']:.2f}",
        [
            (
                str(line["productId"]),
                str(line.get("variantId") or ""),
                float(line["quantity"]),
                float(line["price"]),
            )
            for line in order["products"]
        ],
        sorted(str(code).lower() for code in order.get("coupons") or ()),
        [str(billing.get(name) or "").lstrip("0") for name in _BILLING],
    )


def contents_of_entry(entry: StoredOrder) -> str | None:
    """None if Brevo lists the entry in a shape that we do not know."""
    try:
        return contents_of(dict(entry))
    except (AttributeError, KeyError, TypeError, ValueError):
        return None


def receipt_of(summary: str) -> str:
    """What an entry must show. It leaves out the date of sale, where Brevo might put its own time."""
    return summary.rpartition(" ")[0]


def version_in(receipt: str) -> datetime:
    return datetime.fromisoformat(receipt.split()[0])


def newest_entries(entries: Iterable[StoredOrder]) -> dict[str, StoredOrder]:
    """By Shopify id. Of two with the same `updatedAt`, the one that is listed later wins."""
    return {full_id("Order", entry.id): entry for entry in sorted(entries, key=lambda e: e.updated_at)}


def is_stored(receipt: str, newest: StoredOrder) -> bool:
    """True if Brevo has stored the version that the receipt is for.

    A later version counts too: sending ours again could not replace it.
    """
    return receipt == receipt_of(summary_of_entry(newest)) or newest.updated_at > version_in(receipt)
