"""Who blocked a contact: we, or someone else. Brevo does not record it, so we work it out. Pure."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from tajo_pipelines.audience.lookup.snapshots import AddressState
from tajo_pipelines.brevo.models import Statistics
from tajo_pipelines.state.people.contacts import Block, ChannelState, ContactState
from tajo_pipelines.state.people.directory import BrevoSnapshot

# How far apart our clock and Brevo's may put one event.
_SAME_MOMENT = timedelta(minutes=2)
# How long Brevo's rate limits can hold up one look-up or one write.
_LONGEST_WAIT = timedelta(hours=2)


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


def counts_from(state: ContactState) -> datetime | None:
    """The time from which an opt-out in the contact's statistics counts. None if its flag tells all.

    The flag hides an opt-out that falls under another block, or that our rename or lift has undone. An
    opt-out from before we saw the contact mailable is over: the person has signed up again.
    """
    email, starts = state.email, [state.exposed_at]
    if email.block is Block.OURS and email.blocked_at:
        # Without `mailable_at`, we know only that the look-up came shortly before the block.
        looked_at = max(filter(None, (email.forgotten_at, email.blocked_at - _LONGEST_WAIT)))
        starts.append(state.mailable_at or looked_at)
    elif state.exposed_at and email.block is Block.NONE:
        starts.append(state.mailable_at)
    elif "email" in state.inherited:
        # No margin but Brevo's rounding, or the earlier customer's own opt-out could count.
        start = state.inherited_at or state.decided_at
        return start and start.replace(microsecond=0)
    start = min(filter(None, starts), default=None)
    return start and start - _SAME_MOMENT


def examined(
    place: AddressState, statistics: Sequence[Statistics], now: datetime, *, is_writer: bool
) -> tuple[ContactState, bool]:
    """The state once the contact's statistics have been read, and whether a write of ours undid an opt-out.

    Only the sync that sent a rename or a lift knows at once that it is no longer on its way.
    """
    state, opt_outs = place.state, _email_opt_outs(place, statistics)
    exposed_at, is_blocked = state.exposed_at, place.is_blocked("email")
    is_undone = not is_blocked and any(exposed_at and at <= exposed_at + _LONGEST_WAIT for at in opt_outs)
    changes: dict[str, object] = {}
    if opt_outs and is_blocked:
        changes["email"] = state.email.model_copy(update={"block": Block.FOREIGN})
        changes["inherited"] = state.inherited - {"email"}
    elif is_undone and "email" not in state.inherited:
        # A remembered block is left as it is, and this one must be put back.
        changes["email"] = state.email.model_copy(update={"block": Block.NONE, "is_remembered": False})
    if _may_hide_a_stop(place, now):
        changes["sms"] = state.sms.model_copy(update={"block": Block.FOREIGN})
    if exposed_at and (is_writer or is_undone or now - exposed_at > _LONGEST_WAIT):
        changes["exposed_at"] = None
    return state.model_copy(update=changes), is_undone


def _email_opt_outs(place: AddressState, statistics: Sequence[Statistics]) -> list[datetime]:
    """The times of the opt-outs that count. Brevo's statistics are about email, never about SMS."""
    start = counts_from(place.state)
    by_admin = [e.event_time for s in statistics for e in s.unsubscriptions.admin_unsubscription]
    by_others = [
        event.event_time
        for s in statistics
        for event in (*s.unsubscriptions.user_unsubscription, *s.complaints, *s.hard_bounces)
    ]
    by_others += [at for at in by_admin if not _may_be_our_block(place, at)]
    return [at for at in by_others if start and at >= start]


def _may_be_our_block(place: AddressState, at: datetime) -> bool:
    """Brevo may list our own blocks, the last one and any before it, as unsubscribes by an admin."""
    state, blocked_at = place.state, place.state.email.blocked_at
    if blocked_at and place.snapshot:
        blocked_at = max(blocked_at, place.snapshot.created_at)  # a create may have been held up
    if any(sent and abs(at - sent) <= _SAME_MOMENT for sent in (blocked_at, state.sms.blocked_at)):
        return True
    return blocked_at is not None and at <= min(blocked_at, state.mailable_at or blocked_at) + _SAME_MOMENT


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
