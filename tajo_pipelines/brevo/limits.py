"""Brevo's rate limits, and what a reply's headers say of them. Pure."""

import math
from dataclasses import dataclass
from enum import StrEnum

import httpx


class Bucket(StrEnum):
    CONTACTS = "contacts"
    ORDERS = "orders"
    ALLOWANCE = "allowance"

    @classmethod
    def of(cls, path: str) -> "Bucket":
        if path.startswith("/contacts"):
            return cls.CONTACTS
        # Brevo does not say where the batch endpoint counts, so assume the scarce bucket.
        return cls.ORDERS if path == "/orders/status" else cls.ALLOWANCE


EVERY_PLAN = {Bucket.CONTACTS: 10.0, Bucket.ORDERS: 5.0, Bucket.ALLOWANCE: 100.0}
"""Calls a second; for the allowance, calls an hour."""


@dataclass(frozen=True)
class Stated:
    limit: float | None = None
    """In the bucket's own unit."""
    spent_for: float = 0
    """Seconds until a window that is used up opens again."""


def stated_in(response: httpx.Response, bucket: Bucket) -> Stated:
    limit, remaining, reset = (_header(response, name) for name in ("limit", "remaining", "reset"))
    if not limit:
        return Stated()
    is_hourly = bucket is Bucket.ALLOWANCE
    window = 3_600 if is_hourly else _window(limit, bucket)
    # The reset is "typically" in seconds; no window takes longer than itself to end.
    spent_for = min(reset or 1, window) if remaining == 0 else 0
    if response.request.url.path.endswith("/orders/status/batch"):
        # This may be the limit of single orders, which says nothing of the allowance.
        return Stated(None, spent_for)
    return Stated(limit if is_hourly else limit / window, spent_for)


def _window(limit: int, bucket: Bucket) -> int:
    """The headers do not name their window: take the one that gives the rate nearest the middle plan's."""
    return min((1, 60, 3_600), key=lambda window: abs(math.log(limit / window / (2 * EVERY_PLAN[bucket]))))


def _header(response: httpx.Response, name: str) -> int | None:
    value = response.headers.get(f"x-sib-ratelimit-{name}", "")
    return int(value) if value.isdecimal() else None
