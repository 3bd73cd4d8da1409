"""What a run checks before every call, and how it waits."""

import threading
from contextlib import suppress

from tajo_pipelines.calls import Service
from tajo_pipelines.engine.budget import Budget, spent
from tajo_pipelines.engine.config import SyncConfig
from tajo_pipelines.engine.lease import HeldLease
from tajo_pipelines.errors import Refused, Retry

_WAKE_EVERY_SECONDS = 5


class CallGuard:
    """Lets a run call Brevo only while it holds its lease, and charges each call to its budget.

    `outer` guards the run that this one works inside of, as the opt-out lane does during a long run. That
    run's lease is checked and renewed too.
    """

    def __init__(self, sync: SyncConfig, lease: HeldLease, budget: Budget, outer: "CallGuard | None") -> None:
        self._sync = sync
        self._lease = lease
        self._budget = budget
        self._outer = outer
        self.stopping = threading.Event()
        """Set when the run is cancelled, so that its threads stop too."""

    def before_call(self, service: Service, *, is_write: bool) -> None:
        if service == "brevo":
            self._lease.check()
        else:
            self._lease.beat_if_due()
        if self._outer:
            self._outer.before_call(service, is_write=is_write)
        self._budget.count_call(f"{service}_{'writes' if is_write else 'reads'}")

    def wait(self, seconds: float) -> None:
        """Sleep if the budget allows. A short wait is always allowed, as part of finishing a record."""
        if seconds > max(self._budget.seconds_left, _WAKE_EVERY_SECONDS):
            raise spent("seconds")
        self.sleep(seconds)

    def sleep(self, seconds: float) -> None:
        """Sleep, even past the budget, renewing the lease meanwhile."""
        step = min(_WAKE_EVERY_SECONDS, self._sync.rule.lease.heartbeat_seconds / 2)
        while seconds > 0:
            self._sync.clock.sleep(min(seconds, step))
            seconds -= step
            if self.stopping.is_set():
                raise Refused("cancelled", "The run was cancelled.")
            with suppress(Retry):
                self._renew()

    def _renew(self) -> None:
        self._lease.beat_if_due()
        if self._outer:
            self._outer._renew()
