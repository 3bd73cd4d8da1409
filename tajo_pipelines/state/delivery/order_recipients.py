"""The contact that each recent order was meant for. Kept until Brevo can no longer make another for it."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa
from pydantic import RootModel

from tajo_pipelines.state.schema import Moment, Tx, metadata, slices, upsert
from tajo_pipelines.state.sync.bookmarks import Bookmark

table = sa.Table(
    "tajo_order_recipients",
    metadata,
    sa.Column("account_id", sa.Text, primary_key=True),
    sa.Column("address", sa.Text, primary_key=True),
    sa.Column("order_id", sa.Text, primary_key=True),
    sa.Column("sent_at", Moment, primary_key=True),
    sa.Column("version", Moment, nullable=False),
    sa.Column("contact_id", sa.BigInteger, nullable=False),
    sa.Column("watch_until", Moment, nullable=False),
    sa.Index(None, "account_id", "watch_until"),
)
_Time = RootModel[datetime]
_CHECKED = Bookmark("checked until", _Time, scope_prefix="order recipients ")


class Recipient(NamedTuple):
    address: str
    """The keyed hash of the address that the order was sent to."""
    order_id: str
    """As Brevo has it."""
    sent_at: datetime
    """By Brevo's clock, as `watch_until` is."""
    version: datetime
    contact_id: int
    watch_until: datetime


def add(tx: Tx, account_id: str, recipients: Sequence[Recipient]) -> None:
    upsert(tx, table, [{"account_id": account_id, **recipient._asdict()} for recipient in recipients])


def remove(tx: Tx, account_id: str, recipients: Sequence[Recipient]) -> None:
    key = ("account_id", "address", "order_id", "sent_at")
    statement = table.delete().where(*(table.c[name] == sa.bindparam(f"of_{name}") for name in key))
    rows = [(account_id, each.address, each.order_id, each.sent_at) for each in recipients]
    if rows:
        tx.execute(statement, [{f"of_{n}": value for n, value in zip(key, row, strict=True)} for row in rows])


def at_addresses(tx: Tx, account_id: str, addresses: Sequence[str]) -> list[Recipient]:
    query = sa.select(*list(table.c)[1:]).where(table.c.account_id == account_id)
    return [
        Recipient(*row)
        for some in slices(addresses)
        for row in tx.execute(query.where(table.c.address.in_(some)))
    ]


def expect(tx: Tx, account_id: str, address: str, contact_id: int) -> None:
    """From now on, orders to this address are expected to reach this contact."""
    here = (table.c.account_id == account_id) & (table.c.address == address)
    tx.execute(table.update().where(here).values(contact_id=contact_id))


def unchecked_since(tx: Tx, account_id: str) -> datetime | None:
    """Contacts that were created since this time have still to be checked. None if no order is watched."""
    query = sa.select(table.c.sent_at).where(table.c.account_id == account_id)
    first: datetime | None = tx.scalar(query.order_by(table.c.watch_until).limit(1))
    checked = first and _CHECKED.get(tx, account_id)
    return max(first, checked.root) if first and checked else first


def note_checked(tx: Tx, account_id: str, until: datetime) -> None:
    _CHECKED.save(tx, account_id, _Time(until))
    tx.execute(table.delete().where(table.c.account_id == account_id, table.c.watch_until < until))
