"""How far a sweep has got, what it found, and how much of that is repaired."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from pydantic import BaseModel, Field

from tajo_pipelines.engine.items import Result
from tajo_pipelines.engine.ledger.absences import HELD
from tajo_pipelines.state.delivery import absences, due, sweep_results
from tajo_pipelines.state.delivery.records import Outcome, RecordScope
from tajo_pipelines.state.schema import Tx
from tajo_pipelines.state.sync.bookmarks import Bookmark

FINISH, REPAIR = "finish", "repair"
"""The phases that follow a kind's own."""
_EXAMPLES = 5


class DifferenceCount(BaseModel):
    found: int
    repaired: int
    queued: int = 0
    """Left to the sync's own runs, and not reached by them yet."""
    examples: list[str]


class SweepProgress(BaseModel):
    began_at: datetime
    touched_at: datetime
    finished_at: datetime | None = None
    is_repairing: bool
    phase: str = ""
    place: str | None = None
    """Where the phase resumes: a page cursor, an offset or an id."""
    since: datetime | None = None
    """How far back Brevo is being read."""
    read_back: int = 0
    compared: int = 0
    total: int | None = None
    is_recheck: bool = False
    """Shopify listed fewer records than it counts, and they are being read again."""
    differences: dict[str, DifferenceCount] = Field(default_factory=dict)
    harmless: list[str] = Field(default_factory=list)
    not_ours: list[str] = Field(default_factory=list)
    """The differences that Tajo never repairs."""
    note: str | None = None
    """Why it compared nothing, or less than a person might expect."""

    @property
    def held(self) -> int:
        """How many records the guard against mass removal is holding back."""
        return self.differences[HELD].found if HELD in self.differences else 0

    @property
    def queued(self) -> int:
        return sum(d.queued for name, d in self.differences.items() if name not in self.harmless)

    @property
    def unrepaired(self) -> dict[str, int]:
        """The differences that are neither repaired nor on their way to it."""
        left = {name: d.found - d.repaired - d.queued for name, d in self.differences.items()}
        return {name: count for name, count in left.items() if count and name not in self.harmless}


PROGRESS = Bookmark("sweep", SweepProgress)
LAST_FINISHED = Bookmark("last_sweep", SweepProgress)


def is_comparing(tx: Tx, sync_name: str) -> bool:
    """True while a sweep may still queue more repairs."""
    progress = PROGRESS.get(tx, sync_name)
    return progress is not None and not progress.finished_at and progress.phase != REPAIR


def summarize(tx: Tx, scope: str, record_scope: RecordScope, progress: SweepProgress) -> None:
    """Bring the counts up to date. While repairs are queued, it is too early to say what is held back."""
    has_repairs = any(due.has_cause(tx, scope, cause) for cause in due.OF_A_SWEEP)
    if progress.finished_at and progress.is_repairing and not has_repairs:
        sweep_results.note(tx, scope, dict.fromkeys(absences.held_records(tx, record_scope), HELD))
    progress.differences = {
        name: DifferenceCount(
            found=found,
            repaired=0 if name in progress.not_ours else repaired,
            queued=queued,
            examples=sweep_results.examples(tx, scope, name, _EXAMPLES),
        )
        for name, (found, repaired, queued) in sorted(sweep_results.tally(tx, scope).items())
    }


def note_repairs(
    tx: Tx, sync_name: str, record_scope: RecordScope, results: Mapping[str, Result], gone: Sequence[str]
) -> None:
    """Take the results of queued repairs. A record that Shopify has deleted since needs none."""
    failed = [i for i, result in results.items() if result.outcome is Outcome.REJECTED or result.is_put_off]
    sweep_results.note_repairs(tx, sync_name, [*results, *gone], is_repaired=True)
    sweep_results.note_repairs(tx, sync_name, failed, is_repaired=False)
    latest, last = PROGRESS.get(tx, sync_name), LAST_FINISHED.get(tx, sync_name)
    if last and latest and latest.finished_at:
        summarize(tx, sync_name, record_scope, last)
        LAST_FINISHED.save(tx, sync_name, last)
