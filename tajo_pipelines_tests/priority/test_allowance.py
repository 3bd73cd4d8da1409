"""Live orders do not depend on Brevo's hourly allowance, and corrections get their share of it."""

import pytest

from tajo_pipelines.sandbox import faults

from ..world import ORDERS
from .seen import INTERVAL, SOON, bare, entries_of, order_delay, refund_delay
from .trading import open_shop, place_order, refund, use_up_allowance


@pytest.fixture
def daemon(world):
    """A small allowance stands for a busier shop."""
    world.rules["brevo_accounts"]["main"]["hourly_allowance"] = 20
    world.configure(ORDERS, events=["paid"])
    with open_shop(world) as daemon:
        daemon.webhook_launch_seconds = 20
        yield daemon


def trade(daemon, count, *, seconds_apart=60):
    orders = []
    for _ in range(count):
        orders.append(place_order(daemon.world))
        daemon.run_for(seconds=seconds_apart)
    return orders


@pytest.mark.long
def test_orders_arrive_in_seconds_while_a_refund_is_minutes_from_the_allowance(world, daemon):
    daemon.run_past_tick(ORDERS)
    daemon.run_for(minutes=7)
    first, *_ = trade(daemon, 8, seconds_apart=30)
    # A tick comes seven minutes before those orders' calls are an hour old.
    daemon.run_for(minutes=48)
    refund(world, first)
    orders = trade(daemon, 6)
    daemon.run_for(minutes=9)

    assert max(order_delay(world, order) for order in orders) <= SOON


@pytest.mark.long
def test_a_refund_is_corrected_within_an_interval_while_orders_keep_coming(world, daemon):
    first, *_ = trade(daemon, 8, seconds_apart=30)
    refund(world, first)
    trade(daemon, 8, seconds_apart=120)

    assert refund_delay(world, first) <= INTERVAL


@pytest.mark.long
def test_an_order_that_met_a_502_fires_its_automation_while_orders_keep_coming(world, daemon):
    trade(daemon, 8, seconds_apart=30)
    order = place_order(world)
    world.sandbox.fail(
        "brevo",
        faults.Status(502),
        path="/orders/status",
        when=lambda call: call.body.get("id") == bare(order),
    )
    trade(daemon, 8, seconds_apart=120)

    assert [call.status for call in world.sandbox.writes()].count(502) == 1
    assert order_delay(world, order) <= INTERVAL
    assert len(entries_of(world, order)) == 1


@pytest.mark.long
def test_a_refund_that_waits_for_the_allowance_holds_up_no_order(world):
    with open_shop(world) as daemon:
        daemon.webhook_launch_seconds = 20
        refunded = place_order(world)
        daemon.run_past_tick(ORDERS)
        use_up_allowance(world)
        refund(world, refunded)
        daemon.run_for(seconds=2)
        # More than one page of Shopify's.
        orders = [place_order(world) for _ in range(260)]
        daemon.run_for(minutes=3)
        assert sum(bool(entries_of(world, order)) for order in orders) == len(orders)
        daemon.run_for(minutes=70)

    assert refund_delay(world, refunded) <= 3_600 + INTERVAL
    assert {len(entries_of(world, order)) for order in orders} == {1}


@pytest.mark.long
def test_a_refund_that_has_waited_for_a_tick_does_not_also_wait_for_a_shared_call(world, daemon):
    orders = trade(daemon, 4, seconds_apart=1)
    for order in orders:
        daemon.run_past_tick(ORDERS)
        daemon.run_for(minutes=1)
        world.shop.refund(order, "5.00")
    daemon.run_for(minutes=25)

    assert max(refund_delay(world, order) for order in orders) <= INTERVAL
