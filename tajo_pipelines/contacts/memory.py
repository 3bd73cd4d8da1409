"""What a sight of a contact teaches us about who blocked it. Pure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from tajo_pipelines.brevo.models import Contact, Statistics
from tajo_pipelines.contacts.mapping import normal_address
from tajo_pipelines.state.contacts import Block, ChannelState, ContactState
from tajo_pipelines.state.directory import Seen
from tajo_pipelines.state.hash_key import Hasher

Channel = Literal["email", "sms"]
CHANNELS: tuple[Channel, ...] = ("email", "sms")

# How far apart our clock and Brevo's may put one event.
_SAME_MOMENT = timedelta(minutes=2)


@dataclass(frozen=True, slots=True)
class Place:
    """An address: what we remember of it, and the contact that Brevo has there."""

    state: ContactState
    seen: Seen | None = None

    @property
    def is_deleted(self) -> bool:
        return self.seen is None and self.state.contact_id is not None

    def channel(self, channel: Channel) -> ChannelState:
        return self.state.email if channel == "email" else self.state.sms

    def is_blocked(self, channel: Channel) -> bool:
        return self.seen is not None and (
            self.seen.email_blocked if channel == "email" else self.seen.sms_blocked
        )

    def foreign_channels(self) -> set[Channel]:
        return {channel for channel in CHANNELS if self.channel(channel).block is Block.FOREIGN}


@dataclass(frozen=True, slots=True)
class View:
    """Everything that bears on one customer."""

    own: Place | None = None
    """Their contact so far, which may be at an earlier address."""
    here: Place | None = None
    """Their present address."""
    opted_out: frozenset[str] = frozenset()
    is_erased: bool = False

    @property
    def places(self) -> list[Place]:
        return [place for place in (self.own, self.here) if place]

    @property
    def has_moved(self) -> bool:
        return bool(self.own and self.here and self.own.state.address != self.here.state.address)


def value_hash(hasher: Hasher, name: str, value: object) -> str:
    """Equal for a value as we send it and as Brevo gives it back."""
    if name == "SMS":
        return hasher(re.sub(r"\D", "", str(value)).removeprefix("00"))
    return hasher(repr(float(value)) if isinstance(value, int | float) else str(value).strip())


def seen_as(hasher: Hasher, contact: Contact) -> Seen:
    values = {name.upper(): value for name, value in contact.attributes.items() if value not in (None, "")}
    return Seen(
        contact_id=contact.id,
        address=hasher(normal_address(contact.email or f"contact {contact.id}")),
        created_at=contact.created_at,
        email_blocked=contact.email_blacklisted,
        sms_blocked=contact.sms_blacklisted,
        list_ids=frozenset(contact.list_ids),
        left_list_ids=frozenset(contact.list_unsubscribed or ()),
        values={name: value_hash(hasher, name, value) for name, value in values.items()},
    )


def vacated(state: ContactState) -> ContactState:
    """The address without its contact. Only the memory of others' blocks stays."""
    email, sms = (
        ChannelState(block=Block.FOREIGN if c.block is Block.FOREIGN else Block.NONE)
        for c in (state.email, state.sms)
    )
    return ContactState(address=state.address, email=email, sms=sms, revision=state.revision)


def moved(state: ContactState, to: ContactState) -> ContactState:
    """The state of a renamed contact, at its new address."""
    if to.contact_id == state.contact_id and to.customer_id:
        # Another customer has adopted it there since. It stays theirs, and what we granted stays ours to end.
        email, sms = (
            new.model_copy(update={"is_granted": new.is_granted or old.is_granted})
            for old, new in ((state.email, to.email), (state.sms, to.sms))
        )
        return to.model_copy(update={"email": email, "sms": sms, "list_ids": to.list_ids | state.list_ids})
    email, sms = (
        new if new.block is Block.FOREIGN else old
        for old, new in ((state.email, to.email), (state.sms, to.sms))
    )
    return state.model_copy(
        update={"address": to.address, "revision": to.revision, "email": email, "sms": sms}
    )


def observe(state: ContactState, seen: Seen) -> ContactState:
    """A block is ours only if we created the contact blocked, or saw it mailable just before."""
    if state.contact_id not in (None, seen.contact_id):
        state = vacated(state).model_copy(
            update={"customer_id": state.customer_id, "is_released": state.is_released}
        )
    asked_at = state.asked_at or seen.created_at
    due_at = max(asked_at, state.due_at or asked_at)
    is_as_asked = asked_at - _SAME_MOMENT <= seen.created_at <= due_at + _SAME_MOMENT

    def learn(channel: ChannelState, is_blocked: bool) -> ChannelState:
        if channel.block is Block.FOREIGN:
            return channel
        is_ours = channel.block is Block.OURS and is_as_asked
        block = Block.NONE if not is_blocked else Block.OURS if is_ours else Block.FOREIGN
        return channel if block is channel.block else channel.model_copy(update={"block": block})

    email, sms = learn(state.email, seen.email_blocked), learn(state.sms, seen.sms_blocked)
    if state.exposed_at and state.sms.block is not Block.NONE and not seen.sms_blocked:
        # If our rename lifted this block, the channel is ours to answer for.
        sms = sms.model_copy(update={"is_granted": True})
    return state.model_copy(
        update={"contact_id": seen.contact_id, "asked_at": None, "due_at": None, "email": email, "sms": sms}
    )


def objections(place: Place, statistics: Sequence[Statistics], now: datetime) -> set[Channel]:
    """The channels on which the person, or an admin, has objected where the flag cannot show it.

    That is on top of a block of ours, or in the instant before a rename or a lift undid theirs.
    """
    by_user = [e.event_time for s in statistics for e in s.unsubscriptions.user_unsubscription]
    by_admin = [e.event_time for s in statistics for e in s.unsubscriptions.admin_unsubscription]
    by_email = by_user + [e.event_time for s in statistics for e in (*s.complaints, *s.hard_bounces)]
    email, sms, exposed_at = place.state.email, place.state.sms, place.state.exposed_at
    # Our own blocks may be listed as an admin's.
    by_admin = [
        at
        for at in by_admin
        if not (email.blocked_at and at <= email.blocked_at + _SAME_MOMENT)
        and not (sms.blocked_at and abs(at - sms.blocked_at) <= _SAME_MOMENT)
    ]

    def since(events: list[datetime], start: datetime | None) -> bool:
        return start is not None and any(at >= start - _SAME_MOMENT for at in events)

    found: set[Channel] = set()
    if (email.block is Block.OURS and (by_email or by_admin)) or since(by_email + by_admin, exposed_at):
        found.add("email")
    # Events name no channel. A blocked email explains them; otherwise they may be about SMS.
    if (
        sms.block is Block.OURS
        and not place.is_blocked("email")
        and "email" not in found
        and since(by_user, sms.blocked_at)
    ):
        found.add("sms")
    if _may_hide_a_stop(place, now):
        found.add("sms")
    return found


def _may_hide_a_stop(place: Place, now: datetime) -> bool:
    """A stop leaves no event, so a lift that never landed looks like one that did and was answered by one."""
    state, number = place.state, place.seen and place.seen.values.get("SMS")
    if not (state.exposed_at and state.sms.blocked_at and number):
        return False
    was_lifting = state.sms.is_granted and state.sms.blocked_at < state.exposed_at
    may_have_landed = number == state.written.get("SMS", number)
    return (
        was_lifting and may_have_landed and place.is_blocked("sms") and now - state.exposed_at > _SAME_MOMENT
    )
