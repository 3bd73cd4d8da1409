"""Sending the rejected records again, as Shopify has them now."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from uuid import uuid4

from pydantic import BaseModel

from tajo_pipelines.engine import lifecycle
from tajo_pipelines.engine.delivery import deliver
from tajo_pipelines.engine.items import Chunk, Item, deliveries_of
from tajo_pipelines.engine.lifecycle import ActiveRun
from tajo_pipelines.engine.mapping import gone_among, read_by_ids
from tajo_pipelines.engine.recovery import Liveness
from tajo_pipelines.engine.story import Row
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.operations import opt_outs, records, running
from tajo_pipelines.operations.running import Work
from tajo_pipelines.state.records import Outcome
from tajo_pipelines.state.runs import Lane
from tajo_pipelines.state.schema import slices

_EXAMPLES = 10


class Retried(BaseModel):
    sync: str
    retried: int
    outcomes: Counter[str]
    reasons: Counter[str]
    gone: int
    """No longer in Shopify. They stay rejected until a sweep has judged whether that is plausible."""
    still_rejected: int
    examples: list[Row]
    """The first few that are still rejected."""


Prepare = Callable[[ActiveRun, Sequence[Item[Any]]], None]


def retry(sync: Sync, is_alive: Liveness = lambda run_id: None) -> Retried:
    def rejected() -> list[str]:
        return [row.record_id for page in records.pages(sync, outcome=Outcome.REJECTED) for row in page]

    return send_again(sync, is_alive, rejected)


def send_again(
    sync: Sync, is_alive: Liveness, which: Callable[[], list[str]], prepare: Prepare = lambda run, items: None
) -> Retried:
    """Read records by id and deliver them, changed or not. `which` is asked once the lease is held."""
    ids: list[str] = []
    gone: list[str] = []

    def work_of(run: ActiveRun) -> Work:
        ids.extend(which())
        left = list(slices(ids))

        def chunks() -> Iterator[Chunk]:
            while left:
                run.connect().require_scopes()
                items, read_at = read_by_ids(run.connect(), sync.kind, left[0])
                prepare(run, items)
                gone.extend(gone_among(left.pop(0), items))
                run.report.read += len(items)
                yield Chunk(deliveries_of(items, read_at, is_forced=True))

        return chunks

    def show_progress(settled: int) -> None:
        sync.host.progress("Retrying", settled, len(ids))

    run = deliver_now(sync, is_alive, "retry", work_of, show_progress)
    return Retried(
        sync=sync.name,
        retried=run.report.read,
        outcomes=+run.report.outcomes,
        reasons=run.report.reasons,
        gone=len(gone),
        still_rejected=_count_rejected(sync),
        examples=next(records.pages(sync, outcome=Outcome.REJECTED), [])[:_EXAMPLES],
    )


def deliver_now(
    sync: Sync,
    is_alive: Liveness,
    name: str,
    work_of: Callable[[ActiveRun], Work],
    show_progress: Callable[[int], None],
) -> ActiveRun:
    """Deliver what a person has asked for, in a run of its own. Returns that run, which has ended."""
    running.save_settings(sync)
    run = lifecycle.begin(sync, f"{name}-{uuid4()}", Lane.UPKEEP, sync.gate, is_alive)
    with run.ending_on_error():
        work = work_of(run)
        with opt_outs.taking_turns(run, is_alive) as turns:
            deliver(run, sync.kind, work, turns, show_progress=show_progress)
        run.finish()
    return run


def _count_rejected(sync: Sync) -> int:
    return sum(count for (outcome, _), count in records.tally(sync).items() if outcome == Outcome.REJECTED)
