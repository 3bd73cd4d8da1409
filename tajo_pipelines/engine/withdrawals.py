"""Withdrawals go first: a long or lagging run keeps reading the newest changes for opt-outs."""

from datetime import datetime

from tajo_pipelines.clock import seconds
from tajo_pipelines.engine import lanes
from tajo_pipelines.engine.delivery import deliveries_of, write_each
from tajo_pipelines.engine.run import Run
from tajo_pipelines.engine.scan import Scanner
from tajo_pipelines.engine.staged import map_nodes
from tajo_pipelines.errors import Unreadable
from tajo_pipelines.state import cursors, runs
from tajo_pipelines.state.cursors import Cursor
from tajo_pipelines.state.records import Outcome
from tajo_pipelines.state.runs import Lane, Status
from tajo_pipelines.state.staging import Batch

_BOOKMARK = "withdrawals"
# A scheduled run that has read to the end, and no more than this, has the newest withdrawals at hand.
_SHORT_RUN_RECORDS = 250


def put_first(run: Run) -> None:
    """From now on, look for withdrawals at the run's checkpoints."""
    if run.sync.kind.has_withdrawals and run.on_checkpoint is None:
        run.on_checkpoint = _Withdrawals(run).deliver_if_due


class _Withdrawals:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._began_at = run.now()
        self._last_at: datetime | None = None

    def deliver_if_due(self) -> None:
        run, report = self._run, self._run.report
        every = seconds(run.sync.rule.read.withdrawals_every_seconds)
        if run.now() - (self._last_at or self._began_at) < every:
            is_behind = report.read > _SHORT_RUN_RECORDS or (report.witness and not report.is_read_whole)
            if self._last_at or (run.lane is Lane.SCHEDULED and not is_behind):
                return
        started_at = run.now()
        self._deliver()
        # A pass that takes long must leave the run's own work a turn.
        self._last_at = max(started_at, run.now() - every / 2)

    def _deliver(self) -> None:
        run, bookmark = self._run, self._bookmark()
        scanner = Scanner(
            run, bookmark, lanes.next_since(bookmark, seconds(run.sync.rule.read.overlap_seconds))
        )
        is_unbroken = True
        try:
            for batch in scanner.batches():
                is_unbroken &= self._write(batch)
                if is_unbroken and batch.cursor_after:
                    self._save(batch.cursor_after)
                run.budget.check()
        except Unreadable:
            self._save(bookmark.model_copy(update={"scan": None}))
            raise

    def _write(self, batch: Batch) -> bool:
        """False if a record has to wait, for instance for an import that holds it."""
        run = self._run
        items = run.sync.kind.withdrawals(run, map_nodes(run.sync, batch.nodes))
        deliveries = deliveries_of(items, batch.read_at, _BOOKMARK, batch.page_cursor)
        with run.budget.stretched():
            run.attempt(write_each, run, deliveries)
        run.report.withdrawals += sum(
            d.result is not None and d.result.outcome is Outcome.DELIVERED for d in deliveries
        )
        return all(delivery.result for delivery in deliveries)

    def _bookmark(self) -> Cursor:
        run = self._run
        with run.sync.db.read() as tx:
            bookmark = cursors.get(tx, run.sync.name, _BOOKMARK)
            scheduled = cursors.get(tx, run.sync.name, Lane.SCHEDULED)
            last = runs.latest(tx, run.sync.name, lanes=(Lane.SCHEDULED,), statuses=(Status.SUCCEEDED,))
        if scheduled.position and scheduled.position > (bookmark.position or scheduled.position - seconds(1)):
            return Cursor(position=scheduled.position)
        if bookmark.position:
            return bookmark
        began_at = scheduled.scan.began_at if scheduled.scan else run.connection.shop.read_at
        # Publishing a changed rule clears the cursors, and people have opted out since the last run.
        return Cursor(position=min([began_at, *(record.started_at for record in last)]))

    def _save(self, bookmark: Cursor) -> None:
        with self._run.write() as tx:
            cursors.save(tx, self._run.sync.name, _BOOKMARK, bookmark)
