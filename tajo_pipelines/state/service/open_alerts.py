"""The findings that have been alerted and have not yet cleared."""

from datetime import datetime

import sqlalchemy as sa

from tajo_pipelines.state.schema import Moment, Tx, metadata, try_insert

table = sa.Table(
    "tajo_conditions",
    metadata,
    sa.Column("sync", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("severity", sa.Text, nullable=False),
    sa.Column("since", Moment, nullable=False),
)


def begin(tx: Tx, sync: str, name: str, severity: str, at: datetime) -> bool:
    """True for the one caller that finds the condition new."""
    return try_insert(tx, table, {"sync": sync, "name": name, "severity": severity, "since": at})


def end(tx: Tx, sync: str, name: str) -> bool:
    """True for the one caller that clears it."""
    return tx.execute(table.delete().where(table.c.sync == sync, table.c.name == name)).rowcount == 1


def severities(tx: Tx, sync: str) -> dict[str, str]:
    """The severity of each open condition, by name."""
    rows = tx.execute(sa.select(table.c.name, table.c.severity).where(table.c.sync == sync))
    return {name: severity for name, severity in rows}  # noqa: C416 - dict() would treat the result as a mapping
