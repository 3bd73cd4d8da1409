"""What became of each record, from our state alone."""

from collections.abc import Iterator

from tajo_pipelines.engine import publication
from tajo_pipelines.engine.report.story import RecordRow
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.errors import BadInput
from tajo_pipelines.rules.file import suggest
from tajo_pipelines.state.delivery import records
from tajo_pipelines.state.delivery.records import Outcome
from tajo_pipelines.state.sync import syncs

# A stale version changes nothing, so no record is ever left with that outcome.
_KEPT = [outcome.value for outcome in Outcome if outcome is not Outcome.STALE]


def pages(sync: Sync, *, outcome: str | None = None, reason: str | None = None) -> Iterator[list[RecordRow]]:
    """The sync's records, a page at a time.

    Each page is a read of its own, so a slow reader holds up no run.
    """
    if outcome is not None and outcome not in _KEPT:
        raise BadInput(
            "bad_usage", f"No record is kept with the outcome {outcome!r}.", suggest(outcome, _KEPT)
        )
    with sync.db.read() as tx:
        scope = publication.record_scope(syncs.get(tx, sync.name))

    def after(record_id: str) -> list[RecordRow]:
        with sync.db.read() as tx:
            return [
                RecordRow.of(s)
                for s in records.page(tx, scope, after=record_id, outcome=outcome, reason=reason)
            ]

    def walk(page: list[RecordRow]) -> Iterator[list[RecordRow]]:
        while page:
            yield page
            page = after(page[-1].record_id)

    # This function is not a generator, so that it raises an error before anything is printed.
    return walk(after(""))


def tally(sync: Sync) -> dict[tuple[str, str | None], int]:
    with sync.db.read() as tx:
        return records.tally(tx, publication.record_scope(syncs.get(tx, sync.name)))
