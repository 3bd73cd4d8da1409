"""The ledger: one row per delivery key. A key that is not done is in doubt, and never expires."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from tajo_pipelines.state.schema import Moment, Tx, metadata, slices, upsert

table = sa.Table(
    "tajo_ledger",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("sync", sa.Text, nullable=False),
    sa.Column("record_id", sa.Text, nullable=False),
    sa.Column("action", sa.Text, nullable=False),
    sa.Column("is_sensitive", sa.Boolean, nullable=False),
    sa.Column("reserved_at", Moment, nullable=False),
    sa.Column("done_at", Moment),
    sa.Column("is_confirmed", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("payload_hash", sa.Text),
    sa.Column("summary", sa.Text),
    sa.Column("ended_at", Moment),
    sa.Index(None, "sync", "done_at", "record_id"),
)
_open = sa.and_(table.c.sync == sa.bindparam("of_sync"), table.c.done_at.is_(None))
_close = (
    table.update()
    .where(_open, table.c.record_id == sa.bindparam("of_record"))
    .values(done_at=sa.bindparam("at", type_=Moment), is_confirmed=table.c.key == sa.bindparam("confirmed"))
)


@dataclass(frozen=True)
class Reservation:
    key: str
    sync: str
    record_id: str
    action: str
    is_sensitive: bool
    reserved_at: datetime
    done_at: datetime | None = None
    is_confirmed: bool = False
    """Brevo took this very write. A key is also done when Brevo refused it, or a later write replaced it."""
    payload_hash: str | None = None
    summary: str | None = None
    ended_at: datetime | None = None
    """When the call ended without an answer. None if its run died first."""


def reserve(tx: Tx, reservations: Sequence[Reservation]) -> None:
    upsert(tx, table, [vars(reservation) for reservation in reservations])


def cancel(tx: Tx, keys: Sequence[str]) -> None:
    """Delete the keys of calls that are known to have had no effect."""
    if keys:
        tx.execute(table.delete().where(table.c.key == sa.bindparam("of_key")), [{"of_key": k} for k in keys])


def note_unanswered(tx: Tx, keys: Sequence[str], at: datetime) -> None:
    tx.execute(table.update().where(table.c.key.in_(keys)).values(ended_at=at))


def clear_sensitive(tx: Tx, keys: Sequence[str]) -> None:
    tx.execute(table.update().where(table.c.key.in_(keys)).values(is_sensitive=False))


def close(
    tx: Tx, sync: str, record_ids: Sequence[str], at: datetime, confirmed: Mapping[str, str] | None = None
) -> None:
    """Mark every open key of these records as done, because a settled record leaves no write in doubt.

    `confirmed` gives, by record, the key of the write that Brevo took.
    """
    keys = confirmed or {}
    if record_ids:
        rows = [
            {"of_sync": sync, "of_record": id_, "at": at, "confirmed": keys.get(id_, "")}
            for id_ in record_ids
        ]
        tx.execute(_close, rows)


def close_keys(tx: Tx, keys: Sequence[str], at: datetime) -> None:
    if keys:
        tx.execute(table.update().where(table.c.key.in_(keys)).values(done_at=at))


def confirmed(tx: Tx, keys: Sequence[str]) -> set[str]:
    query = sa.select(table.c.key).where(table.c.is_confirmed)
    return {key for part in slices(keys) for key in tx.scalars(query.where(table.c.key.in_(part)))}


def open_keys(tx: Tx, sync: str, record_ids: Sequence[str]) -> list[Reservation]:
    query = table.select().where(_open, table.c.record_id.in_(record_ids))
    return [Reservation(*row) for row in tx.execute(query, {"of_sync": sync})]


def doubted(tx: Tx, sync: str, record_ids: Sequence[str]) -> set[str]:
    query = sa.select(table.c.record_id).where(_open, table.c.record_id.in_(record_ids))
    return set(tx.scalars(query, {"of_sync": sync}))


def doubted_for(tx: Tx, sync: str, actions: Sequence[str]) -> list[str]:
    """The records that have a write of one of these kinds in doubt."""
    query = sa.select(table.c.record_id).where(_open, table.c.action.in_(actions)).distinct()
    return list(tx.scalars(query, {"of_sync": sync}))


def in_doubt(tx: Tx, sync: str) -> list[Reservation]:
    query = table.select().where(_open).order_by(table.c.is_sensitive.desc(), table.c.record_id)
    return [Reservation(*row) for row in tx.execute(query, {"of_sync": sync})]


def last_request_at(tx: Tx, sync: str) -> datetime | None:
    latest = sa.func.max(sa.type_coerce(table.c.reserved_at, Moment))
    return tx.scalar(sa.select(latest).where(table.c.sync == sync))


def history(tx: Tx, sync: str, record_id: str) -> list[Reservation]:
    query = table.select().where(table.c.sync == sync, table.c.record_id == record_id)
    return [Reservation(*row) for row in tx.execute(query.order_by(table.c.reserved_at))]


def prune(tx: Tx, sync: str, done_before: datetime) -> None:
    tx.execute(table.delete().where(table.c.sync == sync, table.c.done_at < done_before))
