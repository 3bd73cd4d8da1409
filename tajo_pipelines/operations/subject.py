"""EMAIL_OR_ID: what was typed, and the Shopify records that it names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tajo_pipelines.contacts.mapping import normal_address
from tajo_pipelines.contacts.source import CUSTOMERS, Customer
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.errors import BadInput
from tajo_pipelines.shopify import search
from tajo_pipelines.shopify.ids import full_id
from tajo_pipelines.shopify.source import Node, Reader, expecting_shape
from tajo_pipelines.state import contacts

_ADDRESS = re.compile(r"[^@\s<>,;:]{1,160}@[^@\s<>,;:]{1,255}")


@dataclass(frozen=True)
class Address:
    text: str


def parse(typed: str, type_name: str) -> Address | str:
    """A normal address, or the global id of a record of this type. Pure."""
    typed = typed.strip()
    if _ADDRESS.fullmatch(typed) and typed.isprintable():
        return Address(normal_address(typed))
    if found := re.fullmatch(rf"(?:gid://shopify/{type_name}/)?0*([1-9][0-9]{{0,18}})", typed):
        return full_id(type_name, found[1])
    noun = type_name.lower()
    raise BadInput(
        "bad_usage",
        f"That is neither one email address nor a Shopify {noun} id.",
        f"Give the bare address, the number that ends the URL of the {noun}'s page in Shopify's admin, "
        f"or gid://shopify/{type_name}/NUMBER.",
    )


def customers(connection: Connection) -> Reader:
    """Whatever the kind of the sync."""
    return Reader(connection.shopify, CUSTOMERS, connection.sync.rule.read.page_size)


def address_of(customer: Node) -> str | None:
    with expecting_shape():
        email = Customer.model_validate(customer).default_email_address
    return (email and normal_address(email.email_address)) or None


def newest_first(reader: Reader, filter_: str) -> Iterator[Node]:
    page = reader.page(filter_, reverse=True)
    yield from page.nodes
    while page.has_more:
        page = reader.page(filter_, page.end_cursor, reverse=True)
        yield from page.nodes


def customer_at(connection: Connection, address: str) -> str | None:
    """The id of the customer who has this very address. Shopify's search also returns similar ones."""
    similar = newest_first(customers(connection), search.with_email(address))
    return next((node["id"] for node in similar if address_of(node) == address), None)


def last_holder(connection: Connection, address: str) -> str | None:
    """The id of the customer whose contact we last knew at this address."""
    db, account_id = connection.sync.db, connection.account_id
    hashed = db.hasher(address)
    with db.read() as tx:
        return next((state.customer_id for state in contacts.at_addresses(tx, account_id, [hashed])), None)
