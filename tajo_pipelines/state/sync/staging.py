"""Batches between the read and the delivery. The only table that holds personal data."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel, SkipValidation

from tajo_pipelines.state.schema import Moment, Tx, metadata, upsert
from tajo_pipelines.state.sync.cursors import Cursor

table = sa.Table(
    "tajo_staging",
    metadata,
    sa.Column("sync", sa.Text, primary_key=True),
    sa.Column("run_id", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("staged_at", Moment, nullable=False),
    sa.Column("size", sa.Integer, nullable=False),
    sa.Column("batch", sa.Text, nullable=False),
)


class Batch(BaseModel, frozen=True):
    """One page from Shopify."""

    nodes: SkipValidation[list[dict[str, Any]]]
    read_at: datetime
    cursor_after: Cursor | None = None
    """Where the lane stands once every record here is settled."""


def _of(sync: str, run_id: str) -> sa.ColumnElement[bool]:
    return sa.and_(table.c.sync == sync, table.c.run_id == run_id)


def put(tx: Tx, sync: str, run_id: str, number: int, batch: Batch, at: datetime) -> None:
    key = {"sync": sync, "run_id": run_id, "number": number}
    # Escaped to ASCII, so that a NUL or a lone surrogate in one record cannot stop the whole page.
    content = json.dumps(batch.model_dump(mode="json", exclude={"nodes"}) | {"nodes": batch.nodes})
    upsert(tx, table, [{**key, "staged_at": at, "size": len(batch.nodes), "batch": content}])


def get(tx: Tx, sync: str, run_id: str, number: int) -> Batch | None:
    saved = tx.scalar(sa.select(table.c.batch).where(_of(sync, run_id), table.c.number == number))
    return Batch.model_validate(json.loads(saved)) if saved else None


def run_ids(tx: Tx, sync: str) -> list[str]:
    return list(tx.scalars(sa.select(table.c.run_id).where(table.c.sync == sync).distinct()))


def drop(tx: Tx, sync: str, run_id: str, numbers: Sequence[int] | None = None) -> None:
    statement = table.delete().where(_of(sync, run_id))
    tx.execute(statement if numbers is None else statement.where(table.c.number.in_(numbers)))


def purge(tx: Tx, sync: str, *, before: datetime | None = None) -> int:
    """Drop a sync's batches, and say how many went."""
    statement = table.delete().where(table.c.sync == sync)
    return tx.execute(statement.where(table.c.staged_at < before) if before else statement).rowcount
