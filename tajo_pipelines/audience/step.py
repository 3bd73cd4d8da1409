"""One write to a contact, and the questions that every planner of such writes asks. Pure."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from tajo_pipelines.audience.consent import CHANNELS, Action, Channel, Consent, Standing, decide
from tajo_pipelines.audience.desired import DesiredContact
from tajo_pipelines.audience.snapshots import AddressState, CustomerContacts
from tajo_pipelines.engine.items import Result
from tajo_pipelines.state.contacts import Block, ChannelState, ContactState

FLAGS: dict[Channel, str] = {"email": "emailBlacklisted", "sms": "smsBlacklisted"}


@dataclass(frozen=True, slots=True)
class Step:
    place: AddressState
    action: str
    """create, update, block, unblock, rename or release."""
    body: dict[str, Any] = field(repr=False)
    """Empty when Brevo is already right, and only our state changes."""
    intent: ContactState
    """The state to save before the call: true whether or not the call lands."""
    after: ContactState
    result: Result | None
    """None when another step must follow."""
    kept_blocks: dict[str, bool] = field(default_factory=dict)
    """Sent along with an update, because Brevo does not promise that a flag left out is left alone."""

    @property
    def is_sensitive(self) -> bool:
        """It makes a contact mailable in a way that could undo someone else's block."""
        return self.action in ("rename", "unblock")

    @property
    def needs_statistics(self) -> bool:
        """True if we must first look for an opt-out hidden under our block. It would forbid this step."""
        is_leaving_our_block = self.action == "release" and self.place.state.email.block is Block.OURS
        return self.is_sensitive or is_leaving_our_block


def blocked_by_us(channel: ChannelState, now: datetime) -> ChannelState:
    block = Block.FOREIGN if channel.block is Block.FOREIGN else Block.OURS
    return channel.model_copy(update={"block": block, "blocked_at": now})


def actions_at(place: AddressState, desired: DesiredContact, view: CustomerContacts) -> dict[Channel, Action]:
    """What the consent table says to do with this contact, on each channel."""
    is_deleted = any(other.is_deleted for other in view.places) and not (view.here and view.here.snapshot)
    is_theirs = place.state.customer_id == desired.customer_id or takes_over(place, desired)
    answers_for_number = is_theirs or place.state.is_released
    actions = {}
    for channel in CHANNELS:
        is_foreign = channel in view.opted_out or any(channel in p.foreign_channels() for p in view.places)
        standing = Standing(
            exists=place.snapshot is not None,
            is_blocked=place.is_blocked(channel),
            is_barred=is_foreign or is_deleted,
            # An address is whoever's has it now, but a number stays with the contact's own customer.
            is_granted=place.channel(channel).is_granted and (channel == "email" or answers_for_number),
        )
        consent = desired.consent(channel)
        actions[channel] = decide(consent, standing) if consent else Action.NOTHING
    return actions


def takes_over(place: AddressState, desired: DesiredContact) -> bool:
    """Whether the contact becomes this customer's, so that its blocks follow them from now on."""
    is_theirs = place.state.customer_id == desired.customer_id and not place.state.is_released
    return desired.has_answered and not is_theirs


def kept_blocks(place: AddressState, desired: DesiredContact) -> dict[str, bool]:
    # Every contact that we create without a number has an SMS block, which guards nothing.
    is_idle = place.snapshot and "SMS" not in place.snapshot.values and "sms" not in place.foreign_channels()
    channels = CHANNELS[:1] if is_idle and desired.sms_consent is not Consent.WITHDRAWN else CHANNELS
    return {FLAGS[channel]: True for channel in channels if place.is_blocked(channel)}


def is_withdrawn_since(
    desired: DesiredContact, withdrawn_at: Mapping[str, datetime], read_at: datetime
) -> bool:
    """True if the opt-out lane saw this consent withdrawn after this read, or in the same second."""
    given = (channel for channel in CHANNELS if desired.consent(channel) is Consent.GIVEN)
    return any(channel in withdrawn_at and withdrawn_at[channel] >= read_at for channel in given)
