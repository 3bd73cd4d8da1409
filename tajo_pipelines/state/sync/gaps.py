"""The time in which a sync may have sent things that this state does not know of.

A backup knows nothing of what was sent after it was taken. One that `tajo state copy` made says that it is a
copy. One that was made in another way shows only as a long time without a run, as an outage does.
"""

from datetime import datetime, timedelta

from pydantic import BaseModel

from tajo_pipelines.state.schema import Tx
from tajo_pipelines.state.sync.bookmarks import Bookmark

# The manual asks for five minutes between stopping Tajo and starting it on a backup. This leaves a margin.
_SHORTEST_RESTORE = timedelta(minutes=2)
_LONGEST_TRUST = timedelta(days=1)


class Gap(BaseModel, frozen=True):
    since: datetime | None = None
    """Set until Brevo has been searched for what was sent since this time."""
    is_copy: bool = False
    """True if state is known to be a copy, taken then."""
    offset: int = 0
    """How far that search has got."""
    active_at: datetime | None = None
    """When a run last began, or last wrote to Brevo."""
    active_before_run: datetime | None = None
    """What `active_at` was when the latest run began."""
    in_use_since: datetime | None = None
    """By Shopify's clock. Since then, no pause between runs has been long enough for a restore."""

    def knows_all_since(self, moment: datetime, now: datetime) -> bool:
        """True if a record that could first be sent at that moment can only have been sent by this state."""
        if self.is_copy or self.in_use_since is None:
            return False
        return moment > max(self.in_use_since - _SHORTEST_RESTORE, now - _LONGEST_TRUST)


GAP = Bookmark("gap", Gap)


def note_copy(tx: Tx, sync: str, taken_at: datetime) -> None:
    GAP.change(tx, sync, since=GAP.get_or_default(tx, sync).since or taken_at, is_copy=True)


def note_run(tx: Tx, sync: str, now: datetime, shop_time: datetime, *, longest_pause: timedelta) -> Gap:
    """Record that a run begins. A longer pause than the given one opens a gap."""
    gap = GAP.get_or_default(tx, sync)
    is_late = gap.active_at is not None and now - gap.active_at > longest_pause
    since = gap.since or (gap.active_at if is_late else None)
    is_unbroken = gap.active_at is not None and timedelta(0) <= now - gap.active_at < _SHORTEST_RESTORE
    times = {"active_at": now, "active_before_run": gap.active_at}
    return GAP.change(
        tx, sync, since=since, in_use_since=(is_unbroken and gap.in_use_since) or shop_time, **times
    )


def close(tx: Tx, sync: str) -> None:
    GAP.change(tx, sync, since=None, is_copy=False, offset=0)
