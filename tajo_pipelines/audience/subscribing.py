"""Whether anything is going to make a consenting customer mailable."""

from datetime import timedelta

from tajo_pipelines.state.schema import Tx
from tajo_pipelines.state.sync import syncs


def has_contacts_sync(tx: Tx, account_id: str) -> bool:
    """True if one is published. A paused one counts, because it may resume at any time."""
    return bool(_contacts_syncs(tx, account_id))


def subscribing_interval(tx: Tx, account_id: str) -> timedelta | None:
    """The interval of the account's contacts sync. None unless one is published and not paused."""
    minutes = [interval for interval, is_paused in _contacts_syncs(tx, account_id) if not is_paused]
    return timedelta(minutes=min(minutes)) if minutes else None


def _contacts_syncs(tx: Tx, account_id: str) -> list[tuple[int, bool]]:
    return [
        (sync.settings["rule"]["interval_minutes"], sync.paused_at is not None)
        for sync in syncs.on_account(tx, account_id)
        if sync.settings and sync.settings["rule"]["kind"] == "contacts"
    ]
