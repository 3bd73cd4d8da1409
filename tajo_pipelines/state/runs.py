"""The history of runs: one row per run and sync, since one Dagster run can hold several syncs."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel, Field

from tajo_pipelines.state import leases
from tajo_pipelines.state.records import Outcome
from tajo_pipelines.state.schema import Moment, Serial, Tx, metadata


class Lane(StrEnum):
    SCHEDULED = "scheduled"
    MANUAL = "manual"
    UPKEEP = "upkeep"
    """Sweeps, retries and erasures: work that follows no cursor."""


class Status(StrEnum):
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    SKIPPED = "skipped"
    REFUSED = "refused"
    CANCELLED = "cancelled"


class Report(BaseModel):
    """What a run has done so far. Saved between steps, which may be in different processes."""

    read: int = 0
    changed: int = 0
    outcomes: Counter[str] = Field(default_factory=Counter)
    reasons: Counter[str] = Field(default_factory=Counter)
    withdrawals: int = 0
    """Delivered ahead of their turn, and not counted above."""
    calls: Counter[str] = Field(default_factory=Counter)
    writes: int = 0
    imported: int = 0
    attempts: int = 1
    waited_seconds: float = 0
    witness: str | None = None
    """agreed, quiet or unreadable; None until a read has ended."""
    witness_expected: int = 0
    witness_seen: int = 0
    is_read_whole: bool = False
    is_test_batch: bool = False
    is_caught_up: bool = False
    cursor_before: datetime | None = None
    cursor_after: datetime | None = None
    days_asked: tuple[date, date] | None = None
    days_read: tuple[date, date] | None = None
    days_delivered: tuple[date, date] | None = None

    def counts(self) -> dict[str, int]:
        return {outcome.value: self.outcomes[outcome] for outcome in Outcome}

    def count_rest_as_pending(self) -> None:
        """A run that caught up has no rest, so a record that it lost shows in the counts."""
        if not self.is_caught_up and (rest := self.read - self.outcomes.total()):
            self.outcomes[Outcome.PENDING.value] += rest


table = sa.Table(
    "tajo_runs",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("run_id", sa.Text, nullable=False),
    sa.Column("sync", sa.Text, nullable=False),
    sa.Column("lane", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("started_at", Moment, nullable=False),
    sa.Column("finished_at", Moment),
    sa.Column("error_code", sa.Text),
    sa.Column("error", sa.Text),
    sa.Column("changed", sa.Integer, nullable=False),
    sa.Column("readers", sa.Integer, nullable=False),
    sa.Column("report", sa.Text, nullable=False),
    sa.Index(None, "run_id", "sync", unique=True),
    sa.Index(None, "sync", "id"),
    sqlite_autoincrement=True,
)


@dataclass(frozen=True)
class RunRecord:
    id: int
    run_id: str
    sync: str
    lane: str
    status: str
    started_at: datetime
    finished_at: datetime | None
    error_code: str | None
    error: str | None
    changed: int
    readers: int
    """Steps that have yet to load the staged read."""
    report: Report


def _record(row: sa.Row[Any]) -> RunRecord:
    return RunRecord(**{**row._asdict(), "report": Report.model_validate_json(row.report)})


def _one(run_id: str, sync: str) -> sa.ColumnElement[bool]:
    return sa.and_(table.c.run_id == run_id, table.c.sync == sync)


def start(tx: Tx, run_id: str, sync: str, lane: Lane, at: datetime, readers: int) -> None:
    row = {"run_id": run_id, "sync": sync, "lane": lane, "status": Status.RUNNING, "started_at": at}
    tx.execute(table.insert(), {**row, "changed": 0, "readers": readers, "report": "{}"})


def change(tx: Tx, run_id: str, sync: str, report: Report | None = None, **columns: object) -> None:
    """A finished run's row never changes again."""
    if report:
        columns |= {"report": report.model_dump_json(), "changed": report.changed}
    tx.execute(table.update().where(_one(run_id, sync), table.c.status == Status.RUNNING).values(**columns))


def without_lease(tx: Tx, sync: str, started_before: datetime) -> list[str]:
    """The ids of the runs that have not ended and hold no lease."""
    query = sa.select(table.c.run_id).where(
        table.c.sync == sync,
        table.c.status == Status.RUNNING,
        table.c.started_at < started_before,
        ~sa.exists().where(leases.table.c.owner == table.c.run_id),
    )
    return list(tx.scalars(query))


def count_off_reader(tx: Tx, run_id: str, sync: str) -> int:
    statement = table.update().where(_one(run_id, sync)).values(readers=table.c.readers - 1)
    return tx.scalar(statement.returning(table.c.readers)) or 0


def get(tx: Tx, run_id: str, sync: str) -> RunRecord | None:
    row = tx.execute(table.select().where(_one(run_id, sync))).first()
    return _record(row) if row else None


def latest(
    tx: Tx,
    sync: str,
    limit: int = 1,
    *,
    lanes: tuple[Lane, ...] = (Lane.SCHEDULED, Lane.MANUAL),
    statuses: tuple[Status, ...] = (Status.SUCCEEDED, Status.FAILED),
    after: int = 0,
) -> list[RunRecord]:
    """Newest first. By default, only the runs that count for or against a sync."""
    query = table.select().where(
        table.c.sync == sync, table.c.id > after, table.c.lane.in_(lanes), table.c.status.in_(statuses)
    )
    return [_record(row) for row in tx.execute(query.order_by(table.c.id.desc()).limit(limit))]


def last_id(tx: Tx) -> int:
    return tx.scalar(sa.select(sa.func.max(table.c.id))) or 0


def volumes(tx: Tx, sync: str, windows: list[tuple[datetime, datetime]]) -> list[tuple[datetime, int]]:
    """When each successful scheduled run in the windows began, and how many records had changed."""
    query = sa.select(table.c.started_at, table.c.changed).where(
        table.c.sync == sync,
        table.c.lane == Lane.SCHEDULED,
        table.c.status == Status.SUCCEEDED,
        sa.or_(*(table.c.started_at.between(*window) for window in windows)),
    )
    return [(at, changed) for at, changed in tx.execute(query)]


def prune(tx: Tx, sync: str, before: datetime) -> None:
    tx.execute(table.delete().where(table.c.sync == sync, table.c.started_at < before))
