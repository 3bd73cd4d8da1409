"""Taking, keeping and giving back a lease."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tajo_pipelines.clock import seconds
from tajo_pipelines.engine import recovery
from tajo_pipelines.engine.config import SyncConfig, opt_out_scope
from tajo_pipelines.errors import Collision, LeaseLost, Refused, Retry
from tajo_pipelines.state import leases, retirement, runs, trail
from tajo_pipelines.state.leases import FREE, OWNED, Lease, LeaseState
from tajo_pipelines.state.schema import Tx

WEBHOOK_RUN_SECONDS = 60
_POLL_SECONDS = 2


class HeldLease:
    def __init__(self, sync: SyncConfig, name: str, owner: str, token: int) -> None:
        self.name = name
        self._sync = sync
        self._owner = owner
        self._token = token
        self._beat_at = sync.clock.now()
        self._stopped = threading.Event()

    @classmethod
    def acquire(
        cls, sync: SyncConfig, name: str, owner: str, is_alive: recovery.Liveness, *, waits: bool = False
    ) -> "HeldLease":
        """Take the lease, or raise `Collision`.

        With `waits`, it waits for a tick or a sweep to end, for about as long as one can take.

        Any run waits for a webhook run. Those are short, and in a busy shop they would starve the schedule.

        A pass of the opt-out lane waits for as long as the lease of a killed pass can last. Giving up would
        hold opt-outs back for another interval.
        """
        patience = min(sync.rule.budget.seconds + 60, 0.9 * sync.rule.lease.ttl_seconds) if waits else 0
        if name.endswith(opt_out_scope("")):
            patience = sync.rule.lease.ttl_seconds + _POLL_SECONDS
        began_at = sync.clock.now()
        while True:
            try:
                return cls._take(sync, name, owner, is_alive)
            except Collision:
                lane = lane_of_holder(sync, name)
                limit = max(patience, 2 * WEBHOOK_RUN_SECONDS) if lane == runs.Lane.WEBHOOKS else patience
                # A backfill has no time limit, so nothing waits for one.
                if sync.clock.now() >= began_at + seconds(limit) or lane == runs.Lane.MANUAL:
                    raise
                sync.host.progress("Waiting for another run to end", 0, None)
                sync.clock.sleep(_POLL_SECONDS)

    @classmethod
    def _take(cls, sync: SyncConfig, name: str, owner: str, is_alive: recovery.Liveness) -> "HeldLease":
        lease = recovery.advance(sync, name, is_alive, actor=f"run {owner}")
        if lease.state == LeaseState.QUARANTINED and lease.quarantined_until:
            # No live run holds the lease, so wait for recovery. Giving up would lose a whole interval.
            with sync.db.read() as tx:
                left = lease.quarantined_until - sync.db.time(tx)
            sync.clock.sleep(max(0, left.total_seconds()) + 0.01)
            recovery.advance(sync, name, is_alive, actor=f"run {owner}")
        with sync.db.write() as tx:
            lease = leases.lock(tx, name)
            retirement.require_usable(tx)
            if lease.state not in FREE:
                raise turned_away(lease)
            held = cls(sync, name, owner, lease.token + 1)
            leases.change(tx, name, token=held._token, owner=owner, last_batch=None, quarantined_until=None)
            held._extend(tx)
            if lease.state == LeaseState.RESUME_PENDING:
                held._note(tx, "Resumed the unfinished work.")
        return held

    @classmethod
    def rejoin(cls, sync: SyncConfig, owner: str) -> "HeldLease":
        """The lease that an earlier step of the same run took, perhaps in another process."""
        with sync.db.read() as tx:
            lease = leases.get(tx, sync.name)
        if lease.owner != owner:
            raise LeaseLost
        held = cls(sync, sync.name, owner, lease.token)
        held.beat()
        return held

    @contextmanager
    def write(self) -> Iterator[Tx]:
        """A transaction that commits only under this lease's token."""
        with self._sync.db.write() as tx:
            if not leases.is_held(tx, self._sync.db, self.name, self._token, lock_row=True):
                raise LeaseLost
            yield tx

    def check(self) -> None:
        if self.beat_if_due():
            return
        with self._sync.db.read() as tx:
            if not leases.is_held(tx, self._sync.db, self.name, self._token, lock_row=False):
                raise LeaseLost

    def beat_if_due(self) -> bool:
        is_due = self._sync.clock.now() - self._beat_at >= seconds(self._sync.rule.lease.heartbeat_seconds)
        if is_due:
            self.beat()
        return is_due

    def beat(self) -> None:
        with self.write() as tx:
            if leases.get(tx, self.name).state == LeaseState.SUSPECTED_STALE:
                self._note(tx, "A heartbeat cleared the suspicion.")
            self._extend(tx)
        self._beat_at = self._sync.clock.now()

    def beat_in_background(self) -> None:
        """Renew the lease from a thread, while the run is in one long call or waits for another step."""

        def keep_beating() -> None:
            with suppress(LeaseLost):
                while not self._stopped.wait(self._sync.rule.lease.heartbeat_seconds / 4):
                    with suppress(Retry):
                        self.beat_if_due()

        threading.Thread(target=keep_beating, name=f"heartbeat {self.name}", daemon=True).start()

    def stop_beating(self) -> None:
        self._stopped.set()

    def release(self, tx: Tx) -> None:
        leases.change(tx, self.name, state=LeaseState.AVAILABLE, owner=None, expires_at=None)

    def _extend(self, tx: Tx) -> None:
        now = self._sync.db.time(tx)
        expires_at = now + seconds(self._sync.rule.lease.ttl_seconds)
        leases.change(tx, self.name, state=LeaseState.HELD, heartbeat_at=now, expires_at=expires_at)

    def _note(self, tx: Tx, why: str) -> None:
        trail.append(
            tx, self.name, trail.Entry(self._sync.db.time(tx), LeaseState.HELD, f"run {self._owner}", why)
        )


def lane_of_holder(sync: SyncConfig, name: str) -> str | None:
    with sync.db.read() as tx:
        lease = leases.get(tx, name)
        holder = runs.get(tx, lease.owner or "", sync.name)
    return holder.lane if holder and lease.state == LeaseState.HELD else None


def turned_away(lease: Lease) -> Refused:
    if lease.state == LeaseState.MANUAL_REVIEW:
        return Refused(
            "manual_review",
            f"A run of {lease.name} died during a sensitive write. Nothing resumes until a person decides.",
            f"Run `tajo recover {lease.name}`.",
        )
    if lease.state in OWNED:
        return Collision(
            "collision",
            f"Run {lease.owner} holds the lease on {lease.name}.",
            "Try again when it ends. If it has died, its lease expires and is recovered.",
        )
    return Collision("collision", f"The lease on {lease.name} is being recovered.", "Try again in a minute.")
