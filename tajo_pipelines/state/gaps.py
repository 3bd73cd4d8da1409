"""The time in which a sync may have sent things that this state does not know of.

A backup knows nothing of what was sent after it was taken. One that `tajo state copy` made says that it is a
copy. One that was made in another way shows only as a long time without a run, as an outage does.
"""

from datetime import datetime, timedelta

from pydantic import BaseModel

from tajo_pipelines.state import bookmarks
from tajo_pipelines.state.schema import Tx

_BOOKMARK = "gap"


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


def get(tx: Tx, sync: str) -> Gap:
    return bookmarks.get(tx, sync, _BOOKMARK, Gap) or Gap()


def change(tx: Tx, sync: str, **changes: object) -> Gap:
    gap = get(tx, sync).model_copy(update=changes)
    bookmarks.save(tx, sync, _BOOKMARK, gap)
    return gap


def note_copy(tx: Tx, sync: str, taken_at: datetime) -> None:
    change(tx, sync, since=get(tx, sync).since or taken_at, is_copy=True)


def note_run(tx: Tx, sync: str, now: datetime, *, longest_pause: timedelta) -> Gap:
    """Record that a run begins. A longer pause than the given one opens a gap."""
    gap = get(tx, sync)
    is_late = gap.active_at is not None and now - gap.active_at > longest_pause
    since = gap.since or (gap.active_at if is_late else None)
    return change(tx, sync, since=since, active_at=now, active_before_run=gap.active_at)


def close(tx: Tx, sync: str) -> None:
    change(tx, sync, since=None, is_copy=False, offset=0)
