"""The note that a sync keeps while Brevo works on its import. Contacts may appear until that is over."""

from datetime import datetime

from pydantic import BaseModel

from tajo_pipelines.state.schema import Tx
from tajo_pipelines.state.sync import bookmarks

ACTION = "import"
_BOOKMARK = "import"


class OpenImport(BaseModel):
    sent_at: datetime
    process_id: int | None = None
    is_update: bool = False


def get(tx: Tx, sync_name: str) -> OpenImport | None:
    return bookmarks.get(tx, sync_name, _BOOKMARK, OpenImport)


def save(tx: Tx, sync_name: str, sent: OpenImport) -> None:
    bookmarks.save(tx, sync_name, _BOOKMARK, sent)


def drop(tx: Tx, sync_name: str) -> None:
    bookmarks.drop(tx, sync_name, _BOOKMARK)
