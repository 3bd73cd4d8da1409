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
