"""What each lane reads next, and which days that covers. Pure."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from tajo_pipelines.clock import midnight
from tajo_pipelines.shopify.shop import ShopFacts
from tajo_pipelines.shopify.source import Source
from tajo_pipelines.state.sync.cursors import Cursor

Days = tuple[date, date]
"""First and last, both included."""

_DAY = timedelta(days=1)
# A margin, so that no order becomes too old to see between a scan's count and its pages.
_HIDING_MARGIN = timedelta(hours=1)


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


def hidden_before(source: Source, shop: ShopFacts) -> datetime | None:
    """The time before which Shopify hides records from this app, with no error."""
    if source.history_scope is None or shop.may(source.history_scope[0]):
        return None
    return shop.read_at - timedelta(days=source.history_scope[1]) + _HIDING_MARGIN


def hidden_gap(source: Source, shop: ShopFacts, since: datetime | None) -> tuple[datetime, str] | None:
    """Check whether a read from `since` would reach days that Shopify hides.

    Those would look empty. Returns where the hidden days end, and why they are hidden.
    """
    horizon = hidden_before(source, shop)
    if not (horizon and source.history_scope) or (since and since >= horizon):
        return None
    scope, days = source.history_scope
    return horizon, f"Without {scope}, Shopify hides {source.name} over {days} days old, with no error."
