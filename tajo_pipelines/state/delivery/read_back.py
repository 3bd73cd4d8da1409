"""What the current sweep has read from Brevo, kept until it has been compared with Shopify."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from tajo_pipelines.state.schema import Tx, metadata, slices, upsert

table = sa.Table(
    "tajo_read_back",
    metadata,
    sa.Column("scope", sa.Text, primary_key=True),
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("content", sa.Text, nullable=False),
)


def save(tx: Tx, scope: str, rows: Mapping[str, dict[str, Any]]) -> None:
    upsert(tx, table, [{"scope": scope, "id": id_, "content": json.dumps(row)} for id_, row in rows.items()])


def get_many(tx: Tx, scope: str, ids: Sequence[str]) -> dict[str, dict[str, Any]]:
    query = sa.select(table.c.id, table.c.content).where(table.c.scope == scope)
    return {
        row.id: json.loads(row.content)
        for some in slices(ids)
        for row in tx.execute(query.where(table.c.id.in_(some)))
    }


def clear(tx: Tx, scope: str) -> None:
    tx.execute(table.delete().where(table.c.scope == scope))
