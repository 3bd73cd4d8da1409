"""Brevo's rate limits, and what a reply's headers say of them. Pure."""

import math
import re
from dataclasses import dataclass

import httpx


@dataclass(frozen=True)
class Bucket:
    """One of Brevo's rate limits."""

    name: str
    lowest_limit: float
    """What every plan allows: calls a second, or calls an hour for the allowance."""


CONTACTS = Bucket("contacts", 10)
ALLOWANCE = Bucket("allowance", 100)
"""The hourly limit that all endpoints without one of their own share."""

_OWN_LIMITS = {
    ("POST", "/orders/status"): Bucket("orders", 5),
    ("POST", "/products"): Bucket("products", 2),
    ("POST", "/events"): Bucket("events", 10),
}
# Brevo does not say where the batches and reads beside those endpoints count. They are paced under the
# allowance, but their replies may state another limit.
_MAY_STATE_ANOTHER = re.compile(r"/(orders|products|events|batch)$")


def bucket_of(method: str, path: str) -> Bucket:
    """The limit that a call is paced under."""
    return CONTACTS if path.startswith("/contacts") else _OWN_LIMITS.get((method, path), ALLOWANCE)


def is_believable(limit: float, bucket: Bucket) -> bool:
    """False for an hourly allowance below that of every plan. That is some endpoint's limit per second."""
    return bucket is not ALLOWANCE or limit >= bucket.lowest_limit


@dataclass(frozen=True)
class StatedLimit:
    limit: float | None = None
    """In the bucket's own unit."""
    spent_for: float = 0
    """Seconds until a window that is used up opens again."""


def stated_in(response: httpx.Response, bucket: Bucket) -> StatedLimit:
    limit, remaining, reset = (_header(response, name) for name in ("limit", "remaining", "reset"))
    if not limit:
        return StatedLimit()
    is_hourly = bucket is ALLOWANCE
    window = 3_600 if is_hourly else _window(limit, bucket)
    # Brevo says that the reset is "typically" in seconds. In case it is not, never wait longer than the
    # window.
    spent_for = min(reset or 1, window) if remaining == 0 else 0
    if (is_hourly and _MAY_STATE_ANOTHER.search(response.request.url.path)) or not is_believable(
        limit, bucket
    ):
        return StatedLimit(None, spent_for)
    return StatedLimit(limit if is_hourly else limit / window, spent_for)


def _window(limit: int, bucket: Bucket) -> int:
    """Guess the seconds that a stated limit covers.

    The headers do not say. Choose the window that makes the rate closest to that of Brevo's middle plan.
    """
    return min((1, 60, 3_600), key=lambda window: abs(math.log(limit / window / (2 * bucket.lowest_limit))))


def _header(response: httpx.Response, name: str) -> int | None:
    value = response.headers.get(f"x-sib-ratelimit-{name}", "")
    return int(value) if value.isdecimal() else None
