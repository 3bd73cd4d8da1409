"""The mark on a database that must not be used: a copy that is unfinished, or a state that has moved."""

from typing import Literal

from pydantic import BaseModel

from tajo_pipelines.errors import Refused
from tajo_pipelines.state.schema import Tx
from tajo_pipelines.state.sync.bookmarks import STATE_DATABASE, Bookmark


class Mark(BaseModel):
    why: Literal["copying", "moved"]
    to: str = ""
    """Where it moved, without credentials."""


MARK = Bookmark("unusable", Mark)


def require_usable(tx: Tx) -> None:
    match MARK.get(tx, STATE_DATABASE):
        case Mark(why="moved", to=place):
            fix = "Point TAJO_DATABASE_URL or TAJO_HOME there."
            raise Refused("state_moved", f"This state has moved to {place}, so nothing runs from here.", fix)
        case Mark(why="copying"):
            cause = "This database holds a copy of Tajo's state that has not been finished."
            raise Refused(
                "copy_unfinished", cause, "Go back to the original, and run `tajo state copy` again."
            )
