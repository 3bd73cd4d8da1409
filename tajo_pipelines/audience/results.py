"""The outcome and reason under which a customer is listed. Pure."""

from collections.abc import Mapping

from tajo_pipelines.audience.consent import Action, Channel, Consent
from tajo_pipelines.audience.desired import DesiredContact
from tajo_pipelines.audience.snapshots import CustomerContacts
from tajo_pipelines.engine.items import Result
from tajo_pipelines.state.records import Outcome

_REASONS = {
    "create": "created",
    "update": "updated",
    "rename": "renamed",
    "unblock": "unblocked",
    "block": "sms_withdrawn",
}


def result_of(
    desired: DesiredContact,
    view: CustomerContacts,
    actions: Mapping[Channel, Action],
    written: str | None = None,
) -> Result:
    """`written` is the action of the step, if it makes a call."""
    email, sms = actions["email"], actions["sms"]
    if email is Action.REPORT or (sms is Action.REPORT and email is Action.NOTHING):
        is_deleted = any(place.is_deleted for place in view.places)
        return Result(Outcome.FILTERED, "contact_deleted" if is_deleted else "subscribed_but_blocked")
    if not written and email is Action.NOTHING and sms is Action.NOTHING:
        refused = "unsubscribed" if desired.email_consent is Consent.WITHDRAWN else "no_consent"
        return Result(Outcome.FILTERED, desired.note or refused)
    note = "sms_blocked" if sms is Action.REPORT else desired.note
    reason = note or ("blocked" if email is Action.BLOCK else written and _REASONS[written])
    return Result(Outcome.DELIVERED if written else Outcome.UNCHANGED, reason)
