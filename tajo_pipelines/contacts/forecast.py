"""What delivering customers would do, and why, found out by reading only."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from tajo_pipelines.brevo import contacts as brevo
from tajo_pipelines.brevo.models import ContactPage
from tajo_pipelines.contacts.finder import Finder, FindMany
from tajo_pipelines.contacts.mapping import Wanted
from tajo_pipelines.contacts.memory import CHANNELS, Place, View, seen_as
from tajo_pipelines.contacts.plan import Step, plan
from tajo_pipelines.engine import publication
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.items import Forecast, Item, Result
from tajo_pipelines.state import records
from tajo_pipelines.state.contacts import Block
from tajo_pipelines.state.directory import Seen
from tajo_pipelines.state.records import Outcome, RecordState
from tajo_pipelines.state.syncs import Publication


def forecast(connection: Connection, items: Sequence[Item[Wanted]], read_at: datetime) -> list[Forecast]:
    """What Brevo has refused of this very version, it is taken to refuse still."""
    known = record_states(connection, [item.record_id for item in items])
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


def record_states(connection: Connection, record_ids: Sequence[str]) -> dict[str, RecordState]:
    """For the shop and account that the connection opens, published or not."""
    opened = Publication(connection.sync.name, shop_id=connection.shop.id, account_id=connection.account_id)
    with connection.sync.db.read() as tx:
        return records.get_many(tx, publication.book(opened), record_ids)


def look_ahead(
    connection: Connection, items: Sequence[Item[Wanted]], read_at: datetime, find_many: FindMany
) -> list[Forecast]:
    """By the consent table alone."""
    finder = Finder(connection, find_many)
    views = finder.look([item.wanted for item in items]).views
    forecasts = []
    for item, view in zip(items, views, strict=True):
        step = _plan(connection, item.wanted, view, read_at)
        if isinstance(step, Step) and step.action == "unblock":
            # Only the statistics can tell whether a block of ours may be lifted.
            view = Finder(connection).look([item.wanted], with_statistics=True).views[0]
            step = _plan(connection, item.wanted, view, read_at)
        facts = tuple(_facts(item.wanted, view))
        result = step if isinstance(step, Result) else step.result
        if isinstance(step, Step) and (step.body or result is None):
            empty = [
                name
                for name in step.body.get("attributes", ())
                if step.place.seen and name not in step.place.seen.values
            ]
            reason = result.reason if result else None
            forecasts.append(Forecast(step.action, reason, step.body, facts, tuple(empty)))
        elif result:
            forecasts.append(Forecast(result.outcome.value, result.reason, None, facts))
    return forecasts


def number_refusal(item: Item[Wanted], state: RecordState | None) -> str | None:
    """Why Brevo would not have this very version's number. Only a write can find that out."""
    if (
        state
        and state.settled_hash == item.payload_hash
        and state.reason in ("number_shared", "number_refused")
    ):
        return state.reason
    return None


def without_number(item: Item[Wanted], why: str) -> Item[Wanted]:
    return replace(item, wanted=item.wanted.without_number(why))


def was_rejected(item: Item[Wanted], state: RecordState | None) -> bool:
    return state is not None and state.outcome == Outcome.REJECTED and state.settled_hash == item.payload_hash


def _plan(connection: Connection, wanted: Wanted, view: View, read_at: datetime) -> Step | Result:
    return plan(wanted, view, read_at, connection.sync.clock.now(), connection.sync.db.hasher)


def page_through(connection: Connection, addresses: list[str]) -> dict[str, Seen] | None:
    """The directory's job, for a caller that may save nothing."""
    if len(addresses) < 10:
        return None
    first = brevo.page(connection.brevo, 0)
    is_cheaper = math.ceil(first.count / brevo.PAGE_SIZE) <= len(addresses) // 5
    return listed_at(connection, addresses, first) if is_cheaper else None


def listed_at(connection: Connection, addresses: Collection[str], first: ContactPage) -> dict[str, Seen]:
    """The contacts at these hashed addresses, from a listing of the whole account."""
    found: dict[str, Seen] = {}
    sought = set(addresses)
    for offset in range(0, first.count, brevo.PAGE_SIZE):
        page = brevo.page(connection.brevo, offset) if offset else first
        listed = (seen_as(connection.sync.db.hasher, contact) for contact in page.contacts)
        found |= {seen.address: seen for seen in listed if seen.address in sought}
    return found


def _facts(wanted: Wanted, view: View) -> Iterator[str]:
    if view.is_erased:
        return
    if view.own and view.own.seen and (view.has_moved or view.here is None):
        yield f"Brevo, at an earlier address: {_describe(view.own, wanted)}"
    if view.here and view.here.seen:
        yield f"Brevo: {_describe(view.here, wanted)}"
    elif view.here and wanted.has_answered:
        yield f"Brevo: no contact has this address{' any more' if view.here.is_deleted else ''}."
    for channel in sorted(view.opted_out):
        yield f"Remembered: this person's {channel} was blocked in Brevo, and not by Tajo."


def _describe(place: Place, wanted: Wanted) -> str:
    assert place.seen
    by = {Block.OURS: "blocked by Tajo", Block.FOREIGN: "blocked, not by Tajo", Block.NONE: "blocked"}
    parts = [
        f"{c} is {by[place.channel(c).block] if place.is_blocked(c) else 'not blocked'}" for c in CHANNELS
    ]
    membership = "on" if wanted.list_id in place.seen.list_ids else "not on"
    return f"contact {place.seen.contact_id} is {membership} list {wanted.list_id}; {'; '.join(parts)}."
