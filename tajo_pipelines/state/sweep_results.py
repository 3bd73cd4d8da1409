"""The records that the current sweep has compared, and what it found wrong with them."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

import sqlalchemy as sa

from tajo_pipelines.state import records
from tajo_pipelines.state.records import Outcome, RecordScope, RecordState
from tajo_pipelines.state.schema import Tx, metadata, slices, upsert

table = sa.Table(
    "tajo_swept",
    metadata,
    sa.Column("scope", sa.Text, primary_key=True),
    sa.Column("record_id", sa.Text, primary_key=True),
    sa.Column("difference", sa.Text),
    sa.Column("is_repaired", sa.Boolean, nullable=False),
)


def note(tx: Tx, scope: str, differences: Mapping[str, str | None], repaired: Collection[str] = ()) -> None:
    rows = [
        {"scope": scope, "record_id": id_, "difference": difference, "is_repaired": id_ in repaired}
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


def with_difference(
    tx: Tx, scope: str, difference: str, after: str = "", limit: int = 1_000
) -> dict[str, bool]:
    """The next records with this difference, and whether each is repaired."""
    query = sa.select(table.c.record_id, table.c.is_repaired).where(
        table.c.scope == scope, table.c.difference == difference, table.c.record_id > after
    )
    return {
        row.record_id: row.is_repaired for row in tx.execute(query.order_by(table.c.record_id).limit(limit))
    }


def tally(tx: Tx, scope: str) -> dict[str, tuple[int, int]]:
    """For each kind of difference, how many were found and how many repaired."""
    repaired = sa.func.sum(sa.case((table.c.is_repaired, 1), else_=0))
    query = sa.select(table.c.difference, sa.func.count(), repaired).where(
        table.c.scope == scope, table.c.difference.is_not(None)
    )
    return {name: (found, fixed) for name, found, fixed in tx.execute(query.group_by(table.c.difference))}


def clear(tx: Tx, scope: str) -> None:
    tx.execute(table.delete().where(table.c.scope == scope))


def note_unrepaired(tx: Tx, scope: str, record_ids: Sequence[str]) -> None:
    for ids in slices(record_ids):
        tx.execute(
            table.update().where(table.c.scope == scope, table.c.record_id.in_(ids)).values(is_repaired=False)
        )
