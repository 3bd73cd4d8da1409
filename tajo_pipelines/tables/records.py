"""Shopify's records, and their lines, for some days. Nothing is kept, and no lease or cursor is touched."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from tajo_pipelines.audience.erased import Erased
from tajo_pipelines.engine import windows
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.kind import HasLines
from tajo_pipelines.engine.read.scan import Scanner
from tajo_pipelines.engine.read.staged import StagedRead, StagingGone
from tajo_pipelines.engine.run.attempts import Attempts
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.engine.windows import Days, Request
from tajo_pipelines.errors import Refused, Retry
from tajo_pipelines.shopify.source import Node
from tajo_pipelines.state.sync import runs
from tajo_pipelines.state.sync.cursors import Cursor
from tajo_pipelines.tables.frames import as_frame

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]


def of_days(sync: Sync, days: Days, run_id: str, log: logging.Logger) -> "pd.DataFrame":
    """One row for each record, in its latest version."""
    with Connection(sync) as connection:
        rows = {node["id"]: _row(sync, node, log) for node in _nodes(sync, connection, days, run_id, log)}
        is_erased = Erased(connection).has
    columns = sync.kind.about.source_columns
    if sync.source.type_name == "Customer":
        return as_frame(columns, (row for row in rows.values() if not is_erased(row["id"], row.get("email"))))
    for row in rows.values():
        if is_erased(row.get("customer_id"), row.get("email")):
            row.update({column.name: None for column in columns if column.is_personal})
    return as_frame(columns, rows.values())


def lines_of_days(sync: Sync, days: Days, run_id: str, log: logging.Logger) -> "pd.DataFrame":
    assert isinstance(sync.kind, HasLines)
    lines = dict(_lines(sync, days, run_id, log))
    return as_frame(sync.kind.line_columns, (row for rows in lines.values() for row in rows))


def count_lines(sync: Sync, days: Days, run_id: str, log: logging.Logger) -> Counter[date]:
    """How many lines each day has. No line is held, so it suits years of days."""
    of_order = {
        id_: (rows[0]["updated_at"].date(), len(rows))
        for id_, rows in _lines(sync, days, run_id, log)
        if rows
    }
    return Counter(day for day, count in of_order.values() for _ in range(count))


def attempts_of(sync: Sync, log: logging.Logger) -> Attempts:
    """A read that holds no lease tries as often as a run does."""

    def warn(seconds: float, error: Retry) -> None:
        log.warning("The read failed, and goes on in %g s. %s", seconds, error)

    return Attempts(sync.rule.retry_waits_seconds, warn, sync.clock.sleep)


def scan(
    sync: Sync, connection: Connection, window: tuple[datetime | None, datetime | None], log: logging.Logger
) -> Iterator[Node]:
    """The records that last changed in the window, tested against Shopify's own count.

    A record may come more than once, and its last version counts.
    """

    def begin() -> Scanner:
        connection.require_scopes()
        if window[0] and (gap := windows.hidden_gap(sync.source, connection.shop, window[0])):
            fix = f"Grant the app that scope, or load days after {gap[0].date()}."
            raise Refused("history_hidden", gap[1], fix)
        return Scanner(connection.reader, sync.rule.read, sync.clock.sleep, log, Cursor(), window)

    attempts = attempts_of(sync, log)
    return (node for batch in attempts.each(attempts.call(begin).batches) for node in batch.nodes)


def _nodes(
    sync: Sync, connection: Connection, days: Days, run_id: str, log: logging.Logger
) -> Iterator[Node]:
    """The run's own read if that has all the days' records, and otherwise a new one."""
    since, until = Request(days).window
    # Customers and products that last changed before `start_date` belong to the first day.
    has_older_records = sync.kind.about.sends_history and days[0] <= sync.rule.start_date
    if not has_older_records and (staged := _kept_read(sync, days, run_id)):
        # An erasure purges it.
        with suppress(StagingGone):
            for number in range(staged.summary.batches):
                yield from staged.load(number).nodes
            return
    yield from scan(sync, connection, (None if has_older_records else since, until), log)


def _kept_read(sync: Sync, days: Days, run_id: str) -> StagedRead | None:
    with sync.db.read() as tx:
        run = runs.get(tx, run_id, sync.name)
    if not (run and run.readers and (summary := run.staged)):
        return None
    # A backfill that goes on from an earlier one has staged only the rest.
    is_whole = summary.is_whole and summary.days == days and summary.records >= run.report.count_seen
    return StagedRead.find(sync, run_id) if is_whole else None


def _lines(sync: Sync, days: Days, run_id: str, log: logging.Logger) -> Iterator[tuple[str, list[Row]]]:
    assert isinstance(sync.kind, HasLines)
    with Connection(sync) as connection:
        for node in _nodes(sync, connection, days, run_id, log):
            try:
                yield node["id"], sync.kind.line_rows(node)
            except ValidationError:
                log.warning("%s is malformed, so its lines are left out.", node["id"])


def _row(sync: Sync, node: Node, log: logging.Logger) -> Row:
    try:
        return sync.kind.row(node)
    except ValidationError:
        log.warning("%s is malformed, so its row has only its id.", node["id"])
        return {"id": node["id"]}
