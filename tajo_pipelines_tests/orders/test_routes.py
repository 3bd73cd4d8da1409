"""Which orders go live, which as history, and which not at all."""

import pytest

from tajo_pipelines.errors import Stop
from tajo_pipelines.sandbox.faults import LostReply
from tajo_pipelines.shopify.ids import short_id

from ..world import ORDERS
from .shopping import add_history, batches, fired, in_brevo, place


def test_the_first_scheduled_run_sends_no_history_and_a_backfill_fires_no_automation(each_world):
    world = each_world
    add_history(world, 3)
    place(world)
    world.publish(ORDERS)
    for _ in range(2):
        world.tick(ORDERS, after_minutes=1)
    assert world.sandbox.writes() == []
    world.backfill(ORDERS)
    assert (len(world.account.orders), world.account.automations) == (4, [])
    assert [call.body["historical"] for call in batches(world)] == [True]


def test_only_the_schedule_sends_a_live_order(started):
    world = started
    order = place(world)
    assert world.backfill(ORDERS).reasons == {"filtered: live_order": 1}
    world.sweep(ORDERS)
    assert world.sandbox.writes() == []
    world.tick(ORDERS)
    assert (fired(world), batches(world)) == ([short_id(order)], [])


def test_a_live_order_fires_once_whatever_happens_to_it_later(started):
    world = started
    order = place(world, financial_status="AUTHORIZED")
    world.tick(ORDERS)
    for status in ("PAID", "REFUNDED", "PAID"):
        world.shop.update_order(order, financial_status=status)
        world.tick(ORDERS)
        assert in_brevo(world, order)["status"] == status.lower()
    assert fired(world) == [short_id(order)]


def test_an_order_that_the_schedule_meets_a_day_late_goes_as_history(started):
    world = started
    late = place(world)
    world.clock.advance(hours=23)
    fresh = place(world)
    world.tick(ORDERS, after_minutes=60)
    assert in_brevo(world, late)
    assert fired(world) == [short_id(fresh)]


def test_a_change_to_an_order_from_before_the_schedule_goes_as_history(world):
    order = place(world)
    world.publish(ORDERS)
    world.tick(ORDERS)
    world.shop.update_order(order, cancelled=True)
    world.tick(ORDERS)
    assert (in_brevo(world, order)["status"], fired(world)) == ("cancelled", [])


def test_a_second_run_writes_nothing_even_after_an_edit_that_brevo_would_not_show(started):
    world = started
    orders = [*add_history(world, 2), place(world)]
    world.tick(ORDERS, after_minutes=1)
    world.backfill(ORDERS)
    world.sandbox.log.clear()
    for order in orders[1:]:
        world.shop.update_order(order, fulfillment_status="FULFILLED")
    assert world.tick(ORDERS).outcomes == {"unchanged": 2}
    assert world.backfill(ORDERS).outcomes == {"unchanged": 3}
    assert world.sandbox.writes() == []


@pytest.mark.parametrize("is_reply_lost", [False, True])
def test_a_backfill_that_reads_an_older_version_never_replaces_a_newer_write(world, is_reply_lost):
    [order] = add_history(world, 1)
    older = world.shop.orders[order].updated_at
    world.configure(ORDERS, retry_waits_seconds=[])
    world.publish(ORDERS)
    world.tick(ORDERS)
    world.shop.update_order(order, financial_status="REFUNDED")
    if is_reply_lost:
        world.sandbox.fail("brevo", LostReply(), path="/orders/status")
        with pytest.raises(Stop):
            world.tick(ORDERS)
    else:
        world.tick(ORDERS)
    # As from a replica that lags.
    world.shop.update_order(order, financial_status="PAID", at=older)
    assert world.backfill(ORDERS).outcomes == {"stale": 1}
    assert in_brevo(world, order)["status"] == "refunded"


def test_a_rejected_live_order_holds_up_no_other_and_is_tried_again_when_it_changes(started):
    world = started
    bad, good = place(world), place(world)
    world.account.refused_orders.add(short_id(bad))
    assert world.tick(ORDERS, after_minutes=1).outcomes == {"rejected": 1, "delivered": 1}
    world.account.refused_orders.clear()
    world.tick(ORDERS)
    assert fired(world) == [short_id(good)]
    world.shop.update_order(bad, total="30.00")
    world.tick(ORDERS)
    assert fired(world) == [short_id(good), short_id(bad)]


def test_test_orders_and_orders_in_a_former_currency_are_listed_and_not_sent(started):
    place(started, test=True)
    place(started, currency="USD")
    assert started.tick(ORDERS).reasons == {"filtered: test_order": 1, "filtered: other_currency": 1}
    assert started.sandbox.writes() == []


@pytest.mark.parametrize(
    ("setting", "value", "complaint"),
    [("currency", "USD", "sells in EUR"), ("ecommerce", False, "not activated"), ("ip_blocked", True, "IP")],
)
def test_an_account_unfit_for_orders_stops_the_run_and_loses_none(started, setting, value, complaint):
    world, fit = started, getattr(started.account, setting)
    order = place(world)
    setattr(world.account, setting, value)
    with pytest.raises(Stop, match=complaint):
        world.tick(ORDERS)
    assert world.sandbox.writes() == []
    setattr(world.account, setting, fit)
    world.tick(ORDERS, after_minutes=60)
    assert fired(world) == [short_id(order)]
