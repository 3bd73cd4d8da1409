"""Whether anything is going to make a consenting customer mailable."""

from datetime import timedelta

from tajo_pipelines.state import syncs
from tajo_pipelines.state.schema import Tx


def subscribing_interval(tx: Tx, account_id: str) -> timedelta | None:
    """The interval of the account's contacts sync. None unless one is published and not paused."""
    intervals = [
        timedelta(minutes=sync.settings["rule"]["interval_minutes"])
        for sync in syncs.on_account(tx, account_id)
        if sync.settings and sync.settings["rule"]["kind"] == "contacts" and not sync.paused_at
    ]
    return min(intervals, default=None)


def is_contacts_sync_published(tx: Tx, account_id: str) -> bool:
    """A paused one counts too, because it may be resumed while an event is still in time."""
    return any(
        sync.settings and sync.settings["rule"]["kind"] == "contacts"
        for sync in syncs.on_account(tx, account_id)
    )
