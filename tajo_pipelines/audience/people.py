"""What state knows of a group of customers, before Brevo is asked about them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from tajo_pipelines.audience.desired import DesiredContact
from tajo_pipelines.audience.snapshots import AddressState, CustomerContacts
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.state import contacts, opt_outs, tombstones, withdrawals
from tajo_pipelines.state.contacts import ContactState
from tajo_pipelines.state.database import Database
from tajo_pipelines.state.directory import BrevoSnapshot


def owned_by_customer(states: dict[str, ContactState]) -> dict[str, ContactState]:
    return {
        state.customer_id: state for state in states.values() if state.customer_id and not state.is_released
    }


@dataclass(frozen=True)
class People:
    db: Database
    account_id: str
    desired: list[DesiredContact]
    """In the order given. An erased person has lost their address and consent here."""
    is_erased: list[bool]
    hashes: dict[str, str]
    """The hash of each address."""
    opted_out: dict[str, set[str]]
    withdrawn_at: dict[str, dict[str, datetime]]

    @classmethod
    def load(cls, connection: Connection, desired: Sequence[DesiredContact]) -> "People":
        db, account_id, shop_id = connection.sync.db, connection.account_id, connection.shop.id
        ids = [person.customer_id for person in desired]
        hashes = {person.email: db.hasher(person.email) for person in desired if person.email}
        marks = {id_: tombstones.of_customer(db.hasher, shop_id, id_) for id_ in ids}
        with db.read() as tx:
            erased = tombstones.among(tx, [*hashes.values(), *marks.values()])
            opted_out, withdrawn_at = (
                opt_outs.channels(tx, account_id, ids),
                withdrawals.times(tx, account_id, ids),
            )
        is_erased = [marks[p.customer_id] in erased or hashes.get(p.email or "") in erased for p in desired]
        left = [p.without_person("erased") if gone else p for p, gone in zip(desired, is_erased, strict=True)]
        return cls(db, account_id, left, is_erased, hashes, opted_out, withdrawn_at)

    def address_of(self, person: DesiredContact) -> str | None:
        return self.hashes.get(person.email or "")

    def addresses_of(self, person: DesiredContact, owned: dict[str, ContactState]) -> set[str]:
        """Their present address, and that of their contact so far."""
        own = owned.get(person.customer_id)
        return {address for address in (self.address_of(person), own and own.address) if address}

    def states(self, also_at: Iterable[str] = ()) -> dict[str, ContactState]:
        """By address, the state of their contacts and of their addresses, as it is now."""
        with self.db.read() as tx:
            found = contacts.of_customers(
                tx, self.account_id, [person.customer_id for person in self.desired]
            )
            known = {state.address for state in found}
            others = [address for address in (*self.hashes.values(), *also_at) if address not in known]
            found += contacts.at_addresses(tx, self.account_id, others)
        return {state.address: state for state in found}

    def views(
        self, states: dict[str, ContactState], seen: dict[str, BrevoSnapshot]
    ) -> list[CustomerContacts]:
        owned, views = owned_by_customer(states), []
        for person, is_erased in zip(self.desired, self.is_erased, strict=True):
            own, address = owned.get(person.customer_id), self.address_of(person)
            here = address and AddressState(
                states.get(address) or ContactState(address=address), seen.get(address)
            )
            views.append(
                CustomerContacts(
                    own=AddressState(own, seen.get(own.address)) if own else None,
                    here=here or None,
                    opted_out=frozenset(self.opted_out.get(person.customer_id, ())),
                    is_erased=is_erased,
                    withdrawn_at=self.withdrawn_at.get(person.customer_id, {}),
                )
            )
        return views
