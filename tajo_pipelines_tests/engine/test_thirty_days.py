"""INTERVAL_MINUTES=15 runs these at the real schedule. Any failed run fails the test."""

import os
import random
from datetime import timedelta

import pytest

from tajo_pipelines.health.checks import judge

from ..world import CONTACTS, ORDERS
from .support import missing

INTERVAL = timedelta(minutes=int(os.environ.get("INTERVAL_MINUTES", "1440")))


class Trade:
    """Changes between runs and, as in a busy shop, between any two calls of a run."""

    def __init__(self, world, per_interval, per_call):
        self._shop, self._clock = world.shop, world.clock
        self._random = random.Random(30)
        self._per_interval, self._per_call = per_interval, per_call
        self._customers = [self._shop.add_customer() for _ in range(3)]
        self._orders = []
        self.deleted = 0
        world.sandbox.on_call = self._during

    def pass_an_interval(self):
        start = self._clock.now()
        count = int(self._per_interval + self._random.random())
        for share in sorted(self._random.random() for _ in range(count)):
            self._clock.time = start + INTERVAL * share
            self._change()
        self._clock.time = start + INTERVAL

    def _during(self, call):
        if call.service == "shopify":
            self._clock.advance(seconds=0.4)
            for _ in range(self._per_call):
                self._change()

    def _change(self):
        shop, pick, roll = self._shop, self._random.choice, self._random.random()
        # The index takes each change in its own time, and so out of order.
        shop.index_lag_seconds = pick([0, 0, 1, 8, 120, 590])
        customer = pick(self._customers[-40:])
        if roll < 0.2:
            self._customers.append(shop.add_customer(consent=pick(["SUBSCRIBED", "NOT_SUBSCRIBED"])))
        elif roll < 0.3 and len(self._customers) > 3 and not shop.orders_by_customer[customer]:
            self._customers.remove(customer)
            shop.delete_customer(customer)
            self.deleted += 1
        elif roll < 0.35:
            shop.update_customer(customer, first_name=pick(["Ada", "Beth", "Cleo"]))
        elif roll < 0.7:
            shop.update_customer(customer, locale=pick(["en", "fr"]))
        elif roll < 0.75 or not self._orders:
            self._orders.append(shop.add_order(self._customers[0]))
        else:
            shop.update_order(pick(self._orders[-20:]), fulfillment_status=pick(["FULFILLED", "ON_HOLD"]))


SHOPS = {
    "tiny and quiet": (0.3 * (INTERVAL / timedelta(days=1)), 0, False),
    "very busy": (25, 2, False),
    "very busy, filtered by whole days": (25, 2, True),
}


@pytest.mark.timeout(0 if "INTERVAL_MINUTES" in os.environ else None)
@pytest.mark.long
@pytest.mark.parametrize(("per_interval", "per_call", "is_day_granular"), SHOPS.values(), ids=SHOPS)
def test_thirty_days_give_no_false_alarm_and_no_pause(world, per_interval, per_call, is_day_granular):
    world.sandbox.keep_bodies, world.shop.day_granular_customers = False, is_day_granular
    for name in (CONTACTS, ORDERS):
        world.configure(name, read={"page_size": 50 if "INTERVAL_MINUTES" in os.environ else 10})
    world.publish()
    world.tick(ORDERS)
    trade = Trade(world, per_interval, per_call)

    verdicts = set()
    for _ in range(timedelta(days=30) // INTERVAL):
        trade.pass_an_interval()
        verdicts |= {world.tick(name, after_minutes=0).count_check for name in (CONTACTS, ORDERS)}
        world.sandbox.log.clear()
        for name in (CONTACTS, ORDERS):
            failed = {check for check, verdict in judge(world.sync(name)).items() if not verdict.passed}
            # Nothing sweeps here, and ten empty runs in a row are meant to warn.
            assert failed <= {"brevo_matches", "records_arriving"}

    assert verdicts == {"agreed", "quiet"} if not per_call else trade.deleted and "agreed" in verdicts
    world.sandbox.on_call = None
    for name in (CONTACTS, ORDERS):
        world.tick(name)
        assert missing(world, name) == []
