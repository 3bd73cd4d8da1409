"""Why a record is or is not in Brevo. Both services are read live, and nothing is written to either."""

from datetime import datetime
from itertools import islice
from typing import Any

from pydantic import BaseModel

from tajo_pipelines.brevo import contacts as brevo
from tajo_pipelines.clock import seconds, stamp
from tajo_pipelines.contacts.mapping import Wanted, map_gone, normal_address
from tajo_pipelines.contacts.rule import ContactsRule
from tajo_pipelines.engine import lanes, publication
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.items import Forecast, Item
from tajo_pipelines.engine.lease import turned_away
from tajo_pipelines.engine.staged import map_nodes
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.errors import Rejected
from tajo_pipelines.operations import subject
from tajo_pipelines.operations.explain_story import Past, Story, reason_for, tell
from tajo_pipelines.shopify import search
from tajo_pipelines.shopify.ids import short_id
from tajo_pipelines.shopify.source import Node, updated_at
from tajo_pipelines.state import contacts, cursors, leases, ledger, records, syncs, tombstones
from tajo_pipelines.state.leases import LeaseState
from tajo_pipelines.state.runs import Lane

RECENT_ORDERS = 10


class Explanation(BaseModel):
    sync: str
    stage: str
    hold: str | None
    """Why the sync is not running, if it is not."""
    cursor: datetime | None
    stories: list[Story]
    has_more: bool
    """The buyer has older orders too."""


def explain(sync: Sync, typed: str) -> Explanation:
    named = subject.parse(typed, sync.kind.source.type_name)
    with sync.db.read() as tx:
        published, lease = syncs.get(tx, sync.name), leases.get(tx, sync.name)
    with Connection(sync) as connection:
        connection.require_secrets()
        if published.digest:
            connection.prove(published)
        connection.require_scopes()
        book = publication.book(published)
        inquiry = (_OfContacts if isinstance(sync.rule, ContactsRule) else _OfOrders)(connection, book)
        ids = inquiry.ids_at(named.text) if isinstance(named, subject.Address) else [named]
        stories = [inquiry.about(record_id) for record_id in ids[:RECENT_ORDERS]]
        if isinstance(named, subject.Address) and not ids:
            stories = [inquiry.about_nobody(named.text)]
    is_held_up = lease.state == LeaseState.MANUAL_REVIEW
    hold = turned_away(lease) if is_held_up else publication.refusal(sync.terms, published)
    return Explanation(
        sync=sync.name,
        stage=publication.stage(sync.terms, published),
        hold=str(hold) if hold else None,
        cursor=inquiry.cursor.reached,
        stories=stories,
        has_more=len(ids) > RECENT_ORDERS,
    )


class _Inquiry:
    def __init__(self, connection: Connection, book: records.Book) -> None:
        self._connection = connection
        self._sync = connection.sync
        self._book = book
        with self._sync.db.read() as tx:
            self.cursor = cursors.get(tx, self._sync.name, Lane.SCHEDULED)

    def _past(self, record_id: str) -> Past:
        sync = self._sync
        with sync.db.read() as tx:
            return Past(
                records.get_many(tx, self._book, [record_id]).get(record_id),
                tuple(ledger.history(tx, sync.name, record_id)),
                None if sync.kind.sends_history else self.cursor.began_at or sync.clock.now(),
                lanes.next_since(self.cursor, seconds(sync.rule.read.overlap_seconds)),
            )

    def _forecast(self, item: Item[Any], read_at: datetime) -> Forecast:
        return self._sync.kind.forecast(self._sync.rule, self._connection, [item], read_at)[0]

    def _is_erased(self, address: str) -> bool:
        hashed = self._sync.db.hasher(address)
        with self._sync.db.read() as tx:
            return bool(tombstones.among(tx, [hashed]))


class _OfContacts(_Inquiry):
    def ids_at(self, address: str) -> list[str]:
        """Whoever has the address, or else whoever had it when we wrote its contact."""
        found = subject.customer_at(self._connection, address) or subject.last_holder(
            self._connection, address
        )
        return [found] if found else []

    def about(self, customer_id: str) -> Story:
        sync, page, past = self._sync, self._connection.reader.by_ids([customer_id]), self._past(customer_id)
        assert isinstance(sync.rule, ContactsRule)
        state, node = past.state, next(iter(page.nodes), None)
        item = map_nodes(sync, [node])[0] if node else map_gone(sync.rule, customer_id, page.read_at)
        ahead = self._forecast(item, page.read_at)
        reason = reason_for(item, ahead, past)
        if node is None and reason != "erased":
            reason = "gone_but_mailable" if ahead.payload else "customer_gone" if state else "unknown"
        facts = self._in_shopify(node) if node else ("Shopify: no customer has this id.",)
        is_in_brevo = self._has_contact(item.wanted)
        if reason == "erased" and is_in_brevo:
            reason = "erased_but_present"
        return tell(sync.name, customer_id, reason, past, is_in_brevo=is_in_brevo, ahead=ahead, facts=facts)

    def about_nobody(self, address: str) -> Story:
        is_in_brevo = self._has_contact(Wanted("", address))
        reason = "unknown"
        if self._is_erased(address):
            reason = "erased_but_present" if is_in_brevo else "erased"
        facts = ("Shopify: no customer has this address.",)
        return tell(self._sync.name, None, reason, Past(), is_in_brevo=is_in_brevo, facts=facts)

    def _in_shopify(self, node: Node) -> tuple[str, ...]:
        row = self._sync.kind.row(node)
        email, sms = (row[key] or "not recorded" for key in ("email_consent", "sms_consent"))
        facts = (
            f"Shopify: {row['email'] or 'no address'}, last changed at {stamp(row['updated_at'])}; "
            f"email marketing is {email}; SMS marketing is {sms}.",
        )
        is_strict = self._sync.rule.require_double_opt_in and "SUBSCRIBED" in (email, sms)
        return facts + ("The rule counts SUBSCRIBED only with a confirmed (double) opt-in.",) * is_strict

    def _has_contact(self, wanted: Wanted) -> bool | None:
        """At their address or at an earlier one, whoever made it."""
        connection, account_id = self._connection, self._connection.account_id
        with self._sync.db.read() as tx:
            ids = [
                s.contact_id
                for s in contacts.of_customers(tx, account_id, [wanted.customer_id])
                if s.contact_id
            ]
        if ids and brevo.get_many(connection.brevo, ids[: brevo.IDS_PER_CALL]):
            return True
        try:
            return bool(wanted.email and brevo.get(connection.brevo, wanted.email, "email_id"))
        except Rejected:
            return None


class _OfOrders(_Inquiry):
    def ids_at(self, address: str) -> list[str]:
        """The newest orders of whoever has the address, and those that were placed with it."""
        reader, kind = self._connection.reader, self._sync.kind
        similar = subject.newest_first(reader, search.with_email(address))
        placed = (node for node in similar if normal_address(kind.row(node)["email"] or "") == address)
        nodes = list(islice(placed, RECENT_ORDERS + 1))
        if buyer := subject.customer_at(self._connection, address):
            nodes += reader.page(
                f"customer_id:{short_id(buyer)}", at_most=RECENT_ORDERS + 1, reverse=True
            ).nodes
        return list(dict.fromkeys(node["id"] for node in sorted(nodes, key=updated_at, reverse=True)))

    def about(self, order_id: str) -> Story:
        sync, page, past = self._sync, self._connection.reader.by_ids([order_id]), self._past(order_id)
        state = past.state
        is_unsure = past.is_in_doubt or (state and state.receipt)
        is_in_brevo = None if is_unsure else bool(state and state.written_at)
        if not page.nodes:
            return tell(
                sync.name, order_id, "order_gone" if state else "unknown", past, is_in_brevo=is_in_brevo
            )
        item, row = map_nodes(sync, page.nodes)[0], sync.kind.row(page.nodes[0])
        ahead = self._forecast(item, page.read_at)
        reason = "buyer_no_consent" if ahead.reason == "no_consent" else reason_for(item, ahead, past)
        facts = [
            f"Shopify: order {row['name']}, {row['status']}, {row['amount']} {row['currency']}, "
            f"placed at {stamp(row['created_at'])}, last changed at {stamp(row['updated_at'])}."
        ]
        if state and state.written_at and ahead.action == "filtered":
            facts.append("It was sent before this reason applied, and Brevo cannot delete orders.")
        return tell(
            sync.name, order_id, reason, past, is_in_brevo=is_in_brevo, ahead=ahead, facts=tuple(facts)
        )

    def about_nobody(self, address: str) -> Story:
        reason = "erased" if self._is_erased(address) else "unknown"
        facts = ("Shopify: no order was placed with this address, or by a customer who has it.",)
        return tell(self._sync.name, None, reason, Past(), is_in_brevo=None, facts=facts)
