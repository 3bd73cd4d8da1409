"""The reasons that an event can have, in plain words."""

from tajo_pipelines.audience import reasons as audience
from tajo_pipelines.engine.report.reason_messages import ReasonMessage

REASONS = audience.REASONS | {
    "buyer_not_mailable": ReasonMessage(
        "The buyer has subscribed, but is not mailable in Brevo yet, so an automation could not mail them.",
        "Nothing. It goes once the contacts sync has run. An order waits for two of that sync's intervals "
        "at most, and an event until `live_hours` is over.",
    ),
    "not_mailable": ReasonMessage(
        "The buyer has no contact in Brevo, or a blocked one. Events go only to people who can be mailed.",
        "Only a contacts sync makes people mailable. `tajo explain` on that sync says why it has not.",
    ),
    "too_late": ReasonMessage("It is older than `live_hours`, and a mail about it would come too late."),
    "before_sync": ReasonMessage("It began before this sync's first scheduled run."),
    "live_event": ReasonMessage(
        "Only the schedule sends events, so that a backfill or a repair never starts an automation.",
        "Wait for the next run, or run `tajo tick {sync}`.",
    ),
    "event_gone": ReasonMessage("Shopify no longer shows what this event was about, or it was switched off."),
}
