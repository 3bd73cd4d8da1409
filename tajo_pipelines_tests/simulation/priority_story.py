"""Promise 8: new changes never wait for bulk work.

Runs overlap here, as they do under the daemon. A seed starts some bulk work, makes it slow and gives it
faults. Meanwhile people sign up, buy and opt out. Faults fall on bulk work alone, so nothing excuses a delay.
"""

import random
import threading
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from tajo_pipelines.errors import TajoError
from tajo_pipelines.sandbox import faults

from ..deployment import LightDeployment
from ..priority.seen import INTERVAL, ONE_RUN, bare, entries_of
from ..priority.trading import ask_to_erase, place_order, sign_up, use_up_allowance
from ..world import CONTACTS, ORDERS
from . import weather
from .trace import Broken, Trace, orders_in

# The sensor's next look, the round that another run is in, and the change's own calls.
_WITH_WEBHOOKS = 60
_WITHOUT = INTERVAL + ONE_RUN
_CUSTOMERS, _OLD_ORDERS, _CHANGES = 50, 20, 6
_BULK_WORK = ("backfill", "rewrite", "sweep", "erasure", "allowance")


@dataclass(frozen=True)
class Change:
    what: str
    """With `whom`, as `carried_by` names it."""
    whom: str
    at: datetime
    may_wait: float


def carried_by(call, account):
    """What a write brings to Brevo, as pairs of what and whom."""
    if call.service != "brevo" or call.method in ("GET", "DELETE"):
        return []
    if orders := orders_in(call):
        return [("history" if call.body.get("historical") else "order", order["id"]) for order in orders]
    if "event_properties" in call.body:
        return [("event", call.body["event_properties"]["order_id"])]
    if call.method == "PUT":
        contact = account.contacts.get(int(bare(call.path)))
        return [("opt-out" if call.body.get("emailBlacklisted") else "update", contact and contact.email)]
    return [("sign-up", row.get("email")) for row in call.body.get("jsonBody", [call.body])]


class PriorityStory:
    def __init__(self, rig, seed):
        self._rng = rng = random.Random(seed)
        self.world = world = rig.event_world()
        self.trace, self.tally = Trace(world.clock), Counter()
        self._work = rng.sample(_BULK_WORK, rng.choice((1, 2, 3)))
        self._announced_share = rng.choice((0, 0.7, 1, 1))
        self._fault_odds = rng.choice((0, 0.03, 0.1))
        self._page_seconds = rng.choice((0, 20, 150))
        self._changes, self._bulk_runs, self._erased = [], [], []
        self._is_rewritten = False
        self.trace.note(
            f"seed {seed}: {self._work}, {self._announced_share:.0%} announced, "
            f"{self._fault_odds:.0%} faults, {self._page_seconds} s for a page"
        )

    def play(self):
        world, rng = self.world, self._rng
        self._open_shop()
        with LightDeployment(world) as self._daemon:
            daemon = self._daemon
            daemon.run_for(seconds=rng.randrange(INTERVAL))
            world.sandbox.chaos, world.sandbox.on_call = self._before_call, self._after_call
            for name in self._work:
                self.trace.note(f"Bulk work begins: {name}.")
                self.tally[name] += 1
                getattr(self, f"_begin_{name}")()
                daemon.run_for(seconds=rng.choice((0, 5, 60)))
            for _ in range(_CHANGES):
                daemon.run_for(seconds=rng.choice((3, 20, 60, 240)))
                rng.choice((self._sign_up, self._buy, self._buy, self._opt_out))()
            daemon.run_until(lambda: not self._waiting(), seconds=_WITHOUT)
            self._check_delays()
            self._calm_down()
        self._check_end()

    def _open_shop(self):
        world, shop, ago = self.world, self.world.shop, self.world.clock.ago
        ids = [shop.add_customer(at=ago(days=9, hours=n)) for n in range(_CUSTOMERS)]
        self._buyers, self._leavers, self._others = ids[:3], ids[3 : 3 + _CHANGES], ids[3 + _CHANGES :]
        self._old_orders = [shop.add_order(ids[0], at=ago(days=5, hours=n)) for n in range(_OLD_ORDERS)]
        world.account.attributes["ROUND"] = "text"
        assert world.listener
        world.tick(after_minutes=0)
        for name in (CONTACTS, ORDERS):
            world.sweep(name)
        # Few records at a slow pace stand for many.
        world.rules["brevo_accounts"]["main"]["requests_per_second"] = self._rng.choice((0.5, 1))
        world.configure(ORDERS, read={"page_size": 4})
        world.configure(CONTACTS, read={"page_size": 10})
        world.account.plan, world.sandbox.latency_seconds = "general", 0.2
        world.sandbox.log.clear()

    # Bulk work

    def _launch(self, name, work):
        self._bulk_runs.append((self._daemon.launch(f"bulk {name}", work), work))

    def _begin_backfill(self):
        last = self.world.clock.ago(days=2).date()
        self._launch("backfill", partial(self.world.backfill, ORDERS, last=last))

    def _begin_rewrite(self):
        world, rng = self.world, self._rng
        while any(not run.ended_at for run in self._daemon.runs if CONTACTS in run.name):
            self._daemon.run_for(seconds=10)
        attributes = world.rules["syncs"][CONTACTS]["attributes"] | {"ROUND": {"value": "new"}}
        by_backfill = rng.random() < 0.4
        budget = {} if by_backfill else rng.choice(({}, {"writes": 10}))
        world.configure(attributes=attributes, budget=budget)
        log = list(world.sandbox.log)
        world.publish(CONTACTS)
        world.sandbox.log[:], self._is_rewritten = log, True
        if by_backfill:
            self._launch(f"backfill {CONTACTS}", partial(world.backfill, CONTACTS))
        else:
            self._daemon.run_until(lambda: self.tally["update"], seconds=_WITHOUT)

    def _begin_sweep(self):
        for id_ in self._others:
            self.world.shop.update_customer(id_, first_name="Edited", touch=False)
        sweep = partial(self.world.sweep, CONTACTS, is_scheduled=self._rng.random() < 0.5)
        self._launch(f"sweep {CONTACTS}", sweep)

    def _begin_erasure(self):
        for id_ in self._rng.sample(self._others, self._rng.choice((1, 8))):
            self._erased.append(id_)
            ask_to_erase(self.world, id_)

    def _begin_allowance(self):
        """Corrections and history need the allowance, and another tool has spent it."""
        use_up_allowance(self.world)
        if "backfill" not in self._work:
            self._begin_backfill()

    def _is_bulk(self, call):
        if threading.current_thread().name.startswith("bulk") and call.service == "shopify":
            return call.operation in ("CustomersPage", "OrdersPage")
        whats = {what for what, _ in carried_by(call, self.world.account)}
        return call.method == "DELETE" or (bool(whats) and whats <= {"history", "update"})

    def _before_call(self, call):
        if self._is_bulk(call) and self._rng.random() < self._fault_odds * (
            1 + 4 * (call.method == "DELETE")
        ):
            self.tally["faults"] += 1
            return self._rng.choice((*weather.FAULTS[call.service], faults.Status(500)))
        return None

    def _after_call(self, call):
        self.trace.note(call, by=threading.current_thread().name)
        self.tally.update(what for what, _ in carried_by(call, self.world.account))
        if call.service == "shopify" and self._is_bulk(call):
            self.world.clock.sleep(self._page_seconds)

    # New changes

    def _is_announced(self):
        return self._rng.random() < self._announced_share

    def _note(self, what, whom, is_announced):
        self.trace.note(f"* {what} of {whom}{', with a webhook' * is_announced}")
        may_wait = _WITH_WEBHOOKS if is_announced else _WITHOUT
        self._changes.append(Change(what, whom, self.world.clock.now(), may_wait))

    def _sign_up(self):
        is_announced = self._is_announced()
        id_ = sign_up(self.world, is_announced=is_announced)
        self._note("sign-up", self.world.shop.customers[id_].email, is_announced)

    def _buy(self):
        is_announced = self._is_announced()
        id_ = place_order(self.world, self._rng.choice(self._buyers), is_announced=is_announced)
        for what in ("order", "event"):
            self._note(what, bare(id_), is_announced)

    def _opt_out(self):
        world, id_, is_announced = self.world, self._leavers.pop(), self._is_announced()
        world.shop.update_customer(id_, consent="UNSUBSCRIBED")
        if is_announced:
            world.announce("customers_email_marketing_consent/update", id_)
        self._note("opt-out", world.shop.customers[id_].email, is_announced)

    # Judging

    def _arrivals(self, change):
        """When Brevo took each request that carried the change."""
        return [
            call.at
            for call in self.world.sandbox.writes()
            if call.applied and call.status < 300
            if (change.what, change.whom) in carried_by(call, self.world.account)
        ]

    def _waiting(self):
        return [change for change in self._changes if not self._arrivals(change)]

    def _check_delays(self):
        for change in self._changes:
            waited = min(self._arrivals(change), default=self.world.clock.now()) - change.at
            if change in self._waiting() or waited > timedelta(seconds=change.may_wait):
                raise Broken(
                    f"Promise 8: the {change.what} of {change.whom} at {change.at:%H:%M:%S} waited "
                    f"{waited.total_seconds():.0f} s, and may wait {change.may_wait}."
                )

    def _calm_down(self):
        """Bulk work must end too. A person starts again what the faults made fail."""
        world, daemon = self.world, self._daemon
        self.trace.note("The faults stop.")
        self._fault_odds = self._page_seconds = 0
        daemon.run_until(lambda: all(run.ended_at for run, _ in self._bulk_runs), hours=3)
        for run, work in list(self._bulk_runs):
            if run.error:
                self.trace.note(f"{run.name} had failed: {run.error!r}")
                again = daemon.launch(run.name, work)
                daemon.run_until(partial(getattr, again, "ended_at"), hours=3)
        daemon.run_until(lambda: not self._bulk_work_left(), hours=3)
        world.sandbox.chaos = world.sandbox.on_call = None

    def _bulk_work_left(self):
        world, left = self.world, []
        if {"backfill", "allowance"} & set(self._work):
            left += [id_ for id_ in self._old_orders if not entries_of(world, id_)]
        for id_ in self._others:
            customer = world.shop.customers[id_]
            contact = world.account.contact(customer.email)
            wanted = {"FIRSTNAME": customer.first_name} | ({"ROUND": "new"} if self._is_rewritten else {})
            if contact if id_ in self._erased else not wanted.items() <= contact.attributes.items():
                left.append(id_)
        return left

    def _check_end(self):
        for name, error in self._daemon.errors:
            if not isinstance(error, TajoError):
                raise Broken(f"{name} crashed: {error!r}") from error
        if left := self._bulk_work_left():
            raise Broken(f"Promise 1: bulk work never reached {left}. Errors: {self._daemon.errors}")
        repeated = [change for change in self._changes if len(self._arrivals(change)) > 1]
        if repeated := repeated or [id_ for id_ in self._old_orders if len(entries_of(self.world, id_)) > 1]:
            raise Broken(f"Promise 2: {repeated} went to Brevo twice.")
