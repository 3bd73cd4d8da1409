"""What state knows of a Brevo account as a whole, whichever sync learned it."""

from datetime import datetime

from pydantic import BaseModel

from tajo_pipelines.state.sync.bookmarks import Bookmark


class AccountNotes(BaseModel, frozen=True):
    adopted_at: datetime | None = None
    """When `tajo publish --adopt` took the account over from a state that is lost."""
    former_list_ids: frozenset[int] = frozenset()
    """Lists that an earlier rule filled. An opt-out still takes a person off them."""
    unknown_sends_before: datetime | None = None
    """Brevo may hold orders, sent before this time, of which state has no record."""
    found_ahead_at: datetime | None = None
    """When a run last found such an order that nobody had warned it of."""


NOTES = Bookmark("account", AccountNotes, scope_prefix="account ")
