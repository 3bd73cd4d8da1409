"""The absences that the guard has let through, read again by id, as work for the delivery loop."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial

from tajo_pipelines.engine.items import Chunk, OnResults, Result, deliveries_of
from tajo_pipelines.engine.lifecycle import ActiveRun
from tajo_pipelines.engine.mapping import gone_among, read_by_ids
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.state import absences


def released(
    run: ActiveRun, sync: Sync, held_before: datetime | None = None, then: OnResults = lambda results: None
) -> Iterator[Chunk]:
    """With `held_before`, also the held ones that were last seen before then. They may be back."""
    after = ""
    while True:
        with sync.db.read() as tx:
            ids = absences.to_read_again(tx, run.scope, after, held_before)
        if not ids:
            return
        connection = run.connect()
        items, read_at = read_by_ids(connection, sync.kind, ids, with_parts=True)
        gone = connection.record_states(gone_among(ids, items))
        items += sync.kind.map_gone(sync.rule, connection, list(gone.values()))
        run.report.read += len(items)
        yield Chunk(deliveries_of(items, read_at), partial(_done, run, ids, then))
        after = ids[-1]


def _done(run: ActiveRun, ids: Sequence[str], then: OnResults, results: Mapping[str, Result]) -> None:
    with run.lease.write() as tx:
        absences.note_delivered(tx, run.scope, ids, run.sync.clock.now())
    then(results)
