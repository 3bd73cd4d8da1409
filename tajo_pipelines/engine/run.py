"""One run of one sync: it holds the lease, supervises every call, and ends exactly once."""

import functools
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import datetime, timedelta
from typing import Any, ParamSpec, TypeVar

from tajo_pipelines.calls import Service
from tajo_pipelines.engine import housekeeping, publication
from tajo_pipelines.engine.budget import Budget, spent
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.journal import Journal
from tajo_pipelines.engine.kind import Writer
from tajo_pipelines.engine.lease import HeldLease
from tajo_pipelines.engine.recovery import Liveness
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.errors import BudgetSpent, Collision, LeaseLost, Refused, Retry, Stop, TajoError
from tajo_pipelines.state import runs, syncs
from tajo_pipelines.state.runs import Lane, Report, Status
from tajo_pipelines.state.schema import Tx

P = ParamSpec("P")
T = TypeVar("T")

_WAKE_EVERY = timedelta(seconds=5)


class Run:
    def __init__(self, sync: Sync, run_id: str, lease: HeldLease, *, is_timed: bool | None = None) -> None:
        with sync.db.read() as tx:
            record = runs.get(tx, run_id, sync.name)
            self.publication = syncs.get(tx, sync.name)
        if record is None or record.status != Status.RUNNING:
            raise LeaseLost
        self.sync = sync
        self.id = run_id
        self.lane = Lane(record.lane)
        self.readers = record.readers
        self.report = record.report
        self.lease = lease
        self.book = publication.book(self.publication)
        is_timed = self.lane is Lane.SCHEDULED if is_timed is None else is_timed
        self.budget = Budget(sync.rule.budget, is_timed, record.started_at, self.report, sync.clock)
        self.journal = Journal(self)
        self.log: logging.Logger = logging.getLogger("tajo_pipelines")
        self.on_checkpoint: Callable[[], None] | None = None
        self.counting = threading.Lock()
        self.stopping = threading.Event()
        self.is_finished = False
        self._connection = Connection(sync, self)
        self._is_proven = False
        self._is_target_checked = False

    @classmethod
    def begin(
        cls,
        sync: Sync,
        run_id: str,
        lane: Lane,
        is_alive: Liveness = lambda run_id: None,
        *,
        readers: int = 0,
        lease_name: str | None = None,
        is_timed: bool | None = None,
        needs_publication: bool = True,
    ) -> "Run":
        """Prove the rule and take the lease. A refusal is recorded like any other ending."""
        with sync.db.write() as tx:
            runs.start(tx, run_id, sync.name, lane, sync.clock.now(), readers)
        try:
            if needs_publication:
                _require_published(sync)
            lease = HeldLease.acquire(sync, lease_name or sync.name, run_id, is_alive)
        except BaseException as error:
            with sync.db.write() as tx:
                _record_ending(tx, sync, run_id, None, error)
            raise
        run = cls(sync, run_id, lease, is_timed=is_timed)
        with run.ending_on_error():
            if needs_publication:
                # Again, because a publish may have come between the first look and the lease.
                _require_published(sync)
            with run.write() as tx:
                housekeeping.tidy(tx, sync)
        return run

    @classmethod
    def rejoin(cls, sync: Sync, run_id: str) -> "Run":
        return cls(sync, run_id, HeldLease.rejoin(sync, run_id))

    @property
    def connection(self) -> Connection:
        """The clients, once they have proven to open the published shop and account."""
        if not self._is_proven:
            self._connection.prove(self.publication)
            self._is_proven = True
        return self._connection

    @functools.cached_property
    def writer(self) -> Writer[Any]:
        return self.sync.kind.writer(self.sync.rule, self)

    def now(self) -> datetime:
        return self.sync.clock.now()

    def write(self) -> AbstractContextManager[Tx]:
        return self.lease.write()

    def require_target(self) -> None:
        if not self._is_target_checked:
            self.connection.require_target()
            self._is_target_checked = True

    def checkpoint(self) -> None:
        """Between pieces of long work: notice a pause, and let withdrawals through."""
        with self.sync.db.read() as tx:
            current = syncs.get(tx, self.sync.name)
        if current.paused_at and (refusal := publication.refusal(self.sync.terms, current)):
            raise refusal
        if self.on_checkpoint:
            self.on_checkpoint()

    def attempt(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Do work that is safe to repeat. All of a run's work shares one count of attempts."""
        waits = self.sync.rule.retry_waits_seconds
        while True:
            try:
                return work(*args, **kwargs)
            except Retry as error:
                if self.report.attempts > len(waits):
                    cause = f"{error.cause} That was attempt {self.report.attempts} of {len(waits) + 1}."
                    raise Stop(error.code, cause, error.fix) from None
                wait = waits[self.report.attempts - 1]
                self.log.warning(
                    "Attempt %d failed; the next is in %g s. %s", self.report.attempts, wait, error
                )
                self.report.attempts += 1
                self.report.waited_seconds += wait
                with suppress(Retry), self.write() as tx:
                    runs.change(tx, self.id, self.sync.name, self.report, error=str(error))
                self.sleep(wait)

    def before_call(self, service: Service, *, is_write: bool) -> None:
        if service == "brevo":
            self.lease.check()
        else:
            self.lease.beat_if_due()
        with self.counting:
            self.report.calls[f"{service}_{'writes' if is_write else 'reads'}"] += 1

    def wait(self, seconds: float) -> None:
        # A short wait is part of finishing a record; a long one is the next run's business.
        if seconds > max(self.budget.seconds_left, _WAKE_EVERY.seconds):
            raise spent("seconds")
        self.sleep(seconds)

    def save_report(self) -> None:
        with self.write() as tx:
            runs.change(tx, self.id, self.sync.name, self.report)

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
            with self.write() as tx:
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

    def sleep(self, seconds: float) -> None:
        """Whatever the budget says, and with the lease kept alive."""
        step = min(_WAKE_EVERY.seconds, self.sync.rule.lease.heartbeat_seconds / 2)
        while seconds > 0:
            self.sync.clock.sleep(min(seconds, step))
            seconds -= step
            if self.stopping.is_set():
                raise Refused("cancelled", "The run was cancelled.")
            with suppress(Retry):
                self.lease.beat_if_due()


def _require_published(sync: Sync) -> None:
    with sync.db.read() as tx:
        if refusal := publication.refusal(sync.terms, syncs.get(tx, sync.name)):
            raise refusal


def _record_ending(
    tx: Tx, sync: Sync, run_id: str, report: Report | None, error: BaseException | None
) -> None:
    code, message = None, None
    if error is None:
        status = Status.SUCCEEDED
    elif isinstance(error, TajoError):
        code, message = error.code, str(error)
        # A backfill that stops at its budget has failed, but says nothing against the sync.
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
