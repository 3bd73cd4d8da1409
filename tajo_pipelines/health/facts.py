"""What the state says of one sync. Each fact is read when a verdict first asks for it."""

from collections import Counter
from datetime import datetime, timedelta
from functools import cached_property

from tajo_pipelines.audience.opt_outs.timing import owner_of
from tajo_pipelines.engine import publication
from tajo_pipelines.engine.config import opt_out_scope, report_scope
from tajo_pipelines.engine.sweep import LAST_FINISHED, PROGRESS, SweepProgress
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.state import bookmarks, cursors, leases, records, runs, syncs, withdrawals
from tajo_pipelines.state.runs import Lane, RunRecord, Status
from tajo_pipelines.state.schema import Tx

VOLUME_WINDOW = timedelta(hours=6)
_VOLUME_WEEKS = 8


class Facts:
    def __init__(self, tx: Tx, sync: Sync) -> None:
        self._tx = tx
        self.sync = sync
        self.name = sync.name
        self.settings = sync.rule.health
        self.now = sync.clock.now()
        self.publication = syncs.get(tx, sync.name)
        self._scope = publication.record_scope(self.publication)

    @cached_property
    def lease(self) -> leases.Lease:
        return leases.get(self._tx, self.name)

    @cached_property
    def last_run(self) -> RunRecord | None:
        """The last that counts for or against the sync."""
        return next(iter(runs.latest(self._tx, self.name)), None)

    @cached_property
    def runs_since_publish(self) -> list[RunRecord]:
        limit, after = self.settings.pause_after_failures, self.publication.published_after_run or 0
        return runs.latest(self._tx, self.name, limit, after=after)

    @cached_property
    def last_read(self) -> RunRecord | None:
        """The last run that read, or failed to. It may still be delivering."""
        recent = runs.latest(self._tx, self.name, 2, statuses=(Status.RUNNING,))
        recent += [self.last_run] if self.last_run else []
        ended = [run for run in recent if run.report.witness or run.status != Status.RUNNING]
        return max(ended, key=lambda run: run.id, default=None)

    def scheduled_successes(self, limit: int) -> list[RunRecord]:
        return runs.latest(self._tx, self.name, limit, lanes=(Lane.SCHEDULED,), statuses=(Status.SUCCEEDED,))

    @cached_property
    def reached(self) -> datetime | None:
        """Where the scheduled cursor stands."""
        cursor = cursors.get(self._tx, self.name, Lane.SCHEDULED)
        return cursor.reached or cursor.began_at

    @cached_property
    def outcomes(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for (outcome, _), count in records.tally(self._tx, self._scope).items():
            counts[outcome] += count
        return counts

    @cached_property
    def opt_outs(self) -> withdrawals.Backlog:
        """Those that are not in Brevo yet, including any that the sync itself has rejected."""
        owner = owner_of(self.publication)
        backlog = withdrawals.backlog(self._tx, owner)
        refused = sum(
            state.is_withdrawal for state in withdrawals.rejected_by_sync(self._tx, owner, self._scope)
        )
        return backlog._replace(waiting=max(backlog.waiting, refused), refused=max(backlog.refused, refused))

    @cached_property
    def failed_lane_run(self) -> RunRecord | None:
        """The opt-out lane's last pass, if it failed and no run of the sync has caught up since."""
        last = next(iter(runs.latest(self._tx, opt_out_scope(self.name), lanes=(Lane.OPT_OUTS,))), None)
        if last is None or last.status != Status.FAILED:
            return None
        ticks = runs.latest(
            self._tx, self.name, lanes=(Lane.SCHEDULED,), statuses=(Status.SUCCEEDED,), after=last.id
        )
        return None if ticks and ticks[0].report.is_caught_up else last

    @cached_property
    def last_sweep(self) -> SweepProgress | None:
        """The latest to have finished or refused to go on, whether it repaired or only reported."""
        saved = [
            bookmarks.get(self._tx, scope, name, SweepProgress)
            for scope in (self.name, report_scope(self.name))
            for name in (PROGRESS, LAST_FINISHED)
        ]
        ended = [sweep for sweep in saved if sweep and (sweep.finished_at or sweep.stopped)]
        return max(ended, key=lambda sweep: sweep.finished_at or sweep.touched_at, default=None)

    @cached_property
    def volumes(self) -> dict[int, int]:
        """Changed records in the latest window, and in the same window so many weeks ago, if the sync ran."""
        ends = [self.now - timedelta(weeks=weeks) for weeks in range(_VOLUME_WEEKS + 1)]
        volumes: Counter[int] = Counter()
        for at, changed in runs.volumes(self._tx, self.name, [(end - VOLUME_WINDOW, end) for end in ends]):
            volumes[(self.now - at) // timedelta(weeks=1)] += changed
        return dict(volumes)
