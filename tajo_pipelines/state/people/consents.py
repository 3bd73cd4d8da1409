"""Each customer's consent in Shopify as Tajo last read it, and when Tajo saw it change."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from tajo_pipelines.state.schema import Moment, Tx, metadata, slices, upsert

table = sa.Table(
    "tajo_consents",
    metadata,
    sa.Column("account_id", sa.Text, primary_key=True),
    sa.Column("customer_id", sa.Text, primary_key=True),
    sa.Column("read_at", Moment, nullable=False),
    sa.Column("email", sa.Text),
    sa.Column("email_was", sa.Text),
    sa.Column("email_changed_at", Moment),
    sa.Column("sms", sa.Text),
    sa.Column("sms_was", sa.Text),
    sa.Column("sms_changed_at", Moment),
)
_CHANNEL_COLUMNS = [column.name for column in table.c][3:]


class Seen(NamedTuple):
    """One channel's consent. `was` and `changed_at` are None until Tajo has seen it change."""

    now: str | None = None
    was: str | None = None
    changed_at: datetime | None = None


class History(NamedTuple):
    read_at: datetime
    """When the data behind the last change to this row was read."""
    email: Seen = Seen()
    sms: Seen = Seen()


def get_many(tx: Tx, account_id: str, customer_ids: Sequence[str]) -> dict[str, History]:
    query = table.select().where(table.c.account_id == account_id)
    return {
        row.customer_id: History(row.read_at, Seen(*row[3:6]), Seen(*row[6:]))
        for ids in slices(customer_ids)
        for row in tx.execute(query.where(table.c.customer_id.in_(ids)))
    }


def save(tx: Tx, account_id: str, histories: Mapping[str, History]) -> None:
    rows = [
        {"account_id": account_id, "customer_id": id_, "read_at": history.read_at}
        | dict(zip(_CHANNEL_COLUMNS, history.email + history.sms, strict=True))
        for id_, history in histories.items()
    ]
    upsert(tx, table, rows)


def tally(tx: Tx, account_id: str, channel: str, since: datetime) -> Counter[tuple[str, str]]:
    """How many customers went from one consent to another since that time. With no change, both are equal."""
    now = table.c[channel]
    was = sa.case((table.c[f"{channel}_changed_at"] >= since, table.c[f"{channel}_was"]), else_=now)
    pairs = sa.select(was.label("was"), now.label("now")).where(table.c.account_id == account_id).subquery()
    rows = tx.execute(sa.select(pairs.c.was, pairs.c.now, sa.func.count()).group_by(*pairs.c))
    return Counter({(was, now): count for was, now, count in rows if now})
