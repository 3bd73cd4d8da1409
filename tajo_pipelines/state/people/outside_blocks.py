"""Customers whose contact someone else has blocked. The opt-out follows them to any new address."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import sqlalchemy as sa

from tajo_pipelines.state.schema import Tx, insert_missing, metadata, slices

table = sa.Table(
    "tajo_opt_outs",
    metadata,
    sa.Column("account_id", sa.Text, primary_key=True),
    sa.Column("customer_id", sa.Text, primary_key=True),
    sa.Column("channel", sa.Text, primary_key=True),
)


def add(tx: Tx, account_id: str, opt_outs: Collection[tuple[str, str]]) -> None:
    rows = [{"account_id": account_id, "customer_id": id_, "channel": channel} for id_, channel in opt_outs]
    insert_missing(tx, table, rows)


def channels(tx: Tx, account_id: str, customer_ids: Sequence[str]) -> dict[str, set[str]]:
    found = defaultdict(set)
    for part in slices(customer_ids):
        query = table.select().where(table.c.account_id == account_id, table.c.customer_id.in_(part))
        for _, customer_id, channel in tx.execute(query):
            found[customer_id].add(channel)
    return found


def drop(tx: Tx, account_id: str, opt_outs: Collection[tuple[str, str]]) -> None:
    for customer_id, channel in opt_outs:
        is_this = sa.and_(table.c.customer_id == customer_id, table.c.channel == channel)
        tx.execute(table.delete().where(table.c.account_id == account_id, is_this))
