"""Sending the rejected records again, as Shopify has them now."""

from collections import Counter
from uuid import uuid4

from pydantic import BaseModel

from tajo_pipelines.engine import withdrawals
from tajo_pipelines.engine.delivery import deliver_now, deliveries_of
from tajo_pipelines.engine.recovery import Liveness
from tajo_pipelines.engine.run import Run
from tajo_pipelines.engine.sweep import read_afresh
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.operations import records
from tajo_pipelines.operations.records import Row
from tajo_pipelines.state.records import Outcome
from tajo_pipelines.state.runs import Lane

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


def retry(sync: Sync, is_alive: Liveness = lambda run_id: None) -> Retried:
    run = Run.begin(sync, f"retry-{uuid4()}", Lane.UPKEEP, is_alive)
    with run.ending_on_error():
        withdrawals.put_first(run)
        total, asked = _count_rejected(sync), 0
        for page in records.pages(sync, outcome=Outcome.REJECTED):
            run.attempt(lambda: run.connection.require_scopes())
            items, read_at = read_afresh(run, [row.record_id for row in page])
            deliver_now(run, deliveries_of(items, read_at, run.id, page[0].record_id, is_forced=True))
            asked += len(page)
            sync.host.progress("Retrying", asked, total)
        run.finish()
    return Retried(
        sync=sync.name,
        retried=run.report.read,
        outcomes=+run.report.outcomes,
        reasons=run.report.reasons,
        gone=asked - run.report.read,
        still_rejected=_count_rejected(sync),
        examples=next(records.pages(sync, outcome=Outcome.REJECTED), [])[:_EXAMPLES],
    )


def _count_rejected(sync: Sync) -> int:
    return sum(count for (outcome, _), count in records.tally(sync).items() if outcome == Outcome.REJECTED)
