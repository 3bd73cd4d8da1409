"""A record on its way to Brevo."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, TypeVar

from pydantic_core import to_json

from tajo_pipelines.state.records import Outcome, RecordState

W = TypeVar("W")


def fingerprint(*parts: object) -> str:
    return hashlib.blake2b(to_json(parts), digest_size=16).hexdigest()


@dataclass(frozen=True, slots=True)
class Item(Generic[W]):
    """One version of a record, mapped to what Brevo should hold."""

    record_id: str
    updated_at: datetime
    wanted: W
    payload_hash: str
    filtered: str | None = None
    """Why it is not for Brevo, where that can be told without asking Brevo."""
    is_withdrawal: bool = False


@dataclass(frozen=True, slots=True)
class Result:
    outcome: Outcome
    reason: str | None = None
    detail: str | None = None
    receipt: str | None = None
    """For a write that is only accepted: what reading it back must show."""
    is_put_off: bool = False
    """The same payload may fare differently later, so it must be judged again."""


@dataclass(slots=True)
class Delivery(Generic[W]):
    item: Item[W]
    read_at: datetime
    place: tuple[str, str | None, int]
    """Source, page cursor and position in the page."""
    is_forced: bool = False
    """Go to Brevo even if the payload is the one last settled: a repair, or a retry."""
    state: RecordState | None = None
    is_in_doubt: bool = False
    """Brevo may hold something other than the confirmed payload."""
    result: Result | None = None


@dataclass(frozen=True)
class Forecast:
    """What delivering an item would do, found out by reading only."""

    action: str
    """create, update, block, unblock, rename, release, send, or the outcome if nothing would be written."""
    reason: str | None = None
    payload: dict[str, Any] | None = None
    facts: tuple[str, ...] = ()
    """What the two services say of the record, in plain words."""
    blanks: tuple[str, ...] = ()
    """The attributes in the payload for which Brevo has no value."""
