"""Who blocked a contact: we, or someone else. Brevo does not record it, so we work it out. Pure."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from tajo_pipelines.audience.consent import Channel
from tajo_pipelines.audience.snapshots import AddressState
from tajo_pipelines.brevo.models import Statistics
from tajo_pipelines.state.contacts import Block, ChannelState, ContactState
from tajo_pipelines.state.directory import BrevoSnapshot

# How far apart our clock and Brevo's may put one event.
_SAME_MOMENT = timedelta(minutes=2)


def vacated(state: ContactState) -> ContactState:
    """The state of an address whose contact has gone. Only blocks that someone else set are kept."""
    email, sms = (
        _remembered(ChannelState(block=Block.FOREIGN)) if c.block is Block.FOREIGN else ChannelState()
        for c in (state.email, state.sms)
    )
    # If an order of ours was on its way here, Brevo will make a contact for it.
    return ContactState(
        address=state.address, email=email, sms=sms, may_be_ours=True, revision=state.revision
    )


def moved(state: ContactState, to: ContactState) -> ContactState:
    """The state of a renamed contact, at its new address."""
    if to.contact_id == state.contact_id and to.customer_id:
        # Another customer has taken the contact over since. It stays theirs, but we must still block any
        # channel that we made mailable.
        email, sms = (
            new.model_copy(update={"is_granted": new.is_granted or old.is_granted})
            for old, new in ((state.email, to.email), (state.sms, to.sms))
        )
        return to.model_copy(update={"email": email, "sms": sms, "list_ids": to.list_ids | state.list_ids})
    email, sms = (
        _remembered(new if new.block is Block.FOREIGN else old)
        for old, new in ((state.email, to.email), (state.sms, to.sms))
    )
    return state.model_copy(
        update={"address": to.address, "revision": to.revision, "email": email, "sms": sms}
    )


def _remembered(channel: ChannelState) -> ChannelState:
    """Mark another's block as remembered.

    Brevo lifts blocks when an address changes, so a contact that is mailable afterwards does not show that
    the person signed up again.
    """
    return channel.model_copy(update={"is_remembered": channel.block is Block.FOREIGN, "held_until": None})


def observe(state: ContactState, seen: BrevoSnapshot, now: datetime) -> ContactState:
    """Update the state from what Brevo shows.

    A block is ours only if we created the contact blocked, or saw it mailable just before we blocked it.
    """
    if state.contact_id not in (None, seen.contact_id):
        is_recreated = state.rewritten_until is not None and seen.created_at <= state.rewritten_until
        state = vacated(state).model_copy(
            update={
                "customer_id": state.customer_id,
                "is_released": state.is_released,
                "is_recreated": is_recreated,
            }
        )
    asked_at = state.asked_at or seen.created_at
    due_at = max(asked_at, state.due_at or asked_at)
    is_as_asked = asked_at - _SAME_MOMENT <= seen.created_at <= due_at + _SAME_MOMENT
    # Only then can a block that has gone be someone else's doing.
    is_untouched = state.contact_id is not None and not (state.exposed_at or state.due_at)
    email, sms = (
        _seen_blocked(channel, is_as_asked) if is_blocked else _seen_mailable(channel, is_untouched, now)
        for channel, is_blocked in ((state.email, seen.email_blocked), (state.sms, seen.sms_blocked))
    )
    if state.exposed_at and state.sms.block is not Block.NONE and not seen.sms_blocked:
        # If our rename lifted this block, we must put it back.
        sms = sms.model_copy(update={"is_granted": True})
    # An import that is still under way may yet lift a block that is not ours.
    is_at_risk = state.due_at is not None and now < state.due_at and email.block is Block.FOREIGN
    forgotten = {name for name, c in (("email", email), ("sms", sms)) if c.forgotten_at == now}
    return state.model_copy(
        update={
            "contact_id": seen.contact_id,
            "asked_at": None,
            "due_at": state.due_at if is_at_risk else None,
            "email": email,
            "sms": sms,
            "inherited": state.inherited - forgotten,
            "member_of": state.member_of & seen.list_ids,
            "may_be_ours": state.may_be_ours and is_as_asked,
        }
    )


def _seen_blocked(channel: ChannelState, is_as_asked: bool) -> ChannelState:
    if channel.block is Block.OURS and is_as_asked:
        return (
            channel if channel.held_until else channel.model_copy(update={"held_until": channel.blocked_at})
        )
    return channel.model_copy(update={"block": Block.FOREIGN, "is_remembered": False, "held_until": None})


def _seen_mailable(channel: ChannelState, is_untouched: bool, now: datetime) -> ChannelState:
    """The state of a channel that Brevo shows as mailable.

    Another's block is forgotten only if someone else lifted it from this same contact.
    """
    if channel.block is Block.NONE:
        return channel
    if channel.block is Block.OURS:
        lifted_after = channel.held_until if is_untouched else None
        return channel.model_copy(
            update={"block": Block.NONE, "held_until": None, "lifted_after": lifted_after}
        )
    if channel.is_remembered or not is_untouched:
        return _remembered(channel)
    if channel.blocked_at and now - channel.blocked_at < _SAME_MOMENT:
        return channel  # we have just carried the block here, and a read may trail a write
    return channel.model_copy(update={"block": Block.NONE, "forgotten_at": now})


def objections(place: AddressState, statistics: Sequence[Statistics], now: datetime) -> set[Channel]:
    """The channels on which the contact's statistics show an opt-out that its block flag does not.

    That happens when the person opts out while we have them blocked, or just before our rename or unblock
    lands.
    """
    by_user = [e.event_time for s in statistics for e in s.unsubscriptions.user_unsubscription]
    by_admin = [e.event_time for s in statistics for e in s.unsubscriptions.admin_unsubscription]
    by_email = by_user + [e.event_time for s in statistics for e in (*s.complaints, *s.hard_bounces)]
    email, sms, exposed_at = place.state.email, place.state.sms, place.state.exposed_at
    if over_at := email.forgotten_at:
        by_user, by_admin, by_email = (
            [at for at in events if at >= over_at - _SAME_MOMENT] for events in (by_user, by_admin, by_email)
        )
    # Brevo may list our own blocks as unsubscribes by an admin.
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
    # Brevo's events do not name a channel. If the email is blocked, they are about that. Otherwise they may
    # be about SMS.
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


def _may_hide_a_stop(place: AddressState, now: datetime) -> bool:
    """True if the person may have texted STOP after we unblocked them. Brevo records no event for that."""
    state, number = place.state, place.snapshot and place.snapshot.values.get("SMS")
    if not (state.exposed_at and state.sms.blocked_at and number):
        return False
    was_lifting = state.sms.is_granted and state.sms.blocked_at < state.exposed_at
    may_have_landed = number == state.written.get("SMS", number)
    return (
        was_lifting and may_have_landed and place.is_blocked("sms") and now - state.exposed_at > _SAME_MOMENT
    )


def reconciled(
    stored: dict[str, ContactState], seen: dict[str, BrevoSnapshot], now: datetime
) -> dict[str, ContactState]:
    """Our states, brought in line with the contacts as Brevo has them."""
    states = dict(stored)
    address_of = {contact.contact_id: address for address, contact in seen.items()}
    renamed = [
        (state, address_of[state.contact_id])
        for state in stored.values()
        if state.contact_id in address_of and address_of[state.contact_id] != state.address
    ]
    for state, _ in renamed:
        states[state.address] = vacated(state)
    for state, address in renamed:
        states[address] = moved(state, states.get(address) or ContactState(address=address))
    for address, contact in seen.items():
        states[address] = observe(states.get(address) or ContactState(address=address), contact, now)
    return states
