"""Each Brevo account's rate limits and next free turn, shared by every sync and process."""

from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from tajo_pipelines.state.schema import Moment, Tx, insert_missing, metadata

table = sa.Table(
    "tajo_paces",
    metadata,
    sa.Column("account_id", sa.Text, primary_key=True),
    sa.Column("bucket", sa.Text, primary_key=True),
    sa.Column("next_at", Moment),
    sa.Column("stated_limit", sa.Double),
)
_one = sa.and_(table.c.account_id == sa.bindparam("of_account"), table.c.bucket == sa.bindparam("of_bucket"))
_lock = sa.select(table.c.next_at, table.c.stated_limit).where(_one).with_for_update()
_change = table.update().where(_one)


class Pace(NamedTuple):
    next_at: datetime | None
    stated_limit: float | None
    """What Brevo's headers last said: calls a second, or calls an hour for the allowance."""


def lock(tx: Tx, account_id: str, bucket: str) -> Pace:
    key = {"of_account": account_id, "of_bucket": bucket}
    row = tx.execute(_lock, key).first()
    if row is None:
        insert_missing(tx, table, [{"account_id": account_id, "bucket": bucket}])
        row = tx.execute(_lock, key).one()
    return Pace(*row)


def change(tx: Tx, account_id: str, bucket: str, **columns: object) -> None:
    tx.execute(_change, {"of_account": account_id, "of_bucket": bucket, **columns})
