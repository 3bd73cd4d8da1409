"""The inbox: the ids that webhooks have named, until a run has dealt with them. Repeats share one row."""

import functools
from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

import sqlalchemy as sa

from tajo_pipelines.state.schema import Moment, Tx, insert_for, metadata


class Task(StrEnum):
    READ = "read"
    ERASE = "erase"


table = sa.Table(
    "tajo_inbox",
    metadata,
    sa.Column("sync", sa.Text, primary_key=True),
    sa.Column("task", sa.Text, primary_key=True),
    sa.Column("record_id", sa.Text, primary_key=True),
    sa.Column("arrivals", sa.Integer, nullable=False),
    sa.Column("received_at", Moment, nullable=False),
    # How many of the arrivals the opt-out lane has looked at, while the sync itself could not.
    sa.Column("checked", sa.Integer, nullable=False, server_default="0"),
)
_is_entry = sa.and_(
    *(table.c[name] == sa.bindparam(f"of_{name}") for name in ("sync", "task", "record_id", "arrivals"))
)


class Entry(NamedTuple):
    sync: str
    task: str
    record_id: str
    arrivals: int
    received_at: datetime
    """When the first webhook for this record arrived."""


def add(tx: Tx, entries: Sequence[Entry]) -> None:
    if entries:
        tx.execute(_add(tx.dialect.name), [entry._asdict() for entry in entries])


def oldest(tx: Tx, sync: str, task: Task, limit: int, *, only_unchecked: bool = False) -> list[Entry]:
    query = sa.select(*list(table.c)[:-1]).where(table.c.sync == sync, table.c.task == task)
    if only_unchecked:
        query = query.where(table.c.checked < table.c.arrivals)
    return [Entry(*row) for row in tx.execute(query.order_by(table.c.received_at).limit(limit))]


def named(tx: Tx, sync: str, record_ids: Sequence[str]) -> set[str]:
    query = sa.select(table.c.record_id).where(table.c.sync == sync, table.c.record_id.in_(record_ids))
    return set(tx.scalars(query))


def remove(tx: Tx, entries: Sequence[Entry]) -> None:
    """Take entries out of the inbox.

    A row stays if another webhook has named it since: the read may have been too early for that one.
    """
    _each(tx, table.delete(), entries)


def mark_checked(tx: Tx, entries: Sequence[Entry]) -> None:
    _each(tx, table.update().values(checked=table.c.arrivals), entries)


def _each(tx: Tx, statement: sa.Delete | sa.Update, entries: Sequence[Entry]) -> None:
    if entries:
        rows = [
            {f"of_{name}": value for name, value in zip(Entry._fields[:-1], e, strict=False)} for e in entries
        ]
        tx.execute(statement.where(_is_entry), rows)


@functools.cache
def _add(dialect: str) -> sa.Insert:
    return insert_for(dialect, table).on_conflict_do_update(
        index_elements=list(table.primary_key), set_={"arrivals": table.c.arrivals + 1}
    )
