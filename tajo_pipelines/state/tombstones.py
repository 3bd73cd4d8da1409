"""Keyed hashes of the addresses and customer ids of erased people."""

from collections.abc import Collection, Sequence
from datetime import datetime

import sqlalchemy as sa

from tajo_pipelines.state.hash_key import Hasher
from tajo_pipelines.state.schema import Moment, Tx, insert_missing, metadata, slices

table = sa.Table(
    "tajo_tombstones",
    metadata,
    sa.Column("hash", sa.Text, primary_key=True),
    sa.Column("erased_at", Moment, nullable=False),
)


def of_customer(hasher: Hasher, shop_id: str, customer_id: str) -> str:
    """An address is one person everywhere, but an id only within its shop."""
    return hasher(f"{shop_id} {customer_id}")


def add(tx: Tx, hashes: Collection[str], at: datetime) -> None:
    insert_missing(tx, table, [{"hash": hash_, "erased_at": at} for hash_ in hashes])


def among(tx: Tx, hashes: Sequence[str]) -> set[str]:
    query = sa.select(table.c.hash)
    return {found for part in slices(hashes) for found in tx.scalars(query.where(table.c.hash.in_(part)))}
