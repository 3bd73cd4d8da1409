"""One write to a contact, and the questions that every planner of such writes asks. Pure."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from tajo_pipelines.audience.consent import CHANNELS, Channel, Consent
from tajo_pipelines.audience.desired import DesiredContact
from tajo_pipelines.audience.lookup.snapshots import AddressState, CustomerContacts
from tajo_pipelines.engine.items import Result
from tajo_pipelines.state.people.contacts import Block, ChannelState, ContactState

FLAGS: dict[Channel, str] = {"email": "emailBlacklisted", "sms": "smsBlacklisted"}


@dataclass(frozen=True, slots=True)
class Step:
    place: AddressState
    action: str
    """create, update, block, unblock, rename or release."""
    body: dict[str, Any] = field(repr=False)
    """Empty when Brevo is already right, and only our state changes."""
    intent: ContactState
    """The state to save before the call. It must hold whether or not the call lands."""
    after: ContactState
    result: Result | None
    """None when another step must follow."""
    kept_blocks: dict[str, bool] = field(default_factory=dict)
    """Blocks that an update repeats. Brevo does not promise to keep a flag that is left out."""
    destination: ContactState | None = None
    """For a rename: the state of the new address, as it was looked up."""

    @property
    def is_sensitive(self) -> bool:
        """True if it makes a contact mailable in a way that could undo someone else's block."""
        return self.action in ("rename", "unblock")

    @property
    def needs_statistics(self) -> bool:
        """True if we must first look for an opt-out that our block, or an inherited one, hides.

        Such an opt-out forbids a sensitive step. If the customer is about to lose this contact, it must also
        be carried to their next one.
        """
        state = self.place.state
        had_customer = state.customer_id is not None and not state.is_released
        is_lost = self.after.is_released or self.after.customer_id != state.customer_id
        may_hide_one = state.email.block is Block.OURS or "email" in state.inherited
        return self.is_sensitive or (had_customer and is_lost and may_hide_one)


def blocked_by_us(channel: ChannelState, now: datetime) -> ChannelState:
    """The channel's state just before we ask Brevo to block it."""
    block = Block.FOREIGN if channel.block is Block.FOREIGN else Block.OURS
    return channel.model_copy(
        update={"block": block, "blocked_at": now, "held_until": None, "lifted_after": None}
    )


def known_blocked(channel: ChannelState, answered_at: datetime | None = None) -> ChannelState:
    """The channel's state once Brevo has confirmed our block, after we read the consent of that date."""
    times = filter(None, (channel.held_until, channel.blocked_at, answered_at))
    return (
        channel.model_copy(update={"held_until": max(times, default=None)})
        if channel.block is Block.OURS
        else channel
    )


def seen_mailable(place: AddressState, view: CustomerContacts) -> dict[str, Any]:
    """What to save ahead of a block, a rename or a lift, so that only later opt-outs count against it."""
    return {} if place.is_blocked("email") else {"mailable_at": view.looked_at}


def missing_opt_outs(place: AddressState, view: CustomerContacts) -> set[Channel]:
    """The channels on which the person has opted out in Brevo, and this contact does not show it."""
    return {channel for channel in CHANNELS if channel in view.opted_out} - place.foreign_channels()


def our_lists(place: AddressState, desired: DesiredContact, view: CustomerContacts) -> frozenset[int]:
    """The lists that an opt-out takes this contact off."""
    return place.list_ids & (place.state.list_ids | desired.rule_list_ids | view.account.former_list_ids)


def kept_blocks(place: AddressState, desired: DesiredContact, view: CustomerContacts) -> dict[str, bool]:
    # Every contact that we create without a number has an SMS block. Skip it, unless it holds an opt-out.
    has_opt_out = "sms" in place.foreign_channels() or "sms" in view.opted_out
    is_idle = place.snapshot and "SMS" not in place.snapshot.values and not has_opt_out
    channels = CHANNELS[:1] if is_idle and desired.sms_consent is not Consent.WITHDRAWN else CHANNELS
    return {FLAGS[channel]: True for channel in channels if place.is_blocked(channel)}


def is_withdrawn_since(
    desired: DesiredContact, withdrawn_at: Mapping[str, datetime], read_at: datetime
) -> bool:
    """True if the opt-out lane saw this consent withdrawn after this read, or in the same second."""
    given = (channel for channel in CHANNELS if desired.consent(channel) is Consent.GIVEN)
    return any(channel in withdrawn_at and withdrawn_at[channel] >= read_at for channel in given)
