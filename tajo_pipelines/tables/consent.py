"""Who is mailable, who blocked the others, why and since when. Both services are only read."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from tajo_pipelines.audience.consent import CHANNELS
from tajo_pipelines.audience.erased import Erased
from tajo_pipelines.brevo import contacts as brevo
from tajo_pipelines.brevo.models import Statistics
from tajo_pipelines.engine import publication
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.joining import address_key
from tajo_pipelines.engine.kind import Column, list_ids
from tajo_pipelines.engine.run.attempts import Attempts
from tajo_pipelines.engine.run.lifecycle import LOG
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.errors import Refused
from tajo_pipelines.shopify.source import Node
from tajo_pipelines.state.delivery import records
from tajo_pipelines.state.people import contacts, mailable
from tajo_pipelines.state.people.contacts import Block, ContactState
from tajo_pipelines.state.people.mailable import Row
from tajo_pipelines.state.schema import slices
from tajo_pipelines.state.sync import syncs
from tajo_pipelines.tables.records import attempts_of, scan

COLUMNS = (
    Column("customer_id", "text", "Shopify's global id, which joins to the customers' `id`"),
    Column("channel", "text", "email or sms"),
    Column("shopify_state", "text", "Such as SUBSCRIBED. DELETED once Shopify has no such customer"),
    Column("is_mailable", "boolean", "Brevo has a contact that this channel can reach"),
    Column("blocked_by", "text", "tajo or other, if the contact is blocked"),
    Column(
        "cause",
        "text",
        "By tajo: unsubscribed_in_shopify, no_consent or customer_gone. By others: unsubscribed, "
        "hard_bounce, complaint, admin or unknown. Empty until the contact's statistics have been read",
    ),
    Column(
        "since", "datetime", "When it was blocked, or else when consent last changed in Shopify, if known"
    ),
    Column("is_erased", "boolean", "They were erased, so drop what you hold of them"),
)
DELETED = "DELETED"
# A call gives 90 days of one contact's statistics. This leaves most of Brevo's limit to the sync.
_SECONDS_BETWEEN_STATISTICS, _MOST_STATISTICS = 0.4, 5_000


class _Contact(NamedTuple):
    id: int
    blocked: tuple[bool, bool]
    """In the order of `CHANNELS`."""
    has_number: bool
    is_on_a_list: bool
    created_at: datetime
    modified_at: datetime


class _Customer(NamedTuple):
    id: str
    address: str | None = None
    consents: tuple[tuple[str | None, str | None], ...] = ((DELETED, None), (DELETED, None))
    """For each channel, its state and when that began."""


@dataclass(frozen=True)
class Refreshed:
    rows: list[Row]
    listed_without_consent: int
    """Customers who are mailable on one of the rule's lists, and not subscribed in Shopify."""
    listed_without_customer: int
    """Contacts that are mailable on one of the rule's lists, and whose address no customer has."""


def refresh(sync: Sync, log: logging.Logger) -> Refreshed:
    with sync.db.read() as tx:
        published, before = syncs.get(tx, sync.name), mailable.every(tx, sync.name)
    if published.digest is None:
        raise Refused(
            "not_published", f"{sync.name} has never been published.", "Preview and publish it first."
        )
    attempts = attempts_of(sync, log)
    with Connection(sync) as connection:
        attempts.call(connection.prove, published)
        picture = attempts.call(_Picture, sync, connection, before)
        customers = {node["id"]: _customer(node) for node in scan(sync, connection, (None, None), log)}
        unlisted = {*_known_ids(sync), *(row.customer_id for row in before)} - customers.keys()
        # Shopify's list can lag, so only a read by id shows that someone is gone.
        for ids in slices(sorted(unlisted), 250):
            customers |= {id_: _Customer(id_) for id_ in ids}
            customers |= {
                node["id"]: _customer(node) for node in attempts.call(connection.reader.by_ids, ids).nodes
            }
        for some in slices(list(customers.values())):
            picture.add(some)
        try:
            picture.find_causes(attempts)
        finally:
            # The table is sound without the causes, and those that were found need not be read again.
            with sync.db.write() as tx:
                mailable.replace(tx, sync.name, picture.rows)
    return Refreshed(picture.rows, picture.listed_without_consent, len(picture.listed_without_customer))


def stored(sync: Sync) -> list[Row]:
    """As it was last materialized, but with every erasure up to now. If it never was, it is made now."""
    with sync.db.read() as tx:
        rows = mailable.every(tx, sync.name)
    if not rows:
        return refresh(sync, LOG).rows
    with Connection(sync) as connection:
        is_erased = Erased(connection).has
    return [
        Row(r.customer_id, r.channel, is_erased=True) if is_erased(r.customer_id, None) else r for r in rows
    ]


def _block_in(statistics: Statistics) -> tuple[str, datetime] | None:
    """The latest event that blocks a contact. Brevo may list an admin's block for the same moment. Pure."""
    events = {
        "complaint": statistics.complaints,
        "hard_bounce": statistics.hard_bounces,
        "unsubscribed": statistics.unsubscriptions.user_unsubscription,
        "admin": statistics.unsubscriptions.admin_unsubscription,
    }
    found = [(cause, event.event_time) for cause, some in events.items() for event in some]
    return max(found, key=lambda each: each[1], default=None)


class _Picture:
    """The table's rows, made from one listing of Brevo's contacts."""

    def __init__(self, sync: Sync, connection: Connection, before: list[Row]) -> None:
        self._sync, self._connection = sync, connection
        self._is_erased = Erased(connection).has
        self._explained = {
            r.customer_id: r for r in before if r.channel == "email" and r.blocked_by == "other" and r.cause
        }
        self._contacts = dict(self._listing())
        self._unexplained: list[tuple[int, _Contact]] = []
        """The rows that lack the cause of another's block, by their position."""
        self.rows: list[Row] = []
        self.listed_without_consent = 0
        self.listed_without_customer = {
            key for key, contact in self._contacts.items() if contact.is_on_a_list and not contact.blocked[0]
        }

    def add(self, customers: Sequence[_Customer]) -> None:
        account_id, keys = self._connection.account_id, [self._key(each.address) for each in customers]
        with self._sync.db.read() as tx:
            at = {state.address: state for state in contacts.at_addresses(tx, account_id, keys)}
            owned = contacts.of_customers(tx, account_id, [each.id for each in customers])
        own = {state.customer_id: state for state in owned if not state.is_released}
        for customer, key in zip(customers, keys, strict=True):
            if self._is_erased(customer.id, customer.address):
                self.rows += [Row(customer.id, channel, is_erased=True) for channel in CHANNELS]
                continue
            # Someone who has gone, or has opted out and moved, has their contact at an earlier address.
            state = at.get(key) if key in self._contacts else own.get(customer.id)
            contact = self._contacts.get(address := state.address if state else key)
            if address in self.listed_without_customer:
                self.listed_without_customer.remove(address)
                self.listed_without_consent += customer.consents[0][0] != "SUBSCRIBED"
            for number in range(len(CHANNELS)):
                row = self._row(customer, number, contact, state)
                if contact and row.blocked_by and not row.cause:
                    self._unexplained.append((len(self.rows), contact))
                self.rows.append(row)

    def find_causes(self, attempts: Attempts) -> None:
        """Read each contact's statistics, going back until they show its block.

        Contacts that changed last go first, so that a new block does not wait for years of old ones.
        """
        calls, client, clock = 0, self._connection.brevo, self._sync.clock
        for position, contact in sorted(
            self._unexplained, key=lambda each: each[1].modified_at, reverse=True
        ):
            if calls >= _MOST_STATISTICS:
                return
            block = None
            for days in (None, *brevo.earlier_windows(clock.now().date(), contact.created_at.date())):
                calls += 1
                clock.sleep(_SECONDS_BETWEEN_STATISTICS)
                found = attempts.call(brevo.get, client, contact.id, "contact_id", days)
                if found is None or (block := _block_in(found.statistics or Statistics())):
                    break
            cause, since = block or ("unknown", None)
            self.rows[position] = self.rows[position]._replace(cause=cause, since=since)

    def _row(
        self, customer: _Customer, number: int, contact: _Contact | None, state: ContactState | None
    ) -> Row:
        channel, (consent, changed_at) = CHANNELS[number], customer.consents[number]
        row = Row(
            customer.id, channel, consent, since=datetime.fromisoformat(changed_at) if changed_at else None
        )
        if contact is None:
            return row
        if not contact.blocked[number]:
            return row._replace(is_mailable=channel == "email" or contact.has_number)
        known = state and state.contact_id == contact.id and (state.email, state.sms)[number]
        if known and known.block is Block.OURS:
            cause = {"UNSUBSCRIBED": "unsubscribed_in_shopify", DELETED: "customer_gone"}.get(
                consent or "", "no_consent"
            )
            return row._replace(blocked_by="tajo", cause=cause, since=known.blocked_at)
        if channel == "sms":
            # Brevo's statistics are about email, never about SMS.
            return row._replace(blocked_by="other", cause="unknown", since=None)
        earlier = self._explained.get(customer.id) or Row(customer.id, channel)
        return row._replace(blocked_by="other", cause=earlier.cause, since=earlier.since)

    def _listing(self) -> Iterator[tuple[str, _Contact]]:
        lists = list_ids(self._sync.kind, self._sync.terms)
        for each in (each for page in brevo.pages(self._connection.brevo) for each in page if each.email):
            contact = _Contact(
                each.id,
                blocked=(each.email_blacklisted, each.sms_blacklisted),
                has_number=bool(each.attributes.get("SMS")),
                is_on_a_list=not lists.isdisjoint(each.list_ids),
                created_at=each.created_at,
                modified_at=each.modified_at or each.created_at,
            )
            yield self._key(each.email), contact

    def _key(self, address: str | None) -> str:
        return address_key(self._sync.db.hasher, address) if address else ""


def _customer(node: Node) -> _Customer:
    email = node.get("defaultEmailAddress") or {}
    sms = (node.get("defaultPhoneNumber") or {}).get("smsMarketingConsent") or {}
    consents = (
        (email.get("marketingState"), email.get("marketingUpdatedAt")),
        (sms.get("state"), sms.get("updatedAt")),
    )
    return _Customer(node["id"], email.get("emailAddress"), consents)


def _known_ids(sync: Sync) -> Iterator[str]:
    with sync.db.read() as tx:
        scope, after = publication.record_scope(syncs.get(tx, sync.name)), ""
        while page := records.page(tx, scope, after=after):
            yield from (state.record_id for state in page)
            after = page[-1].record_id
