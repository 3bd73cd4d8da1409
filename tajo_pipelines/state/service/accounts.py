"""What state knows of a Brevo account as a whole, whichever sync learned it."""

from datetime import datetime

from pydantic import BaseModel

from tajo_pipelines.state.schema import Tx
from tajo_pipelines.state.sync import bookmarks

_BOOKMARK = "account"


class AccountNotes(BaseModel, frozen=True):
    adopted_at: datetime | None = None
    """When `tajo publish --adopt` took the account over from a state that is lost."""
    former_list_ids: frozenset[int] = frozenset()
    """Lists that an earlier rule filled. An opt-out still takes a person off them."""
    unknown_sends_before: datetime | None = None
    """Brevo may hold orders, sent before this time, of which state has no record."""
    found_ahead_at: datetime | None = None
    """When a run last found such an order that nobody had warned it of."""


def is_known(tx: Tx, account_id: str) -> bool:
    return bookmarks.get(tx, _scope(account_id), _BOOKMARK, AccountNotes) is not None


def get(tx: Tx, account_id: str) -> AccountNotes:
    return bookmarks.get(tx, _scope(account_id), _BOOKMARK, AccountNotes) or AccountNotes()


def change(tx: Tx, account_id: str, **changes: object) -> None:
    bookmarks.save(tx, _scope(account_id), _BOOKMARK, get(tx, account_id).model_copy(update=changes))


def _scope(account_id: str) -> str:
    return f"account {account_id}"
