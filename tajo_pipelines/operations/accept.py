"""A person's word that what has gone missing from Shopify really is gone."""

from collections import Counter
from functools import partial

from pydantic import BaseModel

from tajo_pipelines.engine import publication
from tajo_pipelines.engine.absence_work import released
from tajo_pipelines.engine.absences import over_the_limit
from tajo_pipelines.engine.lifecycle import ActiveRun
from tajo_pipelines.engine.recovery import Liveness
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.health import watch
from tajo_pipelines.operations.retry import deliver_now
from tajo_pipelines.operations.running import Work
from tajo_pipelines.state import absences, syncs
from tajo_pipelines.state.absences import Status

_EXAMPLES = 5


class Held(BaseModel):
    field: str
    records: int
    among: int
    message: str
    examples: list[str]


class Acceptance(BaseModel):
    sync: str
    held: list[Held]
    is_dry_run: bool
    outcomes: Counter[str] = Counter()


def accept(sync: Sync, is_alive: Liveness = lambda run_id: None, *, dry_run: bool = False) -> Acceptance:
    """Deliver what the guard against mass removal holds. Each record is read again first."""
    found = Acceptance(sync=sync.name, held=_held(sync), is_dry_run=dry_run)
    if dry_run or not found.held:
        return found

    def work_of(run: ActiveRun) -> Work:
        # If this run dies, the schedule delivers the rest.
        with run.lease.write() as tx:
            absences.release(tx, run.scope, [held.field for held in found.held], Status.ACCEPTED, None)
        return partial(released, run, sync)

    run = deliver_now(
        sync, is_alive, "accept", work_of, lambda done: sync.host.progress("Writing", done, None)
    )
    found.outcomes = +run.report.outcomes
    watch.after_run(sync)
    return found


def _held(sync: Sync) -> list[Held]:
    with sync.db.read() as tx:
        scope = publication.record_scope(syncs.get(tx, sync.name))
        return [
            Held(
                **each._asdict(),
                message=each.in_words(sync.kind.absence_in_words),
                examples=absences.held_records(tx, scope, each.field, _EXAMPLES),
            )
            for each in over_the_limit(tx, sync, scope)
        ]
