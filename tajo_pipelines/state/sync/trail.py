"""The append-only trail of what happened to each stale lease, and who decided it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from tajo_pipelines.state.schema import Moment, Serial, Tx, metadata

table = sa.Table(
    "tajo_trail",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("lease", sa.Text, nullable=False, index=True),
    sa.Column("at", Moment, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("actor", sa.Text, nullable=False),
    sa.Column("why", sa.Text, nullable=False),
    sa.Column("evidence", sa.JSON),
)


@dataclass(frozen=True)
class Entry:
    at: datetime
    state: str
    actor: str
    why: str
    evidence: dict[str, Any] | None = None


def append(tx: Tx, lease: str, entry: Entry) -> None:
    tx.execute(table.insert(), {"lease": lease, **vars(entry)})


def latest(tx: Tx, lease: str, limit: int = 20) -> list[Entry]:
    """Oldest first."""
    rows = tx.execute(table.select().where(table.c.lease == lease).order_by(table.c.id.desc()).limit(limit))
    return [Entry(*row[2:]) for row in reversed(rows.all())]
