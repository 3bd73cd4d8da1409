"""Finding, for each customer, their contacts in Brevo and what we remember of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import TypeVar

from tajo_pipelines.brevo import contacts as brevo
from tajo_pipelines.contacts import memory
from tajo_pipelines.contacts.mapping import Wanted
from tajo_pipelines.contacts.memory import Place, View
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.parallel import in_parallel
from tajo_pipelines.errors import Rejected
from tajo_pipelines.state import contacts, opt_outs, tombstones
from tajo_pipelines.state.contacts import Block, ContactState
from tajo_pipelines.state.directory import Seen
from tajo_pipelines.state.schema import Tx, slices

T = TypeVar("T")
R = TypeVar("R")
FindMany = Callable[[list[str]], dict[str, Seen] | None]

_STATISTICS_WINDOW = timedelta(days=89)


@dataclass
class Look:
    """One view for each customer asked about, and what was learned on the way."""

    views: list[View] = field(default_factory=list)
    learned: list[ContactState] = field(default_factory=list)
    opt_outs: set[tuple[str, str]] = field(default_factory=set)

    def save(self, tx: Tx, account_id: str) -> None:
        # Where another sync got in between, its state stands and the next write looks again.
        for state in self.learned:
            contacts.replace(tx, account_id, state)
        opt_outs.add(tx, account_id, self.opt_outs)


class Finder:
    """Only reads. Its views assume that the caller saves the look before writing."""

    def __init__(self, connection: Connection, find_many: FindMany = lambda addresses: None) -> None:
        self._connection = connection
        self._db = connection.sync.db
        self._find_many = find_many

    def look(self, people: Sequence[Wanted], *, with_statistics: bool = False) -> Look:
        hasher, account_id = self._db.hasher, self._connection.account_id
        ids = [person.customer_id for person in people]
        addresses = {person.email: hasher(person.email) for person in people if person.email}
        marks = {id_: tombstones.of_customer(hasher, self._connection.shop.id, id_) for id_ in ids}
        with self._db.read() as tx:
            erased = tombstones.among(tx, [*addresses.values(), *marks.values()])
            opted_out = opt_outs.channels(tx, account_id, ids)
        is_erased = [marks[p.customer_id] in erased or addresses.get(p.email or "") in erased for p in people]
        people = [
            p.without_person("erased") if gone else p for p, gone in zip(people, is_erased, strict=True)
        ]

        stored = self._load(ids, list(addresses.values()))
        seen = self._read_brevo(people, addresses, stored, set(opted_out))
        # Another sync saves its intent before it writes, so a second load explains all that we saw.
        earlier, stored = stored, self._load(ids, [*addresses.values(), *seen])
        if overtaken := [p for p in people if _was_overtaken(addresses.get(p.email or ""), earlier, stored)]:
            known = {stored[addresses[p.email or ""]].contact_id for p in overtaken}
            seen = {address: contact for address, contact in seen.items() if contact.contact_id not in known}
            seen |= self._read_brevo(overtaken, addresses, stored, set(opted_out))
        states = _reconciled(stored, seen)
        look = Look()
        for address, state in states.items():
            if address in seen and (with_statistics or state.exposed_at):
                states[address], seen[address] = self._examine(state, seen[address], look)
        for address, state in states.items():
            if state.customer_id and not state.is_released:
                channels = Place(state).foreign_channels() - state.inherited
                look.opt_outs |= {(state.customer_id, channel) for channel in channels}
            if state != stored.get(address):
                look.learned.append(state)
                states[address] = state.model_copy(update={"revision": state.revision + 1})

        look.opt_outs = {(id_, channel) for id_, channel in look.opt_outs if channel not in opted_out[id_]}
        for customer_id, channel in look.opt_outs:
            opted_out[customer_id].add(channel)
        look.views = views_of(people, addresses, states, seen, opted_out, is_erased)
        return look

    def _load(self, customer_ids: list[str], addresses: list[str]) -> dict[str, ContactState]:
        account_id = self._connection.account_id
        with self._db.read() as tx:
            found = contacts.of_customers(tx, account_id, customer_ids)
            known = {state.address for state in found}
            found += contacts.at_addresses(tx, account_id, [a for a in addresses if a not in known])
        return {state.address: state for state in found}

    def _read_brevo(
        self,
        people: Sequence[Wanted],
        addresses: dict[str, str],
        states: dict[str, ContactState],
        opted_out: set[str],
    ) -> dict[str, Seen]:
        """By address. Someone with no consent to give or withdraw, and no contact of ours, needs no call."""
        owned = owned_by_customer(states)
        emails: dict[str, str] = {}
        asked: set[str] = set()
        lost: list[Wanted] = []
        for person in people:
            address = addresses.get(person.email or "")
            own, here = owned.get(person.customer_id), states.get(address or "")
            is_ours_to_block = here is not None and (here.email.is_granted or here.sms.is_granted)
            if not (own or is_ours_to_block or person.has_answered or person.customer_id in opted_out):
                continue
            if address and person.email:
                emails[address] = person.email
            asked |= {state.address for state in (own, here) if state}
            if own and own.contact_id is None and own.address != address:
                lost.append(person)

        seen = self._by_ids([id_ for address in asked if (id_ := states[address].contact_id)])
        unknown = [address for address in emails if address not in seen]
        # A create that went without an ext_id can be found again only by its hashed address.
        sought = unknown + [owned[person.customer_id].address for person in lost]
        listed = self._find_many(sought) if sought else None
        if listed is not None:
            seen |= self._by_ids([entry.contact_id for entry in listed.values()])
            # The listing is believed about an absence, unless a create of ours may have just landed.
            unknown = [
                a for a in unknown if a not in seen and (a in listed or (a in states and states[a].asked_at))
            ]
        lookups: list[tuple[str, brevo.IdentifierType]] = [
            (emails[address], "email_id") for address in unknown
        ]
        lookups += [(person.ext_id, "ext_id") for person in lost]
        seen |= {found.address: found for found in self._each(self._one, lookups) if found}
        return seen

    def _one(self, lookup: tuple[str, brevo.IdentifierType]) -> Seen | None:
        try:
            contact = brevo.get(self._connection.brevo, *lookup)
        except Rejected:
            # One address that Brevo will not look up must hold up no other. Writing it will say why.
            return None
        return memory.seen_as(self._db.hasher, contact) if contact else None

    def _by_ids(self, contact_ids: list[int]) -> dict[str, Seen]:
        parts = list(slices(sorted(set(contact_ids)), brevo.IDS_PER_CALL))
        found = self._each(lambda part: brevo.get_many(self._connection.brevo, part), parts)
        return {
            seen.address: seen for part in found for c in part if (seen := memory.seen_as(self._db.hasher, c))
        }

    def _each(self, work: Callable[[T], R], tasks: Sequence[T]) -> list[R]:
        return in_parallel(work, tasks, self._connection.sync.account.requests_in_flight)

    def _examine(self, state: ContactState, seen: Seen, look: Look) -> tuple[ContactState, Seen]:
        """Read the contact's statistics, back to before our block, for objections that its flags hide."""
        client, now = self._connection.brevo, self._connection.sync.clock.now()
        ours = [
            c.blocked_at.date() for c in (state.email, state.sms) if c.block is Block.OURS and c.blocked_at
        ]
        statistics, end = [], now.date() - _STATISTICS_WINDOW
        while ours and end >= min(ours) - timedelta(days=1):
            earlier = brevo.get(client, seen.contact_id, "contact_id", (end - _STATISTICS_WINDOW, end))
            statistics += [earlier.statistics] if earlier and earlier.statistics else []
            end -= _STATISTICS_WINDOW
        contact = brevo.get(client, seen.contact_id, "contact_id")
        if contact is None or (fresh := memory.seen_as(self._db.hasher, contact)).address != seen.address:
            return state, seen
        place = Place(memory.observe(state, fresh), fresh)
        changes: dict[str, object] = {"exposed_at": None}
        statistics += [contact.statistics] if contact.statistics else []
        for channel in memory.objections(place, statistics, now):
            if place.is_blocked(channel):
                changes[channel] = place.channel(channel).model_copy(update={"block": Block.FOREIGN})
            elif state.customer_id:
                look.opt_outs.add((state.customer_id, channel))
        return place.state.model_copy(update=changes), fresh


def _was_overtaken(
    address: str | None, earlier: dict[str, ContactState], now: dict[str, ContactState]
) -> bool:
    return address is not None and address in now and now[address] != earlier.get(address)


def owned_by_customer(states: dict[str, ContactState]) -> dict[str, ContactState]:
    return {
        state.customer_id: state for state in states.values() if state.customer_id and not state.is_released
    }


def views_of(
    people: Sequence[Wanted],
    addresses: dict[str, str],
    states: dict[str, ContactState],
    seen: dict[str, Seen],
    opted_out: dict[str, set[str]],
    is_erased: Sequence[bool],
) -> list[View]:
    owned, views = owned_by_customer(states), []
    for person, erased in zip(people, is_erased, strict=True):
        own, address = owned.get(person.customer_id), addresses.get(person.email or "")
        views.append(
            View(
                own=Place(own, seen.get(own.address)) if own else None,
                here=Place(states.get(address) or ContactState(address=address), seen.get(address))
                if address
                else None,
                opted_out=frozenset(opted_out.get(person.customer_id, ())),
                is_erased=erased,
            )
        )
    return views


def _reconciled(stored: dict[str, ContactState], seen: dict[str, Seen]) -> dict[str, ContactState]:
    """Our states, brought in line with the contacts as Brevo has them."""
    states = dict(stored)
    address_of = {contact.contact_id: address for address, contact in seen.items()}
    renamed = [
        (state, address_of[state.contact_id])
        for state in stored.values()
        if state.contact_id in address_of and address_of[state.contact_id] != state.address
    ]
    for state, _ in renamed:
        states[state.address] = memory.vacated(state)
    for state, address in renamed:
        states[address] = memory.moved(state, states.get(address) or ContactState(address=address))
    for address, contact in seen.items():
        states[address] = memory.observe(states.get(address) or ContactState(address=address), contact)
    return states
