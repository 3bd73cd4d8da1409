"""The live test's trials on an event. Its name is one that no automation listens for."""

from datetime import timedelta

from tajo_pipelines.brevo import contacts, events
from tajo_pipelines.clock import stamp
from tajo_pipelines.engine.report.live_test import PATIENCE, LiveTestContext
from tajo_pipelines.errors import Rejected

_NAME = "tajo_live_test"
_MARGIN = timedelta(minutes=10)


def try_events(context: LiveTestContext) -> None:
    if _NAME in context.tried:
        return
    context.tried.add(_NAME)
    with context.trial("events", "an event"):
        context.remove_contacts()
        contact_id = contacts.create(context.brevo, {"email": context.address, "emailBlacklisted": True})
        now = context.clock.now()
        key = f"{_NAME}-{stamp(now)}"
        _send(context, contact_id, {events.KEY: key, "items": [{"price": 0.5}]})
        if context.wait_for(
            lambda: key in (events.keys_if_free(context.brevo, [_NAME], now - _MARGIN, now + _MARGIN) or ())
        ):
            context.safe("event_read_back", "An event read back with its key.")
        else:
            context.unsafe(
                "event_read_back",
                f"After {PATIENCE}, GET /events did not show an event.",
                "an event whose reply is lost could be sent twice",
                "Try again later. If Brevo is only slow, raise sweep.order_grace_seconds.",
            )
        contact = contacts.get(context.brevo, context.address, "email_id")
        did = "left it blocked" if contact and contact.email_blacklisted else "did not leave it blocked"
        context.safe("event_keeps_block", f"An event for a blocked contact {did}.", "it sends them none")


def _send(context: LiveTestContext, contact_id: int, properties: dict[str, object]) -> None:
    """Send the event with a decimal `total`, as real ones have. Brevo's SDK allows none at the top level."""
    try:
        events.send(context.brevo, _NAME, contact_id, properties | {"total": 0.5})
    except Rejected:
        events.send(context.brevo, _NAME, contact_id, properties)
        context.unsafe(
            "event_decimal",
            "Brevo refused an event with a decimal `total`, and took it without.",
            "every event with an amount would be rejected",
            "Report it, and leave events and checkouts out of tajo.yaml meanwhile.",
        )
    else:
        context.safe("event_decimal", "Brevo took an event with a decimal `total`.")
