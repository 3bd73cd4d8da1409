"""What each lane reads next, and which days that covers. Pure."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from tajo_pipelines.clock import midnight
from tajo_pipelines.errors import Refused, Stop
from tajo_pipelines.shopify.shop import ShopFacts
from tajo_pipelines.shopify.source import Source
from tajo_pipelines.state.cursors import Cursor

Days = tuple[date, date]
"""First and last, both included."""

_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Request:
    """What a person asked the manual lane for."""

    days: Days
    limit: int | None = None

    @property
    def window(self) -> tuple[datetime, datetime]:
        return midnight(self.days[0]), midnight(self.days[1]) + _DAY


def next_since(cursor: Cursor, overlap: timedelta) -> datetime | None:
    """Where a lane that follows its cursor starts its next scan."""
    starts = [at for at in (cursor.position and cursor.position - overlap, cursor.began_at) if at]
    return max(starts, default=None)


def days_ahead(cursor: Cursor, overlap: timedelta, *, start: date, today: date, sends_history: bool) -> Days:
    """The partitions that the next scheduled run may touch."""
    since = (cursor.scan and cursor.scan.settled_at) or next_since(cursor, overlap)
    first = since.date() if since else start if sends_history else today
    return min(max(first, start), today), today


def days_covered(days: Days, cursor: Cursor) -> Days | None:
    """Those of the days that a lane has covered in full, now that it stands at `cursor`."""
    first, last = days
    if cursor.began_at:
        first = max(first, (cursor.began_at - timedelta(microseconds=1) + _DAY).date())
    if cursor.scan:
        if cursor.scan.settled_at is None:
            return None
        last = min(last, cursor.scan.settled_at.date() - _DAY)
    return (first, last) if first <= last else None


def require_visible(source: Source, shop: ShopFacts, since: datetime | None, *, is_manual: bool) -> None:
    """Refuse days that Shopify would pass off as empty."""
    if source.history_scope is None or shop.may(source.history_scope[0]):
        return
    scope, days = source.history_scope
    horizon = shop.read_at - timedelta(days=days)
    if since is None or since < horizon:
        cause = f"Without {scope}, Shopify hides {source.name} over {days} days old, with no error."
        if is_manual:
            fix = f"Grant the app {scope}, or start from {(horizon + _DAY).date()}."
            raise Refused("history_hidden", cause, fix)
        raise Stop("history_hidden", cause, f"The cursor is further back than that. Grant the app {scope}.")
