"""The limit on mass deletion, which the sweep and webhook runs share.

A fault at Shopify would look just like many deletions. So if too many records are gone, none is acted on.
"""

from datetime import datetime

from pydantic import BaseModel

from tajo_pipelines.state import bookmarks
from tajo_pipelines.state.schema import Tx

_BOOKMARK = "deletions"
# In a tiny shop, a few deletions are a large share.
_FEWEST_IMPLAUSIBLE = 10


class Deletions(BaseModel, frozen=True):
    """Those that webhooks have named since the last sweep."""

    applied: int = 0
    held_at: datetime | None = None
    """When some were left for the sweep to judge."""


def is_plausible(gone: int, known: int, max_share: float) -> bool:
    return gone < _FEWEST_IMPLAUSIBLE or gone <= known * max_share


def get(tx: Tx, sync_name: str) -> Deletions:
    return bookmarks.get(tx, sync_name, _BOOKMARK, Deletions) or Deletions()


def save(tx: Tx, sync_name: str, deletions: Deletions) -> None:
    bookmarks.save(tx, sync_name, _BOOKMARK, deletions)


def clear(tx: Tx, sync_name: str) -> None:
    bookmarks.drop(tx, sync_name, _BOOKMARK)
