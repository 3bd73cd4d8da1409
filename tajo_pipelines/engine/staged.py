"""A read between the two halves of a run. One batch is in memory at a time."""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from tajo_pipelines.engine import lanes
from tajo_pipelines.engine.absence_work import released
from tajo_pipelines.engine.absences import AbsenceGuard
from tajo_pipelines.engine.items import Chunk, Item, Result, deliveries_of
from tajo_pipelines.engine.lifecycle import ActiveRun
from tajo_pipelines.engine.mapping import fit_each, gone_among, read_by_ids
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.errors import Refused, Stop
from tajo_pipelines.shopify.source import Node
from tajo_pipelines.state import cursors, leases, records, runs, staging
from tajo_pipelines.state.cursors import Cursor
from tajo_pipelines.state.runs import Lane, Staged
from tajo_pipelines.state.staging import Batch

_MOST_BY_ID = 1_000
# A watched record that Shopify does not give may be a bad read, so it is asked for this much longer.
_MISSING_FOR = timedelta(days=1)


@dataclass(frozen=True)
class StagedRead:
    sync: Sync
    run_id: str
    summary: Staged
    is_shared: bool
    """A user's asset loads it too, perhaps more than once, so it is kept until the Dagster run is over."""

    @staticmethod
    def exists(sync: Sync, run_id: str) -> bool:
        """True if this run has begun a read of its own."""
        with sync.db.read() as tx:
            return runs.get(tx, run_id, sync.name) is not None

    @classmethod
    def find(cls, sync: Sync, run_id: str) -> "StagedRead":
        with sync.db.read() as tx:
            run = runs.get(tx, run_id, sync.name)
        if run is None or run.staged is None:
            raise Refused(
                "nothing_staged",
                f"This run has read nothing from Shopify for {sync.name}, and a read is not kept for others.",
                "Select both assets, the Shopify one and this one, and launch again.",
            )
        return cls(sync, run_id, run.staged, run.readers > 0)

    def load(self, number: int) -> Batch:
        with self.sync.db.read() as tx:
            batch = staging.get(tx, self.sync.name, self.run_id, number)
        if batch is None:
            raise Stop("staging_gone", "The staged read expired or was purged.", "Launch the run again.")
        return batch


@dataclass(frozen=True)
class MappedRead:
    """A staged read as what Brevo should hold. Each batch is mapped once, when its turn comes."""

    staged: StagedRead
    map_page: Callable[[Sequence[Node]], list[Item[Any]]]


class StagedWork:
    """A mapped read as work for the delivery loop. The cursor moves past each batch that is settled."""

    def __init__(self, run: ActiveRun, read: MappedRead) -> None:
        self._run = run
        self._read = read
        self._next = 0
        self._by_id: set[str] = set()
        with run.sync.db.read() as tx:
            self._is_resumed = cursors.get(tx, run.sync.name, run.lane).scan is not None
            if run.lane is Lane.SCHEDULED:
                self._by_id.update(
                    records.waiting(tx, run.scope, _MOST_BY_ID),
                    records.due_for_a_look(tx, run.scope, run.sync.clock.now(), _MOST_BY_ID),
                )

    def chunks(self) -> Iterator[Chunk]:
        """The batches, the records that were put off or are watched, and the absences that may go now."""
        run, staged = self._run, self._read.staged
        kind, is_whole = staged.sync.kind, staged.summary.is_whole or staged.summary.is_test_batch
        is_short = is_whole and staged.summary.batches == 1 and not self._is_resumed
        long_read = "" if is_short else run.lane.value
        while self._next < staged.summary.batches:
            batch, connection = staged.load(self._next), run.connect()
            fitted = fit_each(kind, connection, self._read.map_page(batch.nodes))
            items = kind.with_parts(staged.sync.rule, connection, fitted)
            advance = functools.partial(self._advance, self._next, batch.cursor_after)
            self._next += 1
            self._by_id -= {item.record_id for item in items}
            run.report.read += len(items) - len(fitted)
            has_more = self._next < staged.summary.batches or bool(self._by_id)
            yield Chunk(deliveries_of(items, batch.read_at), advance, has_more=has_more, long_read=long_read)
        if self._by_id:
            items, read_at = read_by_ids(run.connect(), kind, sorted(self._by_id), with_parts=True)
            self._keep_watching(items, read_at)
            self._by_id.clear()
            run.report.read += len(items)
            yield Chunk(deliveries_of(items, read_at))
        if is_whole:
            AbsenceGuard(run.sync, run.lease, run.scope).end_read(run.lane.value)
        yield from released(run, staged.sync)

    def _keep_watching(self, items: Sequence[Item[Any]], read_at: datetime) -> None:
        """Send the watched records that the read did not give to the back of the line, or give them up."""
        run = self._run
        unseen = sorted(self._by_id - {item.record_id for item in items})
        with run.lease.write() as tx:
            watched = {
                id_: s for id_, s in records.get_many(tx, run.scope, unseen).items() if s.look_again_at
            }
            ended = [
                id_ for id_ in gone_among(watched, items) if watched[id_].read_at < read_at - _MISSING_FOR
            ]
            records.change(tx, run.scope, list(watched), look_again_at=read_at)
            records.change(tx, run.scope, ended, look_again_at=None)

    def _advance(self, number: int, cursor: Cursor | None, _results: Mapping[str, Result]) -> None:
        run, staged, report = self._run, self._read.staged, self._run.report
        with run.lease.write() as tx:
            if cursor:
                cursors.save(tx, run.sync.name, run.lane, cursor)
            if not staged.is_shared:
                staging.drop(tx, run.sync.name, run.id, [number])
            leases.change(tx, run.lease.name, last_batch=f"{run.lane} batch {number + 1}")
            runs.change(tx, run.id, run.sync.name, report)
        if cursor:
            report.cursor_after = cursor.reached
            report.days_delivered = lanes.days_covered(staged.summary.days, cursor)
