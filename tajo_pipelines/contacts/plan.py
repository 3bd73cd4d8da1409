"""The next write for one customer, given what Brevo has. Pure."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from tajo_pipelines.contacts.attributes import differences, hashes
from tajo_pipelines.contacts.consent import GRANTING, Action, Consent, Standing, decide
from tajo_pipelines.contacts.mapping import Wanted, is_valid_address
from tajo_pipelines.contacts.memory import CHANNELS, Channel, Place, View
from tajo_pipelines.contacts.results import result_of
from tajo_pipelines.engine.items import Result
from tajo_pipelines.state.contacts import Block, ChannelState, ContactState
from tajo_pipelines.state.hash_key import Hasher
from tajo_pipelines.state.records import Outcome

FLAGS: dict[Channel, str] = {"email": "emailBlacklisted", "sms": "smsBlacklisted"}


@dataclass(frozen=True, slots=True)
class Step:
    place: Place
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
        """An opt-out may hide under a block of ours: it bars a lift, and must follow the person."""
        is_leaving_our_block = self.action == "release" and self.place.state.email.block is Block.OURS
        return self.is_sensitive or is_leaving_our_block


def blocked_by_us(channel: ChannelState, now: datetime) -> ChannelState:
    block = Block.FOREIGN if channel.block is Block.FOREIGN else Block.OURS
    return channel.model_copy(update={"block": block, "blocked_at": now})


def plan(wanted: Wanted, view: View, read_at: datetime, now: datetime, hasher: Hasher) -> Step | Result:
    """A result alone means that nothing changes, in Brevo or in contact state."""
    wanted = wanted.without_person("erased") if view.is_erased else wanted
    return _Planner(wanted, view, read_at, now, hasher).next_step()


@dataclass(frozen=True, slots=True)
class _Planner:
    wanted: Wanted
    view: View
    read_at: datetime
    now: datetime
    hasher: Hasher

    def next_step(self) -> Step | Result:
        own, here = self.view.own, self.view.here
        if own and here and self.view.has_moved:
            # A create that never landed must not go on passing for their contact beside a real one.
            was_never_made = not (own.seen or own.is_deleted) and self.wanted.has_answered
            if here.seen or was_never_made or (own.seen and own.state.inherited):
                return self._release(own)
            if own.seen:
                return self._converge(own, is_left_behind=True)
        place = here or own
        if place is None:
            return result_of(self.wanted, self.view, {"email": Action.NOTHING, "sms": Action.NOTHING})
        return self._converge(place, is_left_behind=False)

    def _actions(self, place: Place) -> dict[Channel, Action]:
        view, actions = self.view, {}
        is_deleted = any(other.is_deleted for other in view.places) and not (view.here and view.here.seen)
        is_theirs = place.state.customer_id == self.wanted.customer_id or self._takes_over(place)
        answers_for_number = is_theirs or place.state.is_released
        for channel, consent in zip(
            CHANNELS, (self.wanted.email_consent, self.wanted.sms_consent), strict=True
        ):
            is_foreign = channel in view.opted_out or any(
                channel in p.foreign_channels() for p in view.places
            )
            standing = Standing(
                exists=place.seen is not None,
                is_blocked=place.is_blocked(channel),
                is_barred=is_foreign or is_deleted,
                # An address is whoever's has it now, but a number stays with the contact's own customer.
                is_granted=place.channel(channel).is_granted and (channel == "email" or answers_for_number),
            )
            actions[channel] = decide(consent, standing) if consent else Action.NOTHING
        return actions

    def _converge(self, place: Place, *, is_left_behind: bool) -> Step | Result:
        """Bring one contact in line. One that is left behind is at the customer's earlier address."""
        actions = self._actions(place)
        if place.seen is None:
            return (
                self._create(place, actions)
                if Action.CREATE in actions.values()
                else result_of(self.wanted, self.view, actions)
            )
        # A rename lifts any block, so only a contact that is to be mailable is renamed.
        is_rename = is_left_behind and actions["email"] in GRANTING
        blocks = {channel for channel in CHANNELS if actions[channel] is Action.BLOCK}
        for channel in CHANNELS:
            # An opt-out follows the person to a contact that has not had it, and no mailable orphan is left.
            is_carried = channel in self.view.opted_out and channel not in place.foreign_channels()
            if is_carried or (is_left_behind and actions[channel] is Action.REPORT):
                blocks.add(channel)
        grants = {channel for channel in CHANNELS if actions[channel] in GRANTING}
        body, intent, after = self._changes(place, grants, blocks)
        if is_rename:
            body.setdefault("attributes", {})["EMAIL"] = self.wanted.email
            body |= {FLAGS["sms"]: True} if place.is_blocked("sms") and "sms" not in grants else {}
            intent["email"] = intent["email"].model_copy(update={"is_granted": True})
            after["email"] = after["email"].model_copy(update={"is_granted": True})
        is_lift = any(body.get(flag) is False for flag in FLAGS.values())
        is_block = any(body.get(FLAGS[channel]) for channel in blocks) or "unlinkListIds" in body
        is_handover = self._takes_over(place)
        if is_rename or is_lift or is_block or is_handover:
            if place.state.decided_at and place.state.decided_at > self.read_at:
                return Result(Outcome.STALE)
            if is_rename or not is_left_behind:
                intent["decided_at"] = self.read_at
        if is_handover:
            intent |= self._handover(place)
        if is_rename or is_lift:
            intent["exposed_at"] = self.now
        action = "rename" if is_rename else "unblock" if is_lift else "block" if is_block else "update"
        return self._step(
            place,
            action,
            body,
            intent,
            after,
            result_of(self.wanted, self.view, actions, action if body else None),
        )

    def _takes_over(self, place: Place) -> bool:
        """Whether the contact becomes this customer's, so that its blocks follow them from now on."""
        is_theirs = place.state.customer_id == self.wanted.customer_id and not place.state.is_released
        return self.wanted.has_answered and not is_theirs

    def _handover(self, place: Place) -> dict[str, Any]:
        change: dict[str, Any] = {"customer_id": self.wanted.customer_id, "is_released": False}
        is_anothers = place.state.customer_id not in (None, self.wanted.customer_id)
        return change | ({"inherited": frozenset(place.foreign_channels())} if is_anothers else {})

    def _release(self, own: Place) -> Step:
        """The customer's contact is to be another, so the old one is blocked and let go."""
        blocks: set[Channel] = {"email", "sms"} if own.state.sms.is_granted else {"email"}
        body, intent, after = self._changes(own, set(), blocks) if own.seen else ({}, {}, {})
        if blank := differences(self.hasher, own, {"SMS": None}):
            body["attributes"] = blank
        return self._step(own, "release", body, intent, after | {"is_released": True}, None)

    def _create(self, place: Place, actions: Mapping[Channel, Action]) -> Step | Result:
        wanted = self.wanted
        if not is_valid_address(wanted.email or ""):
            return Result(Outcome.FILTERED, "invalid_email")
        grants = {channel for channel in CHANNELS if actions[channel] is Action.CREATE}
        attributes = self._attributes(place, grants, set())
        body: dict[str, Any] = {"email": wanted.email, "ext_id": wanted.ext_id, "attributes": attributes}
        intent: dict[str, Any] = {
            **self._handover(place),
            "asked_at": self.now,
            "due_at": None,
            "decided_at": self.read_at,
            "written": hashes(self.hasher, attributes),
        }
        after: dict[str, Any] = {"asked_at": None}
        for channel in CHANNELS:
            if channel in grants:
                intent[channel] = place.channel(channel).model_copy(update={"is_granted": True})
                after[channel] = ChannelState(is_granted=True)
            else:
                # Brevo has no "never asked": without the flag, a new contact is mailable.
                body[FLAGS[channel]] = True
                intent[channel] = blocked_by_us(place.channel(channel), self.now)
        if "email" in grants:
            body["listIds"] = [wanted.list_id]
            intent["list_ids"] = frozenset([wanted.list_id])
        return self._step(
            place, "create", body, intent, after, result_of(self.wanted, self.view, actions, "create")
        )

    def _changes(
        self, place: Place, grants: set[Channel], blocks: set[Channel]
    ) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        """The body of an update, and the changes to our state before and after it."""
        assert place.seen
        state, list_id = place.state, self.wanted.list_id
        body: dict[str, Any] = {}
        intent: dict[str, Any] = {"email": state.email, "sms": state.sms}
        after: dict[str, Any] = {}
        if attributes := self._attributes(place, grants, blocks):
            body["attributes"] = attributes
            # A value that we wrote stays ours until the call that erases it is confirmed.
            intent["written"] = state.written | hashes(self.hasher, attributes)
            after["written"] = {n: h for n, h in intent["written"].items() if attributes.get(n) != ""}
        if "email" in grants and list_id not in place.seen.list_ids | place.seen.left_list_ids:
            body["listIds"] = [list_id]
            intent["list_ids"] = state.list_ids | {list_id}
        if "email" in blocks:
            after["list_ids"] = frozenset()
            if lists := place.seen.list_ids & (state.list_ids | {list_id}):
                body["unlinkListIds"] = sorted(lists)
        for channel in CHANNELS:
            current = place.channel(channel)
            if channel in blocks:
                if not place.is_blocked(channel):
                    body[FLAGS[channel]] = True
                    intent[channel] = current = blocked_by_us(current, self.now)
                block = Block.FOREIGN if channel in self.view.opted_out else current.block
                after[channel] = current.model_copy(update={"is_granted": False, "block": block})
            elif channel in grants:
                if place.is_blocked(channel):
                    body[FLAGS[channel]] = False
                reaches = "listIds" in body if channel == "email" else "SMS" in attributes
                if place.is_blocked(channel) or reaches:
                    intent[channel] = current = current.model_copy(update={"is_granted": True})
                after[channel] = current.model_copy(update={"block": Block.NONE})
        return body, intent, after

    def _attributes(self, place: Place, grants: set[Channel], blocks: set[Channel]) -> dict[str, Any]:
        wanted = self.wanted
        values = {n: v for n, v in wanted.attributes.items() if grants and (n != "SMS" or "sms" in grants)}
        # A number that the contact's customer no longer answers for must be free for whoever has it next.
        is_lapsed = wanted.sms_consent is Consent.ABSENT and "sms" in blocks
        is_anothers = place.state.customer_id != wanted.customer_id and self._takes_over(place)
        if is_lapsed or (is_anothers and "sms" not in grants):
            values["SMS"] = None
        return differences(self.hasher, place, values)

    def _step(
        self,
        place: Place,
        action: str,
        body: dict[str, Any],
        intent: dict[str, Any],
        after: dict[str, Any],
        result: Result | None,
    ) -> Step:
        before = place.state.model_copy(update=intent)
        return Step(place, action, body, before, before.model_copy(update=after), result, self._kept(place))

    def _kept(self, place: Place) -> dict[str, bool]:
        # Every contact that we create without a number has an SMS block, which guards nothing.
        is_idle = place.seen and "SMS" not in place.seen.values and "sms" not in place.foreign_channels()
        channels = CHANNELS[:1] if is_idle and self.wanted.sms_consent is not Consent.WITHDRAWN else CHANNELS
        return {FLAGS[channel]: True for channel in channels if place.is_blocked(channel)}
