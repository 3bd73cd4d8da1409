"""Who an erasure is about: their addresses, and their customer in each shop. Only reads."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from tajo_pipelines.audience import customers
from tajo_pipelines.audience.addresses import normal_address, spellings
from tajo_pipelines.brevo import contacts as brevo
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.errors import BadInput, TajoError
from tajo_pipelines.operations import subject
from tajo_pipelines.rules.file import suggest
from tajo_pipelines.state import contacts, tombstones
from tajo_pipelines.state.schema import slices


@dataclass
class Trace:
    """The person, as one shop and its Brevo account know them."""

    syncs: list[Sync]
    customer_ids: set[str] = field(default_factory=set)
    problem: TajoError | None = None

    @property
    def shop(self) -> str:
        return self.syncs[0].rule.shop


@dataclass
class Person:
    traces: list[Trace]
    addresses: set[str] = field(default_factory=set, repr=False)
    tombstones: set[str] = field(default_factory=set)
    is_final: bool = False


def find(syncs: Iterable[Sync], typed: str, shop: str | None = None) -> Person:
    """Find the person in each shop.

    An address is one person in every shop. An id is looked for in `shop`, or else must be in just one.
    """
    named = subject.parse(typed, "Customer")
    pairs = defaultdict(list)
    for sync in syncs:
        pairs[sync.rule.shop, sync.rule.brevo_account].append(sync)
    _require_usable(shop, named, {name for name, _ in pairs})
    person = Person([Trace(group) for group in pairs.values()])
    with ExitStack() as stack:
        seekers = [_Seeker(person, t, stack.enter_context(Connection(t.syncs[0]))) for t in person.traces]
        if isinstance(named, subject.Address):
            person.addresses.update(spellings(named.text))
        else:
            for seeker in _homes(named, [seeker for seeker in seekers if shop in (None, seeker.trace.shop)]):
                seeker.follow(named)
        asked: set[str] = set()
        while new := person.addresses - asked:
            asked |= new
            for seeker in seekers:
                seeker.look_for(new)
        # An earlier address may have passed to someone else, who must not be erased with it.
        earlier = {address for seeker in seekers for address in seeker.earlier_addresses()} - asked
        person.addresses |= {a for a in earlier if not any(seeker.has_customer_at(a) for seeker in seekers)}
    person.tombstones |= set(map(person.traces[0].syncs[0].db.hasher, person.addresses))
    return person


def find_redacted(syncs: list[Sync], customer_id: str) -> Person:
    """The customer that Shopify has asked us to erase. The syncs are those of one shop and Brevo account.

    Only the customer's id is barred. The request does not cover the same address in another shop.
    """
    person = Person([Trace(syncs)], is_final=True)
    with Connection(syncs[0]) as connection:
        _Seeker(person, person.traces[0], connection).follow(customer_id)
    return person


def _require_usable(shop: str | None, named: subject.Address | str, shops: set[str]) -> None:
    if not shops:
        raise BadInput("no_such_sync", "tajo.yaml has no syncs, so there is nowhere to erase anyone.")
    if shop is not None and isinstance(named, subject.Address):
        raise BadInput("bad_usage", "An address is erased in every shop.", "Give --shop only with an id.")
    if shop is not None and shop not in shops:
        raise BadInput("no_such_shop", f"No sync reads a shop named {shop!r}.", suggest(shop, shops))


def _homes(customer_id: str, seekers: list["_Seeker"]) -> list["_Seeker"]:
    homes = [seeker for seeker in seekers if seeker.knows(customer_id)]
    shops = sorted({seeker.trace.shop for seeker in homes})
    if not shops:
        cause = f"Neither Shopify nor Tajo knows {customer_id}, so nothing was erased."
        raise BadInput("no_such_customer", cause, "Check the id, or give the person's address.")
    if len(shops) > 1:
        cause = f"That id names a customer in each of {', '.join(shops)}, so nothing was erased."
        raise BadInput("ambiguous_id", cause, "Say which with --shop, or give the person's address.")
    return homes


class _Seeker:
    def __init__(self, person: Person, trace: Trace, connection: Connection) -> None:
        self.trace = trace
        self._person = person
        self._connection = connection
        self._db = connection.sync.db
        self._followed: set[str] = set()

    def knows(self, customer_id: str) -> bool:
        """Shopify has them, or we wrote a contact for them, or they were erased before."""
        try:
            if customers.reader_of(self._connection).by_ids([customer_id]).nodes:
                return True
            tombstone, states = self._tombstone(customer_id), self._states([customer_id])
        except TajoError as error:
            cause = f"Nothing was erased, because {self.trace.shop} could not be asked about the id. {error}"
            raise type(error)(
                error.code, cause, "Or give the address, or another shop with --shop."
            ) from None
        with self._db.read() as tx:
            return bool(states or tombstones.among(tx, [tombstone]))

    def follow(self, customer_id: str) -> None:
        self.trace.customer_ids.add(customer_id)
        self._person.tombstones.add(self._tombstone(customer_id))
        nodes = customers.reader_of(self._connection).by_ids([customer_id]).nodes
        self._followed |= {
            s for node in nodes if (address := customers.address_of(node)) for s in spellings(address)
        }
        self._person.addresses |= self._followed

    def look_for(self, addresses: set[str]) -> None:
        with self._noting_failure():
            for address in sorted(addresses - self._followed):
                holder = customers.customer_at(self._connection, address)
                if found := holder or customers.last_holder(self._connection, address):
                    self.follow(found)

    def earlier_addresses(self) -> set[str]:
        """The addresses that the person had before.

        We keep only their hashes, but Brevo has them in the contacts.
        """
        found: set[str] = set()
        with self._noting_failure():
            ids = [s.contact_id for s in self._states(sorted(self.trace.customer_ids)) if s.contact_id]
            for part in slices(ids, brevo.IDS_PER_CALL):
                listed = brevo.get_many(self._connection.brevo, part)
                found |= {
                    s for contact in listed if contact.email for s in spellings(normal_address(contact.email))
                }
        return found

    def has_customer_at(self, address: str) -> bool:
        with self._noting_failure():
            return customers.customer_at(self._connection, address) is not None
        return False

    def _states(self, customer_ids: list[str]) -> list[contacts.ContactState]:
        account_id = self._connection.account_id
        with self._db.read() as tx:
            return contacts.of_customers(tx, account_id, customer_ids)

    def _tombstone(self, customer_id: str) -> str:
        return tombstones.of_customer(self._db.hasher, self._connection.shop.id, customer_id)

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        """Note an error and go on, so that one shop's dead token does not stop the erasure in the others."""
        try:
            yield
        except TajoError as error:
            self.trace.problem = error
