"""What a run checks before every call, and how it waits."""

import threading
from collections.abc import Sequence
from contextlib import suppress

from tajo_pipelines.calls import Service
from tajo_pipelines.engine.config import SyncConfig
from tajo_pipelines.engine.run.budget import Budget, spent
from tajo_pipelines.engine.run.lease import HeldLease
from tajo_pipelines.errors import Refused, Retry

_WAKE_EVERY_SECONDS = 5


class CallGuard:
    """Lets a run call Brevo only while it holds its leases, and charges each call to its budget.

    `outer` guards a run that is waiting for this one, as a long run waits for the opt-out lane. That run's
    leases are checked and renewed too.
    """

    def __init__(
        self, sync: SyncConfig, leases: Sequence[HeldLease], budget: Budget, outer: "CallGuard | None"
    ) -> None:
        self._sync = sync
        self._leases = leases
        self._budget = budget
        self._outer = outer
        self.stopping = threading.Event()
        """Set when the run is cancelled, so that its threads stop too."""

    def before_call(self, service: Service, *, is_write: bool) -> None:
        for lease in self._held():
            if service == "brevo":
                lease.check()
            else:
                lease.renew()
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
        for lease in self._held():
            lease.renew()
        if self._outer:
            self._outer._renew()

    def _held(self) -> list[HeldLease]:
        return [lease for lease in self._leases if lease.is_held]
