"""Letting go of what is no longer needed."""

from datetime import timedelta

from tajo_pipelines.clock import seconds
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.state import ledger, runs, staging
from tajo_pipelines.state.schema import Tx

# The volume check looks back eight weeks.
_RUN_HISTORY = timedelta(weeks=9)


def tidy(tx: Tx, sync: Sync) -> None:
    """At the start of each run."""
    now = sync.clock.now()
    ledger.prune(tx, sync.name, now - timedelta(days=sync.rule.retention.done_keys_days))
    runs.prune(tx, sync.name, now - _RUN_HISTORY)
    _end_runs_that_never_began(tx, sync)
    expire_staging(tx, sync)
    # A new run reads afresh, so what a failed one staged has no further use.
    for run_id in staging.run_ids(tx, sync.name):
        run = runs.get(tx, run_id, sync.name)
        if run is None or run.status not in (runs.Status.RUNNING, runs.Status.SUCCEEDED):
            staging.drop(tx, sync.name, run_id)


def expire_staging(tx: Tx, sync: Sync) -> bool:
    """Also for a sync that no longer runs. True if anything went."""
    before = sync.clock.now() - timedelta(hours=sync.rule.retention.staging_hours)
    return staging.purge(tx, sync.name, before=before) > 0


def _end_runs_that_never_began(tx: Tx, sync: Sync) -> None:
    """Recovery never hears of a run that died before it took the lease."""
    now, patience = sync.clock.now(), sync.rule.lease.ttl_seconds + sync.account.timeout_seconds
    ending = {"error_code": "run_died", "error": "The run died before it took the lease."}
    for run_id in runs.without_lease(tx, sync.name, now - seconds(patience)):
        runs.change(tx, run_id, sync.name, None, status=runs.Status.CANCELLED, finished_at=now, **ending)
