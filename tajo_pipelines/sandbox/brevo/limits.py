"""Brevo's rate limits: fixed windows per second and per hour, for each group of endpoints."""

import math
from dataclasses import dataclass

from .settings import AccountSettings

WINDOW_SECONDS = {"second": 1, "hour": 3600}
PER_SECOND = {
    "contacts": {"general": 10, "advanced": 20, "extended": 60},
    "orders": {"general": 5, "advanced": 10, "extended": 15},
    "products": {"general": 2, "advanced": 4, "extended": 6},
    "events": {"general": 10, "advanced": 20, "extended": 60},
}
OTHER_PER_HOUR = {"general": 100, "advanced": 200, "extended": 600}


@dataclass(slots=True)
class Window:
    ends: float = -math.inf
    used: int = 0


class RateLimits:
    def __init__(self, settings: AccountSettings) -> None:
        self._settings = settings
        self._windows: dict[tuple[str, str], Window] = {}

    def admit(self, method: str, path: str, now: float) -> tuple[bool, dict[str, str]]:
        """Whether the call may go ahead, and the headers for its reply either way."""
        plan = self._settings.plan
        if plan is None:
            return True, {}
        group = self._group(method, path)
        if group in PER_SECOND:
            limits = {span: PER_SECOND[group][plan] * seconds for span, seconds in WINDOW_SECONDS.items()}
        else:
            limits = {"hour": OTHER_PER_HOUR[plan]}
        windows = {span: self._window(group, span, now) for span in limits}
        admitted = all(windows[span].used < limit for span, limit in limits.items())
        if admitted:
            for window in windows.values():
                window.used += 1
        shown = self._settings.header_window if group in PER_SECOND else "hour"
        return admitted, {
            "x-sib-ratelimit-limit": str(limits[shown]),
            "x-sib-ratelimit-remaining": str(max(0, limits[shown] - windows[shown].used)),
            "x-sib-ratelimit-reset": str(math.ceil(windows[shown].ends - now)),
        }

    def _group(self, method: str, path: str) -> str:
        if method == "POST" and path in ("/products", "/events"):
            return path[1:]
        if self._settings.reads_share_route_limit and path in ("/orders", "/products", "/events"):
            return path[1:]
        if path.startswith("/contacts"):
            return "contacts"
        shared = path == "/orders/status/batch" and self._settings.batch_shares_order_limit
        return "orders" if path == "/orders/status" or shared else "other"

    def _window(self, group: str, span: str, now: float) -> Window:
        window = self._windows.setdefault((group, span), Window())
        if now >= window.ends:
            window.ends, window.used = now + WINDOW_SECONDS[span], 0
        return window
