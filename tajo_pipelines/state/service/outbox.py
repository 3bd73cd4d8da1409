"""Alerts waiting to be sent."""

from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from tajo_pipelines.state.schema import Moment, Serial, Tx, metadata

table = sa.Table(
    "tajo_outbox",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("level", sa.Text, nullable=False),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
    sa.Column("sent_to", sa.JSON, nullable=False),
    sa.Column("claimed_until", Moment),
    sa.Column("failed_at", Moment),
)


@dataclass(frozen=True)
class Alert:
    id: int
    level: str
    title: str
    body: str
    sent_to: list[str]
    """Keyed hashes of the destinations that already have it."""


def add(tx: Tx, level: str, title: str, body: str) -> None:
    tx.execute(table.insert(), {"level": level, "title": title, "body": body, "sent_to": []})


def claim(tx: Tx, now: datetime, until: datetime) -> list[Alert]:
    """The oldest alerts, unless another sender has them: one sender at a time keeps them in order."""
    rows = tx.execute(table.select().order_by(table.c.id).limit(200).with_for_update()).all()
    if any(row.claimed_until and row.claimed_until > now for row in rows):
        return []
    tx.execute(table.update().where(table.c.id.in_([row.id for row in rows])).values(claimed_until=until))
    return [Alert(*row[:-2]) for row in rows]


def put_back(tx: Tx, alert_id: int, sent_to: list[str], now: datetime) -> None:
    changes = {"sent_to": sent_to, "claimed_until": None, "failed_at": now}
    tx.execute(table.update().where(table.c.id == alert_id).values(changes))


def remove(tx: Tx, alert_id: int) -> None:
    tx.execute(table.delete().where(table.c.id == alert_id))


def count(tx: Tx) -> int:
    return tx.execute(sa.select(sa.func.count()).select_from(table)).scalar_one()


def count_failed(tx: Tx) -> int:
    """Count the alerts that were tried and did not reach every destination."""
    return tx.execute(sa.select(sa.func.count(table.c.failed_at))).scalar_one()
