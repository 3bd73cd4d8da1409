"""How one version of an order is recognised among the entries that Brevo lists. Pure."""

from collections.abc import Iterable
from datetime import datetime

from tajo_pipelines.brevo.models import StoredOrder
from tajo_pipelines.clock import stamp
from tajo_pipelines.engine.items import fingerprint
from tajo_pipelines.shopify.ids import full_id


def summary_of(status: str, amount: float, updated_at: datetime, sold_at: datetime) -> str:
    """Describe one version of an order. Its time comes first, so that summaries and receipts sort by time."""
    return f"{stamp(updated_at)} {fingerprint(status, f'{amount:.2f}')} {stamp(sold_at)}"


def summary_of_entry(entry: StoredOrder) -> str:
    return summary_of(entry.status, entry.amount, entry.updated_at, entry.created_at or entry.updated_at)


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
