"""What delivering customers would do, and why, found out by reading only."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from tajo_pipelines.audience.consent import CHANNELS
from tajo_pipelines.audience.desired import DesiredContact
from tajo_pipelines.audience.directory import page_through
from tajo_pipelines.audience.lookup import ContactLookup, FindMany
from tajo_pipelines.audience.plan import plan
from tajo_pipelines.audience.snapshots import AddressState, CustomerContacts
from tajo_pipelines.audience.step import Step
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.items import Forecast, Item, Result
from tajo_pipelines.state.contacts import Block
from tajo_pipelines.state.records import Outcome, RecordState


def forecast(
    connection: Connection, items: Sequence[Item[DesiredContact]], read_at: datetime
) -> list[Forecast]:
    """If Brevo has refused this very version, or its number, we assume that it would do so again."""
    known = connection.record_states([item.record_id for item in items])
    sendable = [
        without_number(item, why) if (why := number_refusal(item, known.get(item.record_id))) else item
        for item in items
    ]
    forecasts = look_ahead(connection, sendable, read_at, lambda sought: page_through(connection, sought))
    return [
        Forecast(state.outcome, state.reason, facts=ahead.facts)
        if ahead.payload and (state := known.get(item.record_id)) and was_rejected(item, state)
        else ahead
        for item, ahead in zip(items, forecasts, strict=True)
    ]


def look_ahead(
    connection: Connection, items: Sequence[Item[DesiredContact]], read_at: datetime, find_many: FindMany
) -> list[Forecast]:
    """The forecast by the consent table alone, ignoring what Brevo has refused before."""
    lookup = ContactLookup(connection, find_many)
    views = lookup.fetch([item.desired for item in items]).views
    forecasts = []
    for item, view in zip(items, views, strict=True):
        step = _plan(connection, item.desired, view, read_at)
        if isinstance(step, Step) and step.action == "unblock":
            # Only the statistics can tell whether a block of ours may be lifted.
            view = ContactLookup(connection).fetch([item.desired], with_statistics=[item.record_id]).views[0]
            step = _plan(connection, item.desired, view, read_at)
        facts = tuple(_facts(item.desired, view))
        result = step if isinstance(step, Result) else step.result
        if isinstance(step, Step) and (step.body or result is None):
            empty = [
                name
                for name in step.body.get("attributes", ())
                if step.place.snapshot and name not in step.place.snapshot.values
            ]
            reason = result.reason if result else None
            forecasts.append(Forecast(step.action, reason, step.body, facts, tuple(empty)))
        elif result:
            forecasts.append(Forecast(result.outcome.value, result.reason, None, facts))
    return forecasts


def number_refusal(item: Item[DesiredContact], state: RecordState | None) -> str | None:
    """Why Brevo would not have this very version's number. Only a write can find that out."""
    if (
        state
        and state.settled_hash == item.payload_hash
        and state.reason in ("number_shared", "number_refused")
    ):
        return state.reason
    return None


def without_number(item: Item[DesiredContact], why: str) -> Item[DesiredContact]:
    return replace(item, desired=item.desired.without_number(why))


def was_rejected(item: Item[DesiredContact], state: RecordState | None) -> bool:
    return state is not None and state.outcome == Outcome.REJECTED and state.settled_hash == item.payload_hash


def _plan(
    connection: Connection, desired: DesiredContact, view: CustomerContacts, read_at: datetime
) -> Step | Result:
    return plan(desired, view, read_at, connection.sync.clock.now(), connection.sync.db.hasher)


def _facts(desired: DesiredContact, view: CustomerContacts) -> Iterator[str]:
    if view.is_erased:
        return
    if view.own and view.own.snapshot and (view.has_moved or view.here is None):
        yield f"Brevo, at an earlier address: {_describe(view.own, desired)}"
    if view.here and view.here.snapshot:
        yield f"Brevo: {_describe(view.here, desired)}"
    elif view.here and desired.has_answered:
        yield f"Brevo: no contact has this address{' any more' if view.here.is_deleted else ''}."
    for channel in sorted(view.opted_out):
        yield f"Remembered: this person's {channel} was blocked in Brevo, and not by Tajo."


def _describe(place: AddressState, desired: DesiredContact) -> str:
    assert place.snapshot
    by = {Block.OURS: "blocked by Tajo", Block.FOREIGN: "blocked, not by Tajo", Block.NONE: "blocked"}
    parts = [
        f"{c} is {by[place.channel(c).block] if place.is_blocked(c) else 'not blocked'}" for c in CHANNELS
    ]
    membership = "on" if desired.list_id in place.snapshot.list_ids else "not on"
    return f"contact {place.snapshot.contact_id} is {membership} list {desired.list_id}; {'; '.join(parts)}."
