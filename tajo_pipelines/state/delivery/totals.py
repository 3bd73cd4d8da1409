"""Each day's totals: what became of the versions of records that Shopify dates to that day."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from datetime import date

import sqlalchemy as sa

from tajo_pipelines.state.delivery.records import RecordScope
from tajo_pipelines.state.schema import Tx, insert_missing, metadata, slices

table = sa.Table(
    "tajo_totals",
    metadata,
    sa.Column("sync", sa.Text, primary_key=True),
    sa.Column("pair", sa.Text, primary_key=True),
    sa.Column("day", sa.Date, primary_key=True),
    sa.Column("label", sa.Text, primary_key=True),
    sa.Column("records", sa.BigInteger, nullable=False),
    sa.Column("is_shown", sa.Boolean, nullable=False),
)


def _within(scope: RecordScope) -> sa.ColumnElement[bool]:
    return sa.and_(table.c.sync == scope.sync, table.c.pair == scope.pair)


def add(tx: Tx, scope: RecordScope, changes: Mapping[tuple[date, str], int]) -> None:
    """By day and label. A change may be negative."""
    if not changes:
        return
    empty = {**scope._asdict(), "records": 0, "is_shown": False}
    insert_missing(tx, table, [{**empty, "day": day, "label": label} for day, label in changes])
    statement = (
        table.update()
        .where(
            _within(scope), table.c.day == sa.bindparam("of_day"), table.c.label == sa.bindparam("of_label")
        )
        .values(records=table.c.records + sa.bindparam("more"), is_shown=False)
    )
    tx.execute(
        statement, [{"of_day": day, "of_label": label, "more": n} for (day, label), n in changes.items()]
    )


def of_days(tx: Tx, scope: RecordScope, first: date, last: date) -> dict[date, Counter[str]]:
    days: dict[date, Counter[str]] = defaultdict(Counter)
    query = sa.select(table.c.day, table.c.label, table.c.records)
    for day, label, records in tx.execute(query.where(_within(scope), table.c.day.between(first, last))):
        days[day][label] = records
    return days


def unshown_days(tx: Tx, scope: RecordScope, first: date, last: date) -> set[date]:
    """The days whose totals have changed since Dagster was last told them."""
    query = sa.select(table.c.day).where(_within(scope), table.c.day.between(first, last), ~table.c.is_shown)
    return set(tx.scalars(query))


def mark_shown(tx: Tx, scope: RecordScope, days: Collection[date]) -> None:
    for part in slices(list(days)):
        tx.execute(table.update().where(_within(scope), table.c.day.in_(part)).values(is_shown=True))
