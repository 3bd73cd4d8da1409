"""Beginning a run, which takes the lease, and ending it exactly once."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from tajo_pipelines.engine import housekeeping, publication
from tajo_pipelines.engine.attempts import Attempts
from tajo_pipelines.engine.budget import Budget
from tajo_pipelines.engine.config import SyncConfig
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.guard import CallGuard
from tajo_pipelines.engine.lease import WEBHOOK_RUN_SECONDS, HeldLease
from tajo_pipelines.engine.recovery import Liveness
from tajo_pipelines.errors import BudgetSpent, Collision, LeaseLost, Refused, Retry, TajoError
from tajo_pipelines.state import runs, syncs
from tajo_pipelines.state.runs import Lane, Report, Status
from tajo_pipelines.state.schema import Tx
from tajo_pipelines.state.syncs import Publication

_LONGEST_WEBHOOK_WAIT = 5

Gate = Callable[[Tx], Publication]
"""Gives the publication that a run works under, or raises `Refused` if the run may not go on."""


class ActiveRun:
    """The parts of a run that holds its lease. Kinds never see it: each gets only the parts that it needs."""

    def __init__(
        self,
        sync: SyncConfig,
        run_id: str,
        lease: HeldLease,
        gate: Gate,
        published: Publication,
        *,
        is_timed: bool | None = None,
        outer: CallGuard | None = None,
    ) -> None:
        with sync.db.read() as tx:
            record = runs.get(tx, run_id, sync.name)
        if record is None or record.status != Status.RUNNING:
            raise LeaseLost
        self.sync = sync
        self.id = run_id
        self.lane = Lane(record.lane)
        self.lease = lease
        self.publication = published
        self.scope = publication.record_scope(published)._replace(sync=sync.name)
        self.log: logging.Logger = logging.getLogger("tajo_pipelines")
        self.is_finished = False
        self._gate = gate
        self._report = record.report
        budget, waits = sync.rule.budget, sync.rule.retry_waits_seconds
        if self.lane is Lane.WEBHOOKS:
            # A webhook run must free the lease soon. The schedule does whatever it leaves.
            budget = budget.model_copy(update={"seconds": min(budget.seconds, WEBHOOK_RUN_SECONDS)})
            waits = tuple(min(wait, _LONGEST_WEBHOOK_WAIT) for wait in waits)
        self.budget = Budget(
            budget, self.lane.is_live if is_timed is None else is_timed, record.started_at, sync.clock
        )
        # An earlier step of this run, in another process, may have used some of each.
        self.budget.calls.update(record.report.calls)
        self.budget.waited_seconds = record.report.waited_seconds
        self.attempts = Attempts(waits, self._wait_to_retry, record.report.attempts)
        self.guard = CallGuard(sync, lease, self.budget, outer)
        self._connection = Connection(sync, self.guard)
        self._is_proven = False

    @property
    def report(self) -> Report:
        report, budget = self._report, self.budget
        report.calls, report.writes, report.waited_seconds = (
            budget.calls,
            budget.writes,
            budget.waited_seconds,
        )
        report.attempts = self.attempts.number
        return report

    def connect(self) -> Connection:
        """The clients, once they have proven to open the published shop and account."""
        if not self._is_proven:
            self._connection.prove(self.publication)
            if self.lane is not Lane.OPT_OUTS and self.publication.proven_settings != self.sync.settings:
                with self.lease.write() as tx:
                    syncs.change(tx, self.sync.name, proven_settings=self.sync.settings)
            self._is_proven = True
        return self._connection

    def require_unpaused(self) -> None:
        with self.sync.db.read() as tx:
            self._gate(tx)

    @contextmanager
    def ending_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            try:
                self.finish(error)
            except TajoError as unrecorded:
                # Recovery records the ending. A lost lease outranks whatever else the run met.
                if isinstance(unrecorded, LeaseLost) and isinstance(error, TajoError):
                    raise unrecorded from None
            raise

    def finish(self, error: BaseException | None = None) -> None:
        if self.is_finished:
            return
        if error:
            self.report.count_rest_as_pending()
        try:
            with self.lease.write() as tx:
                _record_ending(tx, self.sync, self.id, self.report, error)
                self.lease.release(tx)
            self.is_finished = True
            self.sync.db.scrub()
        finally:
            self.close()

    def close(self) -> None:
        """Leave this process. An unfinished run keeps its lease for its next step."""
        self.lease.stop_beating()
        self._connection.close()

    def _wait_to_retry(self, seconds: float, error: Retry) -> None:
        self.log.warning(
            "Attempt %d failed; the next is in %g s. %s", self.attempts.number - 1, seconds, error
        )
        self.budget.waited_seconds += seconds
        with suppress(Retry), self.lease.write() as tx:
            runs.change(tx, self.id, self.sync.name, self.report, error=str(error))
        self.guard.sleep(seconds)


def begin(
    sync: SyncConfig,
    run_id: str,
    lane: Lane,
    gate: Gate,
    is_alive: Liveness,
    *,
    readers: int = 0,
    waits: bool = False,
    lease_name: str | None = None,
    is_timed: bool | None = None,
    outer: CallGuard | None = None,
) -> ActiveRun:
    """Pass the gate and take the lease. A refusal is recorded like any other ending."""
    with sync.db.write() as tx:
        runs.start(tx, run_id, sync.name, lane, sync.clock.now(), readers)
    try:
        with sync.db.read() as tx:
            published = gate(tx)
        lease = HeldLease.acquire(sync, lease_name or sync.name, run_id, is_alive, waits=waits)
    except BaseException as error:
        with sync.db.write() as tx:
            _record_ending(tx, sync, run_id, None, error)
        raise
    run = ActiveRun(sync, run_id, lease, gate, published, is_timed=is_timed, outer=outer)
    with run.ending_on_error(), lease.write() as tx:
        # A publish or a pause may have come between the first look and the lease.
        if gate(tx).digest != published.digest:
            raise Collision(
                "collision", f"{published.sync} was published anew as the run began.", "Run it again."
            )
        housekeeping.tidy(tx, sync)
    return run


def rejoin(sync: SyncConfig, run_id: str, gate: Gate) -> ActiveRun:
    """The run that an earlier step began in another process."""
    with sync.db.read() as tx:
        published = syncs.get(tx, sync.name)
    return ActiveRun(sync, run_id, HeldLease.rejoin(sync, run_id), gate, published)


def _record_ending(
    tx: Tx, sync: SyncConfig, run_id: str, report: Report | None, error: BaseException | None
) -> None:
    code, message = None, None
    if error is None:
        status = Status.SUCCEEDED
    elif isinstance(error, TajoError):
        code, message = error.code, str(error)
        # A backfill that stops at its budget fails, but does not count towards a pause.
        status = Status.REFUSED if isinstance(error, Refused | BudgetSpent) else Status.FAILED
        status = Status.SKIPPED if isinstance(error, Collision) else status
    elif isinstance(error, Exception):
        # Its message may quote a record.
        status, code = Status.FAILED, "unexpected"
        message = f"Unexpected {type(error).__name__}. See the run's page in Dagster."
    else:
        status = Status.CANCELLED
    ending = {"status": status, "finished_at": sync.clock.now(), "error_code": code, "error": message}
    runs.change(tx, run_id, sync.name, report, **ending)
