"""What the contacts sweep can find, and which of those a customer has. Pure."""

from datetime import datetime

from tajo_pipelines.audience.desired import WRONG_TYPE, DesiredContact
from tajo_pipelines.audience.differences import CONTACT_DELETED, CUSTOMER_GONE, HELD_BACK, MISSED_WITHDRAWAL
from tajo_pipelines.audience.plan.results import SMS_BLOCKED, SPARED
from tajo_pipelines.engine.items import Forecast, Item, Result
from tajo_pipelines.engine.sweep.frame import (
    COMMON_DIFFERENCES,
    DRIFTED,
    MISSING,
    REJECTED,
    WAITING,
    Difference,
)
from tajo_pipelines.kinds.contacts.attributes.options import REFUSED
from tajo_pipelines.kinds.contacts.decide import was_rejected
from tajo_pipelines.state.delivery.records import Outcome, RecordState
from tajo_pipelines.state.people.list_removals import RemovalCause

ATTRIBUTE_DROPPED = Difference("attribute_dropped")
ATTRIBUTE_LEFT_OUT = Difference("attribute_left_out", is_ours_to_repair=False)
_LEFT_OUT = (WRONG_TYPE, REFUSED, "bad_text")
SUBSCRIBED_BUT_BLOCKED = Difference("subscribed_but_blocked", is_harmless=True, is_ours_to_repair=False)
REMOVED_FROM_LIST, LEFT_LIST, SIGNED_UP_IN_BREVO = (
    Difference(name, is_harmless=True, is_ours_to_repair=False)
    for name in (RemovalCause.REMOVED.value, RemovalCause.UNSUBSCRIBED.value, SPARED)
)
DIFFERENCES = (
    *COMMON_DIFFERENCES,
    *(ATTRIBUTE_DROPPED, MISSED_WITHDRAWAL, CUSTOMER_GONE, SUBSCRIBED_BUT_BLOCKED, CONTACT_DELETED),
    *(REMOVED_FROM_LIST, LEFT_LIST, SIGNED_UP_IN_BREVO, HELD_BACK, ATTRIBUTE_LEFT_OUT),
)
_WRITING = {"create", "update", "block", "unblock", "rename", "release"}
BARRED = {
    "subscribed_but_blocked": SUBSCRIBED_BUT_BLOCKED,
    "recreated_by_import": SUBSCRIBED_BUT_BLOCKED,
    SMS_BLOCKED: SUBSCRIBED_BUT_BLOCKED,
    "blocked_before_erasure": SUBSCRIBED_BUT_BLOCKED,
} | {d.name: d for d in (CONTACT_DELETED, REMOVED_FROM_LIST, LEFT_LIST, SIGNED_UP_IN_BREVO, HELD_BACK)}
"""The reasons for which a contact is left alone, each with the difference that reports it."""


def barring(found: Result | Forecast | RecordState) -> str | None:
    """Why a channel is left alone, if one is."""
    return next((reason for reason in (found.reason, found.second_reason) if reason in BARRED), None)


def classify(
    item: Item[DesiredContact], ahead: Forecast, state: RecordState | None, polled_since: datetime | None
) -> Difference | None:
    """Name the difference between what Brevo has and should have. Pure."""
    if state and state.updated_at > item.updated_at and ahead.action != "block":
        return None  # a newer version went out after this one was read
    if ahead.action not in _WRITING:
        return BARRED.get(barring(ahead) or "")
    is_unread = state is None or state.updated_at < item.updated_at
    if is_unread and polled_since and item.updated_at >= polled_since:
        return WAITING
    if ahead.action == "block":
        return MISSED_WITHDRAWAL
    if was_rejected(item, state):
        return REJECTED
    if ahead.action == "create":
        return MISSING
    if state and state.reason == REFUSED and state.settled_hash == item.payload_hash:
        return ATTRIBUTE_LEFT_OUT
    was_sent = state is not None and state.confirmed_hash == item.payload_hash
    return ATTRIBUTE_DROPPED if ahead.blanks and was_sent else DRIFTED


def is_listed_wrongly(state: RecordState | None, *, is_blocked_by_us: bool) -> bool:
    """True if the record wrongly is, or is not, among those whom Tajo blocked. Pure."""
    return state is not None and state.reason == ("no_consent" if is_blocked_by_us else "blocked")


def is_due(item: Item[DesiredContact], ahead: Forecast | None, state: RecordState | None) -> bool:
    """Whether to deliver it: Brevo is wrong, or our record of it is. Pure."""
    if state is None or state.settled_hash != item.payload_hash or state.outcome == Outcome.REJECTED:
        return True
    if state.reason in _LEFT_OUT and not item.desired.left_out:
        return True
    if ahead is None:
        return barring(state) is not None
    if ahead.action in _WRITING:
        return True
    is_listed_otherwise = (ahead.reason, ahead.second_reason) != (state.reason, state.second_reason)
    return is_listed_otherwise and bool(barring(ahead) or barring(state))
