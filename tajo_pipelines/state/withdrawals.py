"""What the opt-out lane has seen in Shopify: who has no consent, and whose block is still to be delivered."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from tajo_pipelines.state import records
from tajo_pipelines.state.records import Outcome, RecordScope
from tajo_pipelines.state.schema import Moment, Tx, insert_missing, metadata, slices, upsert

table = sa.Table(
    "tajo_withdrawals",
    metadata,
    sa.Column("account_id", sa.Text, primary_key=True),
    sa.Column("customer_id", sa.Text, primary_key=True),
    sa.Column("sync", sa.Text, primary_key=True),
    # When Shopify last showed no consent on each channel. Data that was read before then grants nothing.
    sa.Column("email_at", Moment),
    sa.Column("sms_at", Moment),
    sa.Column("waiting_since", Moment),
    sa.Column("refusal", sa.Text),
    # When the sync had read the rejected record that the lane last took over.
    sa.Column("taken_over_at", Moment),
    sa.Index(None, "sync", "waiting_since"),
)
_times = sa.select(table.c.customer_id, table.c.email_at, table.c.sms_at).where(
    table.c.account_id == sa.bindparam("account_id"),
    table.c.customer_id.in_(sa.bindparam("ids", expanding=True)),
)


class Owner(NamedTuple):
    """The sync that a lane works for, and its Brevo account."""

    account_id: str
    sync: str


class Backlog(NamedTuple):
    waiting: int
    refused: int
    oldest_at: datetime | None


def _of(owner: Owner) -> sa.ColumnElement[bool]:
    return sa.and_(table.c.account_id == owner.account_id, table.c.sync == owner.sync)


def _row(owner: Owner, customer_id: str, **columns: object) -> dict[str, object]:
    return {**owner._asdict(), "customer_id": customer_id, **columns}


def record(tx: Tx, owner: Owner, channel: str, customer_ids: Sequence[str], read_at: datetime) -> None:
    upsert(tx, table, [_row(owner, id_, **{f"{channel}_at": read_at}) for id_ in dict.fromkeys(customer_ids)])


def times(tx: Tx, account_id: str, customer_ids: Sequence[str]) -> dict[str, dict[str, datetime]]:
    """By customer and channel, the last time that any lane on the account saw no consent."""
    found: dict[str, dict[str, datetime]] = {}
    for ids in slices(customer_ids):
        for customer_id, email_at, sms_at in tx.execute(_times, {"account_id": account_id, "ids": ids}):
            channels = found.setdefault(customer_id, {})
            for channel, at in (("email", email_at), ("sms", sms_at)):
                if at:
                    channels[channel] = max(at, channels.get(channel, at))
    return found


def start_waiting(tx: Tx, owner: Owner, customer_ids: Sequence[str], now: datetime) -> None:
    insert_missing(tx, table, [_row(owner, id_) for id_ in customer_ids])
    statement = table.update().where(_of(owner), table.c.waiting_since.is_(None)).values(waiting_since=now)
    for ids in slices(customer_ids):
        tx.execute(statement.where(table.c.customer_id.in_(ids)))


def end_waiting(tx: Tx, owner: Owner, customer_ids: Sequence[str]) -> None:
    statement = table.update().where(_of(owner)).values(waiting_since=None, refusal=None)
    for ids in slices(customer_ids):
        tx.execute(statement.where(table.c.customer_id.in_(ids)))


def note_refusals(tx: Tx, owner: Owner, codes: Mapping[str, str | None]) -> None:
    upsert(tx, table, [_row(owner, id_, refusal=code) for id_, code in codes.items()])


def waiting(tx: Tx, owner: Owner) -> list[str]:
    """Newest first and refused ones last, so that a fresh opt-out never queues behind old ones."""
    query = sa.select(table.c.customer_id).where(_of(owner), table.c.waiting_since.is_not(None))
    order = (table.c.refusal.is_not(None), table.c.waiting_since.desc(), table.c.customer_id)
    return list(tx.scalars(query.order_by(*order)))


def backlog(tx: Tx, owner: Owner) -> Backlog:
    oldest = sa.func.min(table.c.waiting_since)
    query = sa.select(sa.func.count(), sa.func.count(table.c.refusal), oldest)
    return Backlog(*tx.execute(query.where(_of(owner), table.c.waiting_since.is_not(None))).one())


def rejected_by_sync(tx: Tx, owner: Owner, scope: RecordScope) -> list[records.RecordState]:
    """The sync's rejected records that the lane has not taken over. Each may hold an undelivered opt-out."""
    known = records.table.c
    is_taken = sa.exists().where(
        _of(owner), table.c.customer_id == known.record_id, table.c.taken_over_at >= known.read_at
    )
    query = sa.select(*list(known)[2:]).where(
        records.within(scope), known.outcome == Outcome.REJECTED, ~is_taken
    )
    return [records.RecordState(*row) for row in tx.execute(query)]


def take_over(tx: Tx, owner: Owner, rejected: Sequence[records.RecordState], now: datetime) -> None:
    upsert(tx, table, [_row(owner, state.record_id, taken_over_at=state.read_at) for state in rejected])
    start_waiting(tx, owner, [state.record_id for state in rejected], now)
    note_refusals(tx, owner, {state.record_id: state.reason for state in rejected if state.is_withdrawal})


def clear(tx: Tx, sync: str) -> None:
    tx.execute(table.delete().where(table.c.sync == sync))


def stop_waiting(tx: Tx, sync: str) -> None:
    """Stop listing the sync's opt-outs as waiting. Their times stay, so older data cannot undo them."""
    tx.execute(table.update().where(table.c.sync == sync).values(waiting_since=None, refusal=None))


def rename(tx: Tx, old: str, new: str) -> None:
    """Move the rows to a new name.

    If both names have a row for a customer, the one under the old name is kept.
    """
    moving = table.alias()
    is_moving = sa.exists().where(
        moving.c.sync == old,
        moving.c.account_id == table.c.account_id,
        moving.c.customer_id == table.c.customer_id,
    )
    tx.execute(table.delete().where(table.c.sync == new, is_moving))
    tx.execute(table.update().where(table.c.sync == old).values(sync=new))
