"""Old parcels are looked at less often, and a check says so when looks fall behind."""

import json

import pytest

from tajo_pipelines.health.checks import judge
from tajo_pipelines.sandbox import faults

from ..world import CONTACTS, ORDERS
from .seen import INTERVAL, ONE_RUN, events_named
from .trading import open_shop


def ship(world, count, **age):
    """Parcels that are under way. Their orders change now, so that the next tick meets them."""
    parcels = {}
    for _ in range(count):
        order = world.shop.add_order(world.ada, at=world.clock.ago(**age))
        parcels[order] = world.shop.fulfill(order, at=world.clock.ago(**age))
        world.shop.update_order(order)
    return parcels


def names(call, order):
    return order in json.dumps(call.body)


def looks_at(world, order):
    return sum(names(call, order) for call in world.sandbox.calls("shopify"))


@pytest.mark.long
def test_a_parcel_is_looked_at_less_often_as_it_ages(world):
    world.configure(ORDERS, events=["delivered"])
    world.configure(CONTACTS, interval_minutes=60)
    with open_shop(world) as daemon:
        [young], [older], [oldest] = (ship(world, 1, days=days) for days in (6, 8, 15))
        daemon.run_for(minutes=30)
        world.sandbox.log.clear()
        daemon.run_for(hours=13)

    assert 10 <= looks_at(world, young) <= 13
    assert (looks_at(world, older), looks_at(world, oldest)) == (3, 1)


@pytest.mark.long
def test_a_delivery_is_on_time_among_thousands_of_parcels(world):
    # The long interval, and many parcels to an order, stand for a far larger shop.
    world.configure(ORDERS, events=["delivered"], interval_minutes=60)
    with open_shop(world) as daemon:
        parcels = ship(world, 42, days=1)
        for order in list(parcels) * 99:
            world.shop.fulfill(order)
        daemon.run_past_tick(ORDERS)
        for order, parcel in parcels.items():
            world.shop.deliver(order, parcel)
        daemon.run_until(lambda: len(world.account.events) >= len(parcels), hours=2, seconds=ONE_RUN)

    assert len(events_named(world, "order_delivered")) == len(parcels)


@pytest.mark.long
def test_delivering_is_red_while_looks_at_parcels_are_overdue(world):
    world.configure(ORDERS, events=["delivered"])
    with open_shop(world) as daemon:
        [(order, parcel)] = ship(world, 1, days=1).items()
        # The second tick's overlap still lists the order.
        daemon.run_past_tick(ORDERS)
        daemon.run_past_tick(ORDERS)
        # Scans go on. Only the looks find no room in Shopify's rate limit.
        world.sandbox.fail(
            "shopify", faults.GraphQLError("THROTTLED"), times=None, when=lambda call: names(call, order)
        )
        world.shop.deliver(order, parcel)
        daemon.run_for(minutes=40)
        assert judge(world.sync(ORDERS))["delivering"].passed
        daemon.run_for(minutes=10, seconds=4 * INTERVAL)
        assert not judge(world.sync(ORDERS))["delivering"].passed
        world.sandbox.heal()
        daemon.run_for(seconds=2 * INTERVAL)
        assert judge(world.sync(ORDERS))["delivering"].passed

    assert len(events_named(world, "order_delivered")) == 1
