"""Whether an outage paused a sync, and when to try the services again."""

from datetime import datetime, timedelta

from pydantic import BaseModel

from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.state.schema import Tx
from tajo_pipelines.state.sync import runs, syncs
from tajo_pipelines.state.sync.bookmarks import STATE_DATABASE, Bookmark
from tajo_pipelines.state.sync.runs import Lane, RunRecord, Status
from tajo_pipelines.state.sync.syncs import PausedBy

OUTAGE_CODES = frozenset(
    {
        *("shopify_unavailable", "shopify_unreachable", "shopify_throttled", "shopify_bad_reply"),
        *("shopify_frozen", "shopify_locked"),
        *("brevo_unavailable", "brevo_unreachable", "brevo_throttled", "brevo_bad_reply", "brevo_busy"),
        "database_unavailable",
    }
)
"""The errors that pass with no change on our side."""

_LONGEST_WAIT = timedelta(hours=6)


class Probes(BaseModel, frozen=True):
    last_at: datetime | None = None
    resumes: int = 0
    """How often the sync has been resumed, with no successful tick since."""
    after_run: int = 0


PROBES = Bookmark("outage", Probes)


class _StateBack(BaseModel):
    at: datetime


_STATE_BACK = Bookmark("outage", _StateBack)


def note_state_back(tx: Tx, at: datetime) -> None:
    _STATE_BACK.save(tx, STATE_DATABASE, _StateBack(at=at))


def probes_of(tx: Tx, sync: Sync) -> Probes:
    saved = PROBES.get_or_default(tx, sync.name)
    good = runs.latest(
        tx, sync.name, lanes=(Lane.SCHEDULED,), statuses=(Status.SUCCEEDED,), after=saved.after_run
    )
    return Probes(after_run=good[0].id) if good else saved


def _is_outage(newest_first: list[RunRecord], state_back: _StateBack | None) -> bool:
    """Whether an outage explains these failures.

    A run that could not store its own ending is found dead later, with no cause. It is put down to the state
    database if that came back after the run began. Otherwise the failure before it decides.
    """
    for run in newest_first:
        if run.error_code != "run_died":
            return run.error_code in OUTAGE_CODES
        if state_back and run.started_at <= state_back.at:
            return True
    return False


def next_probe_at(tx: Tx, sync: Sync) -> datetime | None:
    """None unless an outage paused the sync and it may resume by itself. Each relapse doubles the wait."""
    published = syncs.get(tx, sync.name)
    if not (
        sync.rule.health.resume_after_outage
        and published.paused_by == PausedBy.FAILURES
        and published.paused_at
    ):
        return None
    failures = runs.counted(tx, sync.name, sync.rule.health.pause_after_failures)
    if not _is_outage(failures, _STATE_BACK.get(tx, STATE_DATABASE)):
        return None
    probes = probes_of(tx, sync)
    wait = min(timedelta(minutes=sync.rule.interval_minutes) * 2 ** min(probes.resumes, 10), _LONGEST_WAIT)
    # A little less, so that a tick which starts a moment early does not miss its turn.
    return max(published.paused_at, probes.last_at or published.paused_at) + wait * 0.95
