"""The records that the current sweep has compared, and what it found wrong with them."""

from collections.abc import Mapping, Sequence
from datetime import datetime

import sqlalchemy as sa

from tajo_pipelines.state.delivery import due, records
from tajo_pipelines.state.delivery.records import Outcome, RecordScope, RecordState
from tajo_pipelines.state.schema import Tx, metadata, slices, upsert

table = sa.Table(
    "tajo_swept",
    metadata,
    sa.Column("scope", sa.Text, primary_key=True),
    sa.Column("record_id", sa.Text, primary_key=True),
    sa.Column("difference", sa.Text),
    sa.Column("is_repaired", sa.Boolean, nullable=False),
)


def note(tx: Tx, scope: str, differences: Mapping[str, str | None]) -> None:
    rows = [
        {"scope": scope, "record_id": id_, "difference": difference, "is_repaired": False}
        for id_, difference in differences.items()
    ]
    upsert(tx, table, rows)


def met(tx: Tx, scope: str, record_ids: Sequence[str]) -> set[str]:
    query = sa.select(table.c.record_id).where(table.c.scope == scope)
    return {id_ for ids in slices(record_ids) for id_ in tx.scalars(query.where(table.c.record_id.in_(ids)))}


def unmet(
    tx: Tx, scope: str, record_scope: RecordScope, after: str, *, only_open: bool = False, limit: int = 250
) -> list[RecordState]:
    """The next records that we have state for and the sweep has not met.

    With `only_open`, just those that are accepted, rejected, pending, put off or waiting for a contact.
    """
    known = records.table.c
    met = sa.exists().where(table.c.scope == scope, table.c.record_id == known.record_id)
    query = sa.select(*list(known)[2:]).where(records.within(record_scope), known.record_id > after, ~met)
    if only_open:
        is_unsettled = known.outcome.in_([Outcome.REJECTED, Outcome.PENDING]) | known.settled_hash.is_(None)
        query = query.where(
            known.receipt.is_not(None) | is_unsettled | known.reason.in_(["contact_deleted", "held_back"])
        )
    return [RecordState(*row) for row in tx.execute(query.order_by(known.record_id).limit(limit))]


def oldest_unconfirmed(tx: Tx, record_scope: RecordScope) -> datetime | None:
    """The oldest version that was accepted and has not been read back. A receipt begins with its time."""
    receipt = tx.scalar(sa.select(sa.func.min(records.table.c.receipt)).where(records.within(record_scope)))
    return datetime.fromisoformat(receipt.split()[0]) if receipt else None


def examples(tx: Tx, scope: str, difference: str, limit: int) -> list[str]:
    query = sa.select(table.c.record_id).where(table.c.scope == scope, table.c.difference == difference)
    return list(tx.scalars(query.order_by(table.c.record_id).limit(limit)))


def tally(tx: Tx, scope: str) -> dict[str, tuple[int, int, int]]:
    """For each kind of difference, how many were found, how many are repaired, and how many are queued."""
    is_queued = sa.exists().where(
        due.table.c.sync == scope,
        due.table.c.cause.in_(due.OF_A_SWEEP),
        due.table.c.record_id == table.c.record_id,
    )
    counts = (
        sa.func.count(sa.case((each, 1))) for each in (table.c.is_repaired, ~table.c.is_repaired & is_queued)
    )
    query = sa.select(table.c.difference, sa.func.count(), *counts).where(
        table.c.scope == scope, table.c.difference.is_not(None)
    )
    return {name: (a, b, c) for name, a, b, c in tx.execute(query.group_by(table.c.difference))}


def clear(tx: Tx, scope: str, *, keep_differences: bool = False) -> None:
    statement = table.delete().where(table.c.scope == scope)
    tx.execute(statement.where(table.c.difference.is_(None)) if keep_differences else statement)


def note_repairs(tx: Tx, scope: str, record_ids: Sequence[str], *, is_repaired: bool) -> None:
    statement = table.update().where(table.c.scope == scope).values(is_repaired=is_repaired)
    for ids in slices(record_ids):
        tx.execute(statement.where(table.c.record_id.in_(ids)))
