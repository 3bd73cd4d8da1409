"""One seed: people act and runs meet faults, then the faults stop and everything must come right."""

import random
from collections import Counter
from contextlib import contextmanager, suppress
from functools import partial

from tajo_pipelines.errors import LeaseLost, Refused, Retry, TajoError
from tajo_pipelines.operations import recover
from tajo_pipelines.operations.publish import publish
from tajo_pipelines.state.sync import leases, syncs
from tajo_pipelines.state.sync.leases import LeaseState

from ..world import CONTACTS, ORDERS, Crash
from . import ending, weather
from .commands import Commands
from .oracle import Oracle, Worker, snapshot
from .people import IN_BREVO, IN_SHOPIFY, People
from .post import Post
from .silence import Silence
from .stoppages import Stoppages
from .trace import Broken, Trace
from .waiting import only_blocks

_ROUNDS = 8
_JOBS = (
    *[(CONTACTS, "tick")] * 8,
    *[(CONTACTS, "backfill")] * 2,
    *[(ORDERS, "tick")] * 5,
    (CONTACTS, "sweep"),
    (ORDERS, "backfill"),
    (ORDERS, "sweep"),
)


class Story:
    def __init__(self, rig, seed):
        self._rig = rig
        self._rng = rng = random.Random(seed)
        buyers = rng.choice(("consenting", "all"))
        conflict = rng.choice(("shopify", "shopify", "newest"))
        self.world = world = rig.world(
            require_double_opt_in=rng.random() < 0.2, buyers=buyers, consent_conflict=conflict
        )
        self.trace = Trace(world.clock)
        self.trace.note(
            f"seed {seed}: {conflict} {world.rules['syncs'][ORDERS]} {weather.choose(world, rng)}"
        )
        self.oracle = Oracle(world, self.trace)
        self.people = People(world, rng, self.trace, self.oracle)
        self._stoppages = Stoppages(world, rng, self.trace)
        self._silence = Silence(world, self.oracle.unread)
        self.tally = Counter()
        self._post = Post(world, seed, self.trace, self.tally)
        # Each seed has only some kinds of trouble, which finds more than all of them at once.
        self.deeds = [deed for deed in IN_SHOPIFY if rng.random() < 0.75] + [
            "answer_email",
            "unsubscribe",
            "buy",
        ]
        self.deeds += [deed for deed in IN_BREVO if rng.random() < 0.4]
        self._odds = {
            trouble: rng.choice((0, 0.5, 1, 2)) * odds
            for trouble, odds in {
                "fault": 0.04,
                "lie": 0.05,
                "crash": 0.008,
                "deed": 0.04,
                "rival": 0.01,
                "stoppage": 0.15,
            }.items()
        }
        # A generator of its own, so that the choice changes nothing else in a seed.
        self._sweeps_on_schedule = random.Random(f"sweeps {seed}").random() < 0.5
        self._runs = []
        self._token_before_run = 0
        self._scan_began = {}
        self._swept = None  # the contacts that the last sweep left, if it left the next one no work
        self.commands = Commands(self, rig, seed, _ROUNDS)
        world.sandbox.chaos, world.sandbox.on_call = self._before_call, self._after_call
        rig.before_commit = self._before_commit

    def play(self):
        world, rng, people = self.world, self._rng, self.people
        lane_began_at = world.clock.now()
        people.move_in()
        for _ in range(rng.randint(3, 6)):
            people.join()
        people.buy(at=world.clock.ago(days=3))
        self.oracle.unread.by_ticks[ORDERS].clear()
        world.clock.advance(minutes=30)
        for number in range(_ROUNDS):
            self.commands.before_round(number)
            self._round()
        self._calm_down()
        self._end_contacts()
        self._end_orders(lane_began_at)
        self._check_at_rest()
        self.tally["kept off the list"] += len(self.oracle.audience.kept_off)
        self.tally["resumed after a sign-up"] += self.oracle.resumed
        reasons = [state.reason for state in ending.listing(world, CONTACTS).values()]
        self.tally["spared"] += reasons.count("signed_up_in_brevo")

    def _round(self):
        world, rng = self.world, self._rng
        name, job = rng.choice(_JOBS)
        if self._stoppages.current and rng.random() < 0.3:
            self.end_stoppage()
        elif not self._stoppages.current and self._happens("stoppage"):
            self._stoppages.begin()
            self.tally[self._stoppages.current] += 1
        if not self._stoppages.current and rng.random() < 0.7:
            self.unstick(name)
        if job == "sweep" and self._sweeps_on_schedule:
            self._sweep_on_schedule(name)
        else:
            self.run(name, job)
        for _ in range(rng.choice((1, 2, 3, 5))):
            world.clock.advance(seconds=rng.choice((0, 1, 200)))
            self._deed()
        for name in self._post.deliver():
            self.run(name, "webhooks")
        world.clock.advance(minutes=rng.choice((0, 1, 15, 15, 15, 90, 1500)))
        self.tally["changes left waiting"] += self._silence.check()

    def _calm_down(self):
        self.trace.note("The faults stop.")
        self._odds = Counter()
        self.end_stoppage()
        self.people.mend_all()
        self.world.clock.advance(hours=2)
        for name in (CONTACTS, ORDERS):
            self.world.rules["syncs"][name] |= {"budget": {}}
        self.world.reload()
        self.commands.finish_erasures()

    def _tick_and_sweep(self, name):
        self.unstick(name)
        self.run(name, "tick", must_succeed=True)
        if self.tally[name, "sweep", "unfinished"]:
            # This one only finishes a sweep that began while there were faults.
            self.run(name, "sweep", must_succeed=True)
            self.unstick(name)
        held = _numbers(self.world.account)
        if self._sweeps_on_schedule:
            self._sweep_on_schedule(name, must_succeed=True)
            self.run(name, "tick", must_succeed=True)
        else:
            self.run(name, "sweep", must_succeed=True)
        return held - _numbers(self.world.account)

    def _sweep_on_schedule(self, name, *, must_succeed=False):
        """It only queues its repairs, so it may write nothing."""
        self.tally["scheduled sweeps"] += 1
        sweep = partial(self.world.sweep, is_scheduled=True)
        self.run(name, "sweep", sweep, may_write=False, must_succeed=must_succeed)

    def _end_contacts(self):
        freed_numbers = self._tick_and_sweep(CONTACTS)
        ending.check_contacts(self.world, self.oracle, freed_numbers)
        self._swept = None if freed_numbers else set(self.world.account.contacts)

    def _end_orders(self, lane_began_at):
        world = self.world
        if self.oracle.adopted_at:
            self.unstick(ORDERS)
            self.run(ORDERS, "backfill", must_succeed=True)
        self._tick_and_sweep(ORDERS)
        world.clock.advance(seconds=world.account.order_storage_seconds)
        # Only a tick sends a live order, and it waits up to two intervals for its buyer to be mailable.
        for _ in range(2):
            if any(state.waiting_since for state in ending.listing(world, ORDERS).values()):
                self.run(ORDERS, "tick", must_succeed=True)
                world.clock.advance(minutes=30)
        self.oracle.notice_late_buyers()
        self.oracle.versions.check_entries()
        ending.check_orders(world, self.oracle, lane_began_at)

    def _check_at_rest(self):
        """One more sweep hands on a freed number, or adopts a new buyer. After that, none has work."""
        if self._swept != set(self.world.account.contacts):
            self.run(CONTACTS, "sweep", must_succeed=True)
            ending.check_contacts(self.world, self.oracle)
        if self._rng.random() < 0.7:
            return
        before = snapshot(self.world.account)
        self.run(CONTACTS, "sweep", must_succeed=True)
        if snapshot(self.world.account) != before:
            raise Broken("Promise 1: a second sweep still had something to change.")

    def end_stoppage(self):
        if self._stoppages.current == "paused by a person":
            self.may_need_a_person(CONTACTS)
        self._stoppages.end()

    def may_need_a_person(self, name):
        self.tally[name, "troubled"] += self.world.sync(name).rule.health.pause_after_failures

    @contextmanager
    def unwatched(self):
        """For a command that only reads, or that the story needs to succeed."""
        sandbox = self.world.sandbox
        hooks, sandbox.chaos, sandbox.on_call = (sandbox.chaos, sandbox.on_call), None, None
        yield
        sandbox.chaos, sandbox.on_call = hooks

    def start_anew(self):
        """Tajo starts on other state than it stopped with."""
        self._scan_began.clear()
        for name in (CONTACTS, ORDERS):
            self._silence.after_resume(name)
            self.may_need_a_person(name)
            self.tally[name, "sweep", "unfinished"] = True

    def _is_paused_by(self, who):
        with self.world.db.read() as tx:
            return syncs.get(tx, CONTACTS).paused_by == who

    def _lease(self, name):
        with self.world.db.read() as tx:
            return leases.get(tx, name)

    def unstick(self, name):
        """What a person does about a paused sync, or a lease that waits for them."""
        if not self.tally[name, "troubled"]:
            return
        world, sync = self.world, self.world.sync(name)
        with self.unwatched():
            if recover.examine(sync, world.is_alive).state == "quarantined":
                world.clock.advance(minutes=1)
            if recover.examine(sync, world.is_alive).needs_person:
                recover.decide(sync, world.is_alive, "resume", actor="a person", why="it is a simulation")
                self.trace.note(f"A person resumes {name}.")
                self.tally["manual review"] += 1
            may_be_paused = self.tally[name, "troubled"] >= sync.rule.health.pause_after_failures
            # A publish that meets a used-up rate limit tells the person to try later.
            with suppress(Retry):
                if may_be_paused and not self._stoppages.current and publish(sync, world.is_alive).is_resumed:
                    self.trace.note(f"A person publishes {name}, which resumes it.")
                    self._silence.after_resume(name)

    def run(self, name, job, command=None, *, may_write=True, must_succeed=False):
        """Play one of the world's jobs, or a command. Gives its report, or None if it failed."""
        world, trace = self.world, self.trace
        trace.note(f"{job} {name}")
        can_be_stopped = name == CONTACTS and job != "erase"
        is_held = can_be_stopped and self._is_paused_by("person")
        is_stopped = is_held or (can_be_stopped and self._stoppages.current == "draft")
        run = Worker(name, job, trace.step, world.clock.now(), may_write and not is_stopped, not is_held)
        if job == "tick":
            self._scan_began.setdefault(name, run.began_at)
        if not self._runs:
            self._token_before_run = self._lease(name).token
        self._runs.append(run)
        trace.depth += 1
        report = error = None
        try:
            command = command or (
                partial(world.tick, after_minutes=0) if job == "tick" else getattr(world, job)
            )
            report = command(name)
        except (TajoError, Crash) as raised:
            error = raised
        trace.note(f"ends: {error!r}" if error else f"ends: {getattr(report, 'reasons', '') or 'well'}")
        trace.depth -= 1
        self._runs.pop()
        if error and must_succeed:
            raise Broken(f"Promise 1: with no fault left, a run failed: {error!r}")
        self._judge(run, report, error)
        if self.oracle.waiting.after_run(run, is_nested=bool(self._runs), is_held_by_person=is_held):
            self.oracle.opt_outs.check_blocked_again()
        self.tally["automatic pause"] += name == CONTACTS and self._is_paused_by("failures")
        self.tally["opt-outs of a stopped sync"] += run.writes * (not run.may_write)
        if self._runs:
            # What the rival did, or failed to do, is part of what this run met.
            self._runs[-1].met_fault |= run.met_fault or run.is_dead
        return report

    def _judge(self, run, report, error):
        name = run.sync
        self.tally[type(error).__name__ if error else "success"] += 1
        self.tally[name, "troubled"] += error is not None
        if run.job == "webhooks":
            self.tally["writes after a webhook"] += run.writes
        is_whole = getattr(report, "finished_at" if run.job == "sweep" else "is_caught_up", False)
        if run.job == "sweep" and is_whole and not (self.tally[name, "sweep", "unfinished"] or self._runs):
            self.oracle.unread.check_sweep(run)
        self.tally[name, run.job, "unfinished"] = not is_whole
        self.oracle.after_run(run, has_ended_itself=not (run.is_dead or isinstance(error, LeaseLost)))
        if name == CONTACTS and is_whole and not (run.met_fault or self._runs or self._stoppages.current):
            self.oracle.after_good_run(run)
        if run.job == "tick" and (is_whole or not self._runs):
            self._silence.after_tick(name, is_whole)
        elif run.job == "tick":
            self._silence.after_tick_beside_another_run(name)
        if run.job == "tick" and is_whole:
            self.oracle.unread.check_tick(run, since=self._scan_began.pop(name, run.began_at))
        if run.state_when_replaced is not None:
            if not isinstance(error, LeaseLost | Crash | Refused):
                raise Broken(f"Promise 4: a run that was replaced ended with {error!r}.")
            changed = {
                t for t, rows in self._rig.fenced_state().items() if rows != run.state_when_replaced[t]
            }
            # A tick that was turned away held only the lane's lease. It still notes how the lane ended.
            if changed := changed - ({"tajo_runs"} if isinstance(error, Refused) else set()):
                raise Broken(f"Promise 4: a run that was replaced changed {changed}.")

    def _happens(self, trouble, times=1):
        return self._rng.random() < self._odds[trouble] * times

    def _deed(self):
        getattr(self.people, self._rng.choice(self.deeds))()

    def _before_call(self, call):
        run, is_write = self._runs[-1], call.service == "brevo" and call.method != "GET"
        if run.is_dead:
            raise Crash
        if run.job != "erase" and self._happens("deed", 1 + is_write):
            self._deed()
        self.oracle.before_call(run, call)
        if self._happens("crash"):
            self._crash(f"before {call.method} {call.path} {call.body if is_write else ''} arrives")
        if (call.operation or "").endswith("Page") and self._happens("lie"):
            self.trace.note("Shopify leaves records out of the next page.")
            return weather.Lie(self._rng.choice(weather.LIES), partial(self.oracle.page_lied, run))
        if self._happens("fault", 1 + 3 * is_write):
            run.met_fault = True
            return self._rng.choice(weather.FAULTS[call.service])
        run.met_fault |= self._stoppages.current == "throttled"
        return self._stoppages.fault_for(call)

    def _after_call(self, call):
        run, is_write = self._runs[-1], call.service == "brevo" and call.method != "GET"
        is_fatal = self._happens("crash", 1 + 4 * is_write)
        call.answered &= not is_fatal
        self.trace.note(call)
        self.tally["writes"] += is_write
        self.tally["looks for an order"] += call.path == "/orders" and run.job != "sweep"
        self.tally["imports"] += call.path == "/contacts/import"
        self.oracle.after_call(run, call)
        self._silence.after_call(run, call)
        if is_fatal:
            self._crash("before the reply arrives")
        if (
            len(self._runs) == 1
            and run.job != "erase"
            and run.state_when_replaced is None
            and self._happens("rival", 1 + 3 * is_write)
        ):
            self._rival(run, call)

    def _before_commit(self):
        if self._runs and self._runs[-1].is_dead:
            raise Crash
        if self._runs and self._happens("crash", 0.3):
            self._crash("before a commit")

    def _crash(self, when):
        self.trace.note(f"The process dies {when}.")
        self._runs[-1].is_dead = True
        raise Crash

    def _rival(self, run, call):
        """Another worker starts while this one waits for a reply."""
        rng, clock, other = self._rng, self.world.clock, ORDERS if run.sync == CONTACTS else CONTACTS
        job, case = (
            rng.choice(("tick", "tick", "backfill", "sweep")),
            rng.choice(("frozen", "frozen", "same", "other", "other")),
        )
        if case == "other":
            self.run(other, job)
        elif case == "same":
            self.run(run.sync, job, may_write=not self._owns_its_sync(run, call))
        else:
            self.trace.note("The worker freezes for longer than its lease.")
            clock.advance(seconds=self.world.sync(run.sync).rule.lease.ttl_seconds + 1)
            self._deed()
            self.run(run.sync, job)
            run.may_write, run.may_block, run.state_when_replaced = False, False, self._rig.fenced_state()
            self.tally["replaced"] += 1

    def _owns_its_sync(self, run, call):
        """A tick does throughout. Another run does while it writes, but for the opt-out lane's blocks."""
        lease = self._lease(run.sync)
        is_writing = call.service == "brevo" and call.method != "GET" and not only_blocks(call)
        has_lease = lease.state == LeaseState.HELD and lease.token > self._token_before_run
        return run.job == "tick" or is_writing or has_lease


def _numbers(account):
    return {contact.attributes.get("SMS") for contact in account.contacts.values()} - {None}


def play(rig, seed, kind=Story):
    """The story, and what went wrong in it, if anything did."""
    story = kind(rig, seed)
    try:
        story.play()
    except (Broken, Exception) as failure:  # noqa: BLE001 - a seed that crashes needs its trace too
        return story, failure
    return story, None
