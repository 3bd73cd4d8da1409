"""The next write for one customer, given what Brevo has. Pure."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from tajo_pipelines.contacts.consent import GRANTING, Action, Consent, Standing, decide
from tajo_pipelines.contacts.mapping import Wanted, is_valid_address
from tajo_pipelines.contacts.memory import CHANNELS, Channel, Place, View, value_hash
from tajo_pipelines.engine.items import Result
from tajo_pipelines.state.contacts import Block, ChannelState, ContactState
from tajo_pipelines.state.hash_key import Hasher
from tajo_pipelines.state.records import Outcome

Actions = Mapping[Channel, Action]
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
            if here.seen:
                return self._release(own)
            if own.seen:
                return self._converge(own, is_left_behind=True)
        place = here or own
        if place is None:
            return self._result({"email": Action.NOTHING, "sms": Action.NOTHING})
        return self._converge(place, is_left_behind=False)

    def _actions(self, place: Place) -> dict[Channel, Action]:
        view, actions = self.view, {}
        is_deleted = any(other.is_deleted for other in view.places) and not (view.here and view.here.seen)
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
                is_granted=place.channel(channel).is_granted,
            )
            actions[channel] = decide(consent, standing) if consent else Action.NOTHING
        return actions

    def _converge(self, place: Place, *, is_left_behind: bool) -> Step | Result:
        """Bring one contact in line. One that is left behind is at the customer's earlier address."""
        actions = self._actions(place)
        if place.seen is None:
            return (
                self._create(place, actions) if Action.CREATE in actions.values() else self._result(actions)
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
            intent |= {"customer_id": self.wanted.customer_id, "is_released": False}
        if is_rename or is_lift:
            intent["exposed_at"] = self.now
        action = "rename" if is_rename else "unblock" if is_lift else "block" if is_block else "update"
        return self._step(place, action, body, intent, after, self._result(actions, action if body else None))

    def _takes_over(self, place: Place) -> bool:
        """Whether the contact becomes this customer's, so that its blocks follow them from now on."""
        wanted, state = self.wanted, place.state
        if state.customer_id == wanted.customer_id:
            return state.is_released and wanted.has_answered
        # An opt-out that was made in another customer's time is not this one's.
        is_anothers_opt_out = state.customer_id is not None and "email" in place.foreign_channels()
        return wanted.has_answered and not is_anothers_opt_out

    def _release(self, own: Place) -> Step:
        """The new address has a contact already, so the old one is blocked and let go."""
        blocks: set[Channel] = {"email", "sms"} if own.state.sms.is_granted else {"email"}
        body, intent, after = self._changes(own, set(), blocks) if own.seen else ({}, {}, {})
        if self._holds_our_value(own, "SMS"):
            body["attributes"] = {"SMS": ""}
        return self._step(own, "release", body, intent, after | {"is_released": True}, None)

    def _create(self, place: Place, actions: Actions) -> Step | Result:
        wanted = self.wanted
        if not is_valid_address(wanted.email or ""):
            return Result(Outcome.FILTERED, "invalid_email")
        grants = {channel for channel in CHANNELS if actions[channel] is Action.CREATE}
        attributes = self._attributes(place, grants)
        body: dict[str, Any] = {"email": wanted.email, "ext_id": wanted.ext_id, "attributes": attributes}
        intent: dict[str, Any] = {
            "customer_id": wanted.customer_id,
            "is_released": False,
            "asked_at": self.now,
            "due_at": None,
            "decided_at": self.read_at,
            "written": self._hashes(attributes),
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
        return self._step(place, "create", body, intent, after, self._result(actions, "create"))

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
            intent["written"] = state.written | self._hashes(attributes)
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

    def _attributes(
        self, place: Place, grants: set[Channel], blocks: set[Channel] | None = None
    ) -> dict[str, Any]:
        """Those that differ. A blank erases only a value that we wrote."""
        held = place.seen.values if place.seen else {}
        changes: dict[str, Any] = {}
        for name, value in self.wanted.attributes.items() if grants else ():
            if name == "SMS" and "sms" not in grants:
                continue
            if value is None:
                changes |= {name: ""} if self._holds_our_value(place, name) else {}
            elif held.get(name) != value_hash(self.hasher, name, value):
                changes[name] = value
        # A number that the customer no longer answers for must be free for whoever has it next.
        is_lapsed = self.wanted.sms_consent is Consent.ABSENT and "sms" in (blocks or ())
        is_anothers = place.state.customer_id != self.wanted.customer_id and self._takes_over(place)
        is_number_gone = is_lapsed or (is_anothers and "sms" not in grants)
        return changes | ({"SMS": ""} if is_number_gone and self._holds_our_value(place, "SMS") else {})

    def _holds_our_value(self, place: Place, name: str) -> bool:
        held = place.seen.values.get(name) if place.seen else None
        return held is not None and held == place.state.written.get(name)

    def _hashes(self, attributes: dict[str, Any]) -> dict[str, str]:
        return {
            name: value_hash(self.hasher, name, value) for name, value in attributes.items() if value != ""
        }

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

    def _result(self, actions: Actions, written: str | None = None) -> Result:
        wanted, view = self.wanted, self.view
        if actions["email"] is Action.REPORT or (
            actions["sms"] is Action.REPORT and actions["email"] is Action.NOTHING
        ):
            is_deleted = any(place.is_deleted for place in view.places)
            return Result(Outcome.FILTERED, "contact_deleted" if is_deleted else "subscribed_but_blocked")
        if not written and all(action is Action.NOTHING for action in actions.values()):
            refused = "unsubscribed" if wanted.email_consent is Consent.WITHDRAWN else "no_consent"
            return Result(Outcome.FILTERED, wanted.note or refused)
        note = "sms_blocked" if actions["sms"] is Action.REPORT else wanted.note
        done = {"create": "created", "update": "updated", "rename": "renamed", "unblock": "unblocked"}
        is_blocked = actions["email"] is Action.BLOCK
        reason = note or (
            "blocked" if is_blocked else done.get(written or "", "sms_withdrawn" if written else None)
        )
        return Result(Outcome.DELIVERED if written else Outcome.UNCHANGED, reason)
