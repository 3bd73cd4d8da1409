"""One filter, paged to its end and tested against the witness."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta

from tajo_pipelines.clock import seconds
from tajo_pipelines.engine import witness
from tajo_pipelines.engine.run import Run
from tajo_pipelines.errors import Retry, Unreadable
from tajo_pipelines.shopify import search
from tajo_pipelines.shopify.replies import CursorRefused
from tajo_pipelines.shopify.source import Node, Page, Testimony, expecting_shape, updated_at
from tajo_pipelines.state.cursors import Cursor, Scan
from tajo_pipelines.state.staging import Batch


class Scanner:
    """Resumes the cursor's unfinished scan, or else scans from `since` to `until`."""

    def __init__(
        self, run: Run, cursor: Cursor, since: datetime | None, until: datetime | None = None
    ) -> None:
        self._run = run
        self._cursor = cursor
        self._window = (since, until)
        self._lag = seconds(run.sync.rule.read.overlap_seconds)
        self._source = run.sync.kind.source
        self.scan = cursor.scan or run.attempt(lambda: self._open(since))
        self._has_paged = False
        self.is_finished = False

    def batches(self, room: Callable[[], int] = lambda: 250) -> Iterator[Batch]:
        """Asks `room` before each page how many more records are wanted."""
        while not self.is_finished and (wanted := room()):
            yield self._next_batch(wanted)
        if not self.is_finished:
            self._run.attempt(self._require_sound_so_far)

    @property
    def is_starting_over(self) -> bool:
        return self.scan.is_recheck and self.scan.page_cursor is None and not self.is_finished

    def _next_batch(self, wanted: int) -> Batch:
        page = self._run.attempt(lambda: self._page(wanted))
        page_cursor, self._has_paged = self.scan.page_cursor, True
        with expecting_shape():
            dated = [(updated_at(node), node) for node in page.nodes]
        self.scan = self._after(page, dated)
        cursor = self._cursor.model_copy(update={"scan": self.scan})
        if not page.has_more:
            cursor = self._conclude()
        # Shopify may widen a bound to the whole day, or treat it as inclusive.
        since, until = self._window
        nodes = [node for at, node in dated if (not since or at >= since) and (not until or at < until)]
        return Batch(nodes=nodes, read_at=page.read_at, page_cursor=page_cursor, cursor_after=cursor)

    def _page(self, wanted: int) -> Page:
        reader = self._run.connection.reader
        try:
            return reader.page(self._filter(self.scan.since), self.scan.page_cursor, at_most=wanted)
        except CursorRefused as refusal:
            settled_at = self.scan.settled_at
            if not self.scan.page_cursor:
                raise
            # A saved page cursor may just have expired. A fresh one, with no time gained, is a fault.
            is_stuck = self._has_paged and settled_at in (None, self.scan.since)
            self._require_sound_so_far()
            kept = {"began_at": self.scan.began_at, "is_recheck": self.scan.is_recheck}
            self.scan = self._open(settled_at or self.scan.since).model_copy(update=kept)
            if is_stuck:
                raise Retry(refusal.code, refusal.cause, "If it lasts, see shopifystatus.com.") from None
            return reader.page(self._filter(self.scan.since), at_most=wanted)

    def _after(self, page: Page, dated: list[tuple[datetime, Node]]) -> Scan:
        scan = self.scan
        # A newer record may be sorted by its old time, so it says nothing of how far we are.
        indexed = [
            at for at, _ in dated if at <= page.read_at - self._lag and at <= scan.began_at - self._lag
        ]
        has_newest = any(scan.unseen_newest in (node["id"], witness.ANY_RECORD) for _, node in dated)
        settled = [at for at in (*indexed, scan.settled_at) if at and (not scan.since or at >= scan.since)]
        return scan.model_copy(
            update={
                "seen": scan.seen + len(dated),
                "unseen_newest": None if has_newest else scan.unseen_newest,
                "page_cursor": page.end_cursor or scan.page_cursor,
                "settled_at": max(settled, default=None),
            }
        )

    def _conclude(self) -> Cursor:
        """At the last page: the finished cursor, or one that starts the scan over."""
        run, scan = self._run, self.scan
        problem = witness.is_suspect(scan) and witness.contradiction(
            scan, run.attempt(lambda: self._testimony(scan.since)), self._lag
        )
        if not problem:
            self.is_finished = True
            return Cursor(began_at=self._cursor.began_at, position=scan.began_at)
        if scan.is_recheck:
            raise self._unreadable(problem)
        run.log.warning("%s. Reading again.", problem)
        run.sleep(run.sync.rule.read.recheck_seconds)
        again = run.attempt(lambda: self._open(scan.since))
        # Held to the first count, which the list has now had time to catch up with.
        kept = {"began_at": scan.began_at, "expected": min(scan.expected, again.expected), "is_recheck": True}
        self.scan = again.model_copy(update=kept)
        return self._cursor.model_copy(update={"scan": self.scan})

    def _require_sound_so_far(self) -> None:
        """For a scan that is left before its end: test the closed, settled window that it has passed."""
        scan = self.scan
        if scan.settled_at in (None, scan.since) or self._count_passed() <= scan.seen:
            return
        self._run.sleep(self._run.sync.rule.read.recheck_seconds)
        if (count := self._count_passed()) > scan.seen:
            raise self._unreadable(f"Shopify counts {count:,} so far but listed {scan.seen:,}")

    def _count_passed(self) -> int:
        # From two lower bounds: rounding those to days, or an edit between them, only lowers the result.
        whole, ahead = (
            self._run.connection.reader.testimony(search.updated_between(since, None)).count
            for since in (self.scan.since, self.scan.settled_at)
        )
        return whole - ahead

    def _open(self, since: datetime | None) -> Scan:
        before, until = self._testimony(since), self._window[1]
        newest = witness.must_see(before, since, until, self._lag)
        return Scan(since=since, until=until, began_at=before.at, expected=before.count, unseen_newest=newest)

    def _testimony(self, since: datetime | None) -> Testimony:
        return self._run.connection.reader.testimony(self._filter(since))

    def _filter(self, since: datetime | None) -> str | None:
        until = self._window[1]
        if until and self._source.may_round_to_days:
            # The day that it rounds to may be the shop's own, not UTC's.
            until += timedelta(days=1)
        return search.updated_between(since, until)

    def _unreadable(self, problem: str) -> Unreadable:
        return Unreadable(
            "unreadable",
            f"The read of {self._source.name} is not sound: {problem}, also on a second look.",
            "The cursor stays before the gap, for the next run to read. If it lasts, run `tajo doctor`.",
        )
