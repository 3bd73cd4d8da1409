"""The records that webhooks have named, read again by id, as work for the delivery loop."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import Any

from tajo_pipelines.engine import announced
from tajo_pipelines.engine.items import Chunk, Item, Result, deliveries_of
from tajo_pipelines.engine.lifecycle import ActiveRun
from tajo_pipelines.engine.mapping import read_by_ids
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.state import inbox
from tajo_pipelines.state.inbox import Entry, Task
from tajo_pipelines.state.schema import slices

_MOST_AT_ONCE = 5_000


class InboxWork:
    """An entry leaves the inbox only once its record is settled, so a run that dies loses none."""

    def __init__(self, run: ActiveRun, sync: Sync) -> None:
        self._run = run
        self._sync = sync
        self._taken: set[Entry] = set()

    def until_empty(self) -> Iterator[Chunk]:
        while entries := self._untaken():
            yield from self._chunks(entries)
            self._run.budget.require_reads_left()

    def chunks(self) -> Iterator[Chunk]:
        return self._chunks(self._untaken())

    def _untaken(self) -> list[Entry]:
        with self._sync.db.read() as tx:
            entries = inbox.oldest(tx, self._sync.name, Task.READ, _MOST_AT_ONCE)
        return [entry for entry in entries if entry not in self._taken]

    def _chunks(self, entries: Sequence[Entry]) -> Iterator[Chunk]:
        """The inbox's records.

        Deletions go last and together, so that the guard against mass removal counts them all.
        """
        gone: list[Entry] = []
        first_read_at = None
        for some in slices(entries, 250):
            ids = [entry.record_id for entry in some]
            items, read_at = read_by_ids(self._run.connect(), self._sync.kind, ids, with_parts=True)
            present, first_read_at = {item.record_id for item in items}, first_read_at or read_at
            gone += [entry for entry in some if entry.record_id not in present]
            yield self._chunk([entry for entry in some if entry.record_id in present], items, read_at)
        if gone and first_read_at:
            items = self._deleted([entry.record_id for entry in gone])
            yield self._chunk(gone, items, first_read_at)

    def _deleted(self, record_ids: Sequence[str]) -> list[Item[Any]]:
        run, sync = self._run, self._sync
        states = run.connect().record_states(record_ids)
        return [
            item
            for item in sync.kind.map_gone(sync.rule, run.connect(), list(states.values()))
            if item.record_id not in states or states[item.record_id].settled_hash != item.payload_hash
        ]

    def _chunk(self, entries: Sequence[Entry], items: Sequence[Item[Any]], read_at: datetime) -> Chunk:
        self._taken.update(entries)
        self._run.report.read += len(items)
        return Chunk(deliveries_of(items, read_at), partial(self._done, entries))

    def _done(self, entries: Sequence[Entry], _results: Mapping[str, Result]) -> None:
        with self._run.lease.write() as tx:
            inbox.remove(tx, entries)
            announced.note_heard(tx, self._sync.name, [entry.received_at for entry in entries])
        self._taken.difference_update(entries)
