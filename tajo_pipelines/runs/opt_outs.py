"""Running the opt-out lane: on its own for a sync that has stopped, or in turns with a long run.

The lane takes its rule and connections from state, never from tajo.yaml, so no edit can stop it.

`opt_outs_due.py` says when it runs.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any
from uuid import uuid4

from tajo_pipelines.audience.customers import CONSENT
from tajo_pipelines.audience.opt_outs import timing
from tajo_pipelines.audience.opt_outs.work import OptOutWork
from tajo_pipelines.audience.opt_outs.writer import OptOuts
from tajo_pipelines.clock import seconds
from tajo_pipelines.engine import policies
from tajo_pipelines.engine.config import Host, SyncConfig
from tajo_pipelines.engine.deliver.loop import DeliveryLoop, Work
from tajo_pipelines.engine.kind import list_ids
from tajo_pipelines.engine.policies import opt_out_scope
from tajo_pipelines.engine.run import lifecycle
from tajo_pipelines.engine.run.lifecycle import ActiveRun, Caller
from tajo_pipelines.engine.run.recovery import POLL_SECONDS
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.errors import BudgetSpent, Collision, GaveUp, LeaseLost, Refused, Stop, TajoError
from tajo_pipelines.health.pause import why_stopped
from tajo_pipelines.kinds.registry import KINDS
from tajo_pipelines.rules.sync import BudgetSettings, LeaseSettings
from tajo_pipelines.runs.opt_outs_due import Situation, has_lane, is_pass_due
from tajo_pipelines.state.delivery.records import Outcome
from tajo_pipelines.state.schema import Tx
from tajo_pipelines.state.sync import leases, runs, syncs
from tajo_pipelines.state.sync.leases import OWNED
from tajo_pipelines.state.sync.runs import Lane, Report, Status
from tajo_pipelines.state.sync.syncs import PausedBy, Publication

# A healthy sync is never this far behind, even allowing for the time that a tick takes.
_UNATTENDED_AFTER_INTERVALS = 1.5


@dataclass(frozen=True)
class Pass:
    """What one pass of the lane did."""

    delivered: int
    waiting: int
    error: TajoError | None

    def add_to(self, report: Report) -> None:
        report.withdrawals += self.delivered
        report.opt_outs_waiting, report.opt_out_error = self.waiting, str(self.error) if self.error else None


def is_held_by_person(sync: Sync) -> bool:
    with sync.db.read() as tx:
        return sync.kind.about.has_opt_outs and syncs.get(tx, sync.name).paused_by == PausedBy.PERSON


def needs_own_run(sync: Sync) -> bool:
    """True if the sync's own runs are not delivering its opt-outs, for whatever reason."""
    with sync.db.read() as tx:
        published, now = syncs.get(tx, sync.name), sync.clock.now()
        if not has_lane(published):
            return False
        situation = Situation(
            published,
            is_taken=leases.get(tx, opt_out_scope(sync.name)).state in OWNED,
            is_sync_behind=why_stopped(tx, sync) is not None,
            unread_for=now - (timing.recent_cursor(tx, published).position or now),
            read_every=_UNATTENDED_AFTER_INTERVALS * timedelta(minutes=sync.rule.interval_minutes),
        )
    return is_pass_due(situation)


def run_alone(sync: Sync, caller: Caller) -> Pass | None:
    """A pass outside any run of the sync."""
    with sync.db.read() as tx:
        stopped = why_stopped(tx, sync) is not None
    return run_pass(sync.host, sync.name, caller, is_sync_down=stopped)


def run_pass(
    host: Host, name: str, caller: Caller, *, is_sync_down: bool, inside: ActiveRun | None = None
) -> Pass | None:
    """Deliver the waiting opt-outs. None if the sync has no lane, or another run is doing that already.

    An error is part of the result, so that it never hides why the sync itself is not running.
    """
    with host.db.read() as tx:
        published = syncs.get(tx, name)
    if not (has_lane(published) and published.settings):
        return None
    config = _config(host, name, published.settings)
    with host.db.read() as tx:
        is_due = timing.is_everyone_due(
            tx, published, config.rule, host.clock.now(), is_sync_down=is_sync_down
        )
    reads_everyone = is_due and (inside is None or inside.lane is Lane.SCHEDULED)
    delivered, error = _deliver(config, published, caller, inside, reads_everyone)
    proven = published.proven_settings
    may_be_an_edit = error is not None and not isinstance(error, Refused | LeaseLost)
    if may_be_an_edit and proven and _connections(proven) != _connections(published.settings):
        config = _config(host, name, proven)
        delivered, error = _deliver(config, published, caller, inside, reads_everyone)
    if isinstance(error, Collision):
        return None
    if error:
        caller.log.warning("The opt-out lane of %s stopped. %s", name, error)
    with host.db.read() as tx:
        return Pass(delivered, timing.waiting(tx, published).opt_outs, error)


class Turns:
    """Gives the lane its turns during one of the sync's own runs. A short run that catches up needs none."""

    def __init__(self, run: ActiveRun, *, is_on: bool) -> None:
        self._run = run
        self._every = seconds(run.sync.rule.read.withdrawals_every_seconds)
        self.is_behind = not run.policy.may_automate
        """The run may not reach the newest changes soon, so the first turn comes at once."""
        with run.sync.db.read() as tx:
            self._published = syncs.get(tx, run.sync.name)
            self._has_lane = is_on and has_lane(self._published)
            own = runs.get(tx, run.id, run.sync.name)
            assert own
            lane = opt_out_scope(run.sync.name)
            # An earlier step of this run may have given it a turn.
            earlier = runs.latest(tx, lane, lanes=(Lane.OPT_OUTS,), statuses=tuple(Status), after=own.id)
        self._has_had_turn = bool(earlier)
        self._last_at = earlier[0].started_at if earlier else own.started_at

    def __call__(self, is_waiting: bool) -> None:
        situation = Situation(
            self._published,
            is_sync_behind=self.is_behind or is_waiting,
            has_had_turn=self._has_had_turn,
            unread_for=self._run.sync.clock.now() - self._last_at,
            read_every=self._every,
        )
        if self._has_lane and is_pass_due(situation):
            self._take()

    def at_end(self, error: TajoError | None) -> None:
        """Give the lane a last turn, if the run may have left an opt-out undelivered."""
        # A first scan that fails may fail every time, so the lane does not wait for it to read everyone.
        run, has_failed = self._run, error is not None
        if not self._has_lane or isinstance(error, LeaseLost | Refused):
            return
        with suppress(TajoError):
            with run.sync.db.read() as tx:
                is_left = timing.has_work(tx, run.publication)
                is_due = timing.is_everyone_due(
                    tx, run.publication, run.sync.rule, run.sync.clock.now(), is_sync_down=has_failed
                )
            situation = Situation(
                self._published,
                is_sync_behind=run.policy.may_automate and (self.is_behind or has_failed),
                has_had_turn=self._has_had_turn,
                has_work=is_left or (run.lane is Lane.SCHEDULED and is_due),
            )
            if is_pass_due(situation):
                self._take(is_sync_down=has_failed)

    def _take(self, *, is_sync_down: bool = False) -> None:
        run, clock = self._run, self._run.sync.clock
        run.lease.check()
        if not run.sync_lease.is_held:
            with run.sync.db.read() as tx:
                if any(lease.name == run.sync.name for lease in leases.held(tx, run.sync.db.time(tx))):
                    return  # the run that has the sync gives the lane its turns
        started_at = clock.now()
        done = run_pass(run.sync.host, run.sync.name, run.caller, is_sync_down=is_sync_down, inside=run)
        if done:
            done.add_to(run.report)
        # After a slow pass, leave at least half an interval for the run's own work.
        self._has_had_turn, self._last_at = True, max(started_at, clock.now() - self._every / 2)


@contextmanager
def taking_turns(run: ActiveRun, *, is_on: bool = True, is_last_step: bool = True) -> Iterator[Turns]:
    """The lane's turns during one step of a run. However the run ends, the lane can get a last one."""
    turns = run.attempts.call(Turns, run, is_on=is_on)
    try:
        yield turns
    except TajoError as error:
        turns.at_end(error)
        raise
    if is_last_step:
        turns.at_end(None)


def _config(host: Host, name: str, settings: dict[str, Any]) -> SyncConfig:
    """The lane as a sync of its own, with its own lease, delivery keys and history of runs."""
    saved = SyncConfig.from_settings(opt_out_scope(name), settings, CONSENT, host)
    rule = saved.rule
    # The next pass waits for the lease of one that was killed, so keep it short.
    ttl = min(rule.lease.ttl_seconds, 3 * saved.account.timeout_seconds)
    changes = {
        "lease": LeaseSettings(ttl_seconds=ttl, heartbeat_seconds=min(rule.lease.heartbeat_seconds, ttl / 3)),
        # The sync's budget is for its own work. Opt-outs get the default time, and every write they need.
        "budget": BudgetSettings(seconds=max(rule.budget.seconds, BudgetSettings().seconds)),
        # However many opt-outs Brevo refuses, the others must still be tried.
        "health": rule.health.model_copy(update={"broken_after_rejections": 2**31}),
    }
    return replace(saved, rule=rule.model_copy(update=changes))


def _deliver(
    config: SyncConfig, published: Publication, caller: Caller, inside: ActiveRun | None, reads_everyone: bool
) -> tuple[int, TajoError | None]:
    def gate(tx: Tx) -> Publication:
        current = syncs.get(tx, published.sync)
        if not has_lane(current) or current.digest != published.digest:
            raise Refused(
                "paused", f"{published.sync} was paused, removed or published anew during the pass."
            )
        return current

    assert published.terms
    terms, run = published.terms, None
    prefers_newest = terms.get("consent_conflict") == "newest"
    flow = OptOuts(terms["require_double_opt_in"], prefers_newest, list_ids(KINDS[terms["kind"]], terms))
    policy = policies.OPT_OUTS_BETWEEN_ROUNDS if inside else policies.OPT_OUTS
    # It outwaits the lease of a killed pass. Giving up would hold opt-outs back for another interval.
    own = replace(
        caller,
        run_id=f"{caller.run_id}:opt-outs-{uuid4().hex[:8]}",
        patience=config.rule.lease.ttl_seconds + POLL_SECONDS,
    )
    try:
        with lifecycle.running(config, policy, own, gate, outer=inside.guard if inside else None) as run:
            _work(run, flow, reads_everyone)
    except TajoError as error:
        return run.report.outcomes[Outcome.DELIVERED] if run else 0, error
    return run.report.outcomes[Outcome.DELIVERED], None


def _work(run: ActiveRun, flow: OptOuts, reads_everyone: bool) -> None:
    connection = run.attempts.call(run.connect)
    work = OptOutWork(
        flow,
        run.publication,
        connection,
        run.lease,
        run.guard,
        run.budget,
        run.log,
        reads_everyone=reads_everyone,
    )
    try:
        # What the budget leaves is still waiting, and the next pass goes on from there.
        with suppress(BudgetSpent):
            for _ in DeliveryLoop(run, flow, Work(work.chunks)).rounds():
                pass
    except Stop as error:
        if error.code.startswith("brevo_") and not isinstance(error, GaveUp):
            with run.lease.write() as tx:
                work.note_refusals(tx, dict.fromkeys(work.waiting(tx), error.code))
        raise


def _connections(settings: dict[str, Any]) -> tuple[object, object]:
    return settings["shop"], settings["account"]
