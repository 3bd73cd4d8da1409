"""One record's story, from what the two services say now and what we remember. Pure."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from tajo_pipelines.clock import stamp
from tajo_pipelines.engine.items import Forecast, Item
from tajo_pipelines.operations.records import Row
from tajo_pipelines.operations.wording import wording
from tajo_pipelines.state.ledger import Reservation
from tajo_pipelines.state.records import Outcome, RecordState

_WOULD = {
    "create": "create the contact",
    "update": "update the contact",
    "block": "block the contact",
    "unblock": "lift the block that Tajo set",
    "rename": "move the contact to the new address",
    "release": "block the contact at the earlier address and adopt the one at the new",
    "send": "send the order",
}


@dataclass(frozen=True)
class Past:
    """What we remember that bears on a record."""

    state: RecordState | None = None
    calls: tuple[Reservation, ...] = ()
    history_before: datetime | None = None
    """The schedule leaves out what last changed before this."""
    polled_since: datetime | None = None
    """The schedule will not look at what last changed before this again."""

    @property
    def is_in_doubt(self) -> bool:
        return any(call.done_at is None for call in self.calls)


class Story(BaseModel):
    record_id: str | None
    is_in_brevo: bool | None
    """None where that cannot be told: Brevo cannot be asked for one order."""
    reason: str
    why: str
    fix: str
    would: str | None
    """The write that delivering it now would make."""
    facts: list[str]
    history: list[str]
    last: Row | None


def reason_for(item: Item[Any], ahead: Forecast, past: Past) -> str:
    state = past.state
    if ahead.reason == "erased" or ahead.action not in _WOULD:
        return "stale" if ahead.action == Outcome.STALE else ahead.reason or "in_step"
    if past.is_in_doubt:
        return "in_doubt"
    if state and state.outcome == Outcome.PENDING:
        return "pending"
    if state and state.settled_hash == item.payload_hash:
        return state.reason or "refused" if state.outcome == Outcome.REJECTED else "drifted"
    if state and state.reason == "live_order":
        return "live_order"
    if past.history_before and item.updated_at < past.history_before:
        return "history"
    if past.polled_since is None or item.updated_at >= past.polled_since:
        return "waiting"
    is_same_order = ahead.action == "send" and state and state.updated_at == item.updated_at
    return "buyer_changed" if is_same_order else "missed"


def tell(
    sync_name: str,
    record_id: str | None,
    reason: str,
    past: Past,
    *,
    is_in_brevo: bool | None,
    ahead: Forecast | None = None,
    facts: tuple[str, ...] = (),
) -> Story:
    why, fix = wording(reason, sync_name)
    state = past.state
    if state and state.outcome == Outcome.REJECTED and reason == state.reason and state.detail:
        why = f"{why} {state.detail}"
    would = ahead.action if ahead and ahead.action in _WOULD else None
    if ahead:
        facts += ahead.facts
    if ahead and would:
        names = ", ".join((ahead.payload or {}).get("attributes", ()))
        facts += (f"Delivered now, it would {_WOULD[would]}{f' (setting {names})' if names else ''}.",)
    return Story(
        record_id=record_id,
        is_in_brevo=is_in_brevo,
        reason=reason,
        why=why,
        fix=fix,
        would=would,
        facts=list(facts),
        history=_history(sync_name, past) if record_id else [],
        last=Row.of(state) if state else None,
    )


def _history(sync_name: str, past: Past) -> list[str]:
    state = past.state
    if state is None:
        return ["This sync has never read it."]
    words = f" {wording(state.reason, sync_name).why}" if state.reason else ""
    return [
        *(
            f"{stamp(call.reserved_at)} called Brevo ({call.action}){'' if call.done_at else ': in doubt'}."
            for call in past.calls
        ),
        f"{stamp(state.read_at)} last read, as changed at {stamp(state.updated_at)}: {state.outcome}.{words}",
        f"Brevo last took a write for it at {stamp(state.written_at)}."
        if state.written_at
        else "Brevo has never confirmed a write for it.",
    ]
