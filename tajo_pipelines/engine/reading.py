"""The first half of a run: scan from the lane's cursor, as far as the run can deliver."""

from collections.abc import Iterator

from tajo_pipelines.clock import seconds
from tajo_pipelines.engine import lanes
from tajo_pipelines.engine.lanes import Request
from tajo_pipelines.engine.run import Run
from tajo_pipelines.engine.scan import Scanner
from tajo_pipelines.errors import BudgetSpent, Unreadable
from tajo_pipelines.shopify.client import API_VERSION
from tajo_pipelines.shopify.source import expecting_shape, updated_at
from tajo_pipelines.state import cursors, records, runs
from tajo_pipelines.state.cursors import Cursor
from tajo_pipelines.state.records import Outcome
from tajo_pipelines.state.runs import Lane
from tajo_pipelines.state.staging import Batch


class Read:
    """The batches of one run. A scheduled run has no request: it follows its cursor."""

    def __init__(self, run: Run, request: Request | None = None) -> None:
        self.run = run
        self._request = request
        self._limit = request.limit if request else None
        self._is_due_a_page = True
        self._is_spent = False
        self._writes_ahead = 0
        self._seconds_ahead = 0.0
        self._expects_bulk = True

    def __iter__(self) -> Iterator[Batch]:
        run, report = self.run, self.run.report
        cursor = run.attempt(self._cursor)
        overlap = seconds(run.sync.rule.read.overlap_seconds)
        since, until = self._request.window if self._request else (lanes.next_since(cursor, overlap), None)
        lanes.require_visible(run.sync.kind.source, run.connection.shop, since, is_manual=bool(self._request))
        report.cursor_before = report.cursor_after = cursor.reached
        report.days_asked = self._request.days if self._request else run.sync.days_ahead(cursor)
        scanner = Scanner(run, cursor, since, until)
        try:
            for batch in scanner.batches(self._room):
                run.attempt(self._weigh, batch)
                self._is_due_a_page = False
                report.read += len(batch.nodes)
                if batch.cursor_after:
                    report.days_read = lanes.days_covered(report.days_asked, batch.cursor_after)
                # A test batch leaves no cursor behind, so that it reads the same records next time.
                yield batch.model_copy(update={"cursor_after": None}) if self._limit else batch
                run.sync.host.progress(
                    "Reading Shopify", scanner.scan.seen, self._limit or scanner.scan.expected
                )
                if scanner.is_starting_over:
                    self._forget_weights()
                self._checkpoint()
        except BudgetSpent:
            run.log.info("The budget ended the read early.")
        except Unreadable:
            report.witness = "unreadable"
            self._start_over(cursor)
            raise
        finally:
            report.witness_expected, report.witness_seen = scanner.scan.expected, scanner.scan.seen
        report.is_read_whole = scanner.is_finished
        report.is_test_batch = self._limit is not None
        report.witness = "quiet" if scanner.is_finished and not report.read else "agreed"

    def _cursor(self) -> Cursor:
        run = self.run
        connection = run.connection
        connection.require_scopes()
        if connection.shopify.answering_version != API_VERSION or connection.shopify.uses_deprecated:
            run.log.warning("Shopify is retiring API version %s. Upgrade tajo-pipelines.", API_VERSION)
        with run.write() as tx:
            cursor = cursors.get(tx, run.sync.name, run.lane)
            if self._request:
                resumes = cursor.days == self._request.window and cursor.scan and not self._limit
                return cursor if resumes else Cursor(days=self._request.window)
            if cursor.began_at is None and not run.sync.kind.sends_history:
                cursor = Cursor(began_at=connection.shop.read_at)
                cursors.save(tx, run.sync.name, run.lane, cursor)
            # A backlog that the bulk route did nothing for last time will not suit it now.
            for last in runs.latest(tx, run.sync.name, lanes=(Lane.SCHEDULED,)):
                self._expects_bulk = (
                    last.report.is_caught_up or last.report.imported > 0 or not last.report.read
                )
            return cursor

    def _checkpoint(self) -> None:
        try:
            self.run.attempt(self.run.checkpoint)
        except BudgetSpent:
            # The scan is left in the ordinary way, so that the witness still tests it.
            self._is_spent = True

    def _forget_weights(self) -> None:
        """A recheck meets the same records again, and they are delivered only once."""
        self._writes_ahead, self._seconds_ahead, self.run.report.changed = 0, 0, 0
        self._is_due_a_page = True

    def _room(self) -> int:
        if self._limit is not None:
            return max(0, self._limit - self.run.report.read)
        # Even records that need no write take a moment to settle.
        seconds_ahead = self._seconds_ahead + self.run.report.read / 1_000
        is_affordable = not self._is_spent and self.run.budget.affords(seconds_ahead, self._writes_ahead)
        return 250 if self._is_due_a_page or is_affordable else 0

    def _weigh(self, batch: Batch) -> None:
        """Count what is new in the batch, and what delivering it will take."""
        run, sync = self.run, self.run.sync
        with sync.db.read() as tx:
            states = records.get_many(tx, run.book, [node["id"] for node in batch.nodes])
        for node in batch.nodes:
            state = states.get(node["id"])
            is_changed = state is None or updated_at(node) > state.updated_at
            run.report.changed += is_changed
            if not run.budget.is_limited:
                continue
            if state and not is_changed and state.outcome != Outcome.PENDING and self._is_current(state):
                continue
            with expecting_shape():
                item = sync.kind.map(sync.rule, node)
            if not item.filtered and not (state and item.payload_hash == state.settled_hash):
                in_bulk = self._expects_bulk and state is None
                cost = sync.kind.seconds_to_write(sync.rule, run.connection, item, in_bulk=in_bulk)
                self._seconds_ahead += cost
                self._writes_ahead += cost > 0

    def _is_current(self, state: records.RecordState) -> bool:
        published_at = self.run.publication.published_at
        return published_at is not None and state.read_at > published_at

    def _start_over(self, cursor: Cursor) -> None:
        """The gap may lie in pages that an earlier run passed."""
        if cursor.scan:
            with self.run.write() as tx:
                cursors.save(tx, self.run.sync.name, self.run.lane, cursor.model_copy(update={"scan": None}))
