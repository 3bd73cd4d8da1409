"""Whether an event may be sent. The writer and the preview both ask here. Pure."""

from datetime import datetime

from tajo_pipelines.audience.buyer import BUYER_NOT_MAILABLE, mailable_id, will_be_mailable
from tajo_pipelines.audience.lookup.snapshots import CustomerContacts
from tajo_pipelines.audience.plan.step import is_withdrawn_since
from tajo_pipelines.engine.items import Result
from tajo_pipelines.kinds.events.event import Event
from tajo_pipelines.state.delivery.records import Outcome

_NOT_YET = Result(Outcome.PENDING, BUYER_NOT_MAILABLE, is_put_off=True)


def out_of_time(event: Event, now: datetime, schedule_began_at: datetime | None) -> Result | None:
    if now >= event.expires_at:
        return Result(Outcome.FILTERED, "too_late")
    if event.began_at and event.began_at < (schedule_began_at or now):
        return Result(Outcome.FILTERED, "before_sync")
    return None


def recipient(
    event: Event, view: CustomerContacts, read_at: datetime, *, has_contacts_sync: bool
) -> int | Result:
    """The id of the contact to send it to, or why it is not sent now."""
    if view.is_erased:
        return Result(Outcome.FILTERED, "erased")
    if is_withdrawn_since(event.buyer, view.withdrawn_at, read_at):
        return _NOT_YET  # the next read shows whether the opt-out stands
    if contact_id := mailable_id(view):
        return contact_id
    if has_contacts_sync and will_be_mailable(event.buyer, view):
        return _NOT_YET
    return Result(Outcome.FILTERED, "not_mailable")
