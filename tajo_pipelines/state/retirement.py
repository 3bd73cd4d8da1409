"""The mark on a database that must not be used: a copy that is unfinished, or a state that has moved."""

from typing import Literal

from pydantic import BaseModel

from tajo_pipelines.errors import Refused
from tajo_pipelines.state.schema import Tx
from tajo_pipelines.state.sync import bookmarks

_MARK = ("state database", "unusable")


class Mark(BaseModel):
    why: Literal["copying", "moved"]
    to: str = ""
    """Where it moved, without credentials."""


def get(tx: Tx) -> Mark | None:
    return bookmarks.get(tx, *_MARK, Mark)


def mark(tx: Tx, new: Mark) -> None:
    bookmarks.save(tx, *_MARK, new)


def require_usable(tx: Tx) -> None:
    match get(tx):
        case Mark(why="moved", to=place):
            fix = "Point TAJO_DATABASE_URL or TAJO_HOME there."
            raise Refused("state_moved", f"This state has moved to {place}, so nothing runs from here.", fix)
        case Mark(why="copying"):
            cause = "This database holds a copy of Tajo's state that has not been finished."
            raise Refused(
                "copy_unfinished", cause, "Go back to the original, and run `tajo state copy` again."
            )
