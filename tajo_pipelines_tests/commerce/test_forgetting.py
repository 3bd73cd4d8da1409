"""What `tajo state forget` means for the orders and events that a later sync sends."""

import pytest

from tajo_pipelines.operations import state

from ..orders.shopping import entries
from ..world import CHECKOUTS, ORDERS
from .looking import names


def forget_and_add_again(world, name):
    rule = world.rules["syncs"].pop(name)
    world.reload()
    state.forget(world.project.host, name)
    world.rules["syncs"][name] = rule
    world.reload()
    world.publish(name)


def remind(world):
    world.shop.add_checkout(world.ada)
    world.tick(CHECKOUTS, after_minutes=61)
    assert names(world) == ["checkout_abandoned"]


@pytest.mark.parametrize("name", [CHECKOUTS, ORDERS])
def test_forgetting_a_sync_that_sent_no_order_leaves_no_order_to_look_for(shopping, name):
    world = shopping
    remind(world)
    world.shop.add_order(world.ada, at=world.clock.ago(days=3))
    forget_and_add_again(world, name)

    world.backfill(ORDERS)

    reads = world.sandbox.calls("brevo", "GET", "/orders")
    assert [call for call in reads if call.params.get("sort") == "asc"] == []
    assert len(entries(world)) == 1


def test_no_reminder_goes_twice_after_checkouts_are_forgotten(shopping):
    remind(shopping)
    forget_and_add_again(shopping, CHECKOUTS)

    for _ in range(3):
        shopping.tick(CHECKOUTS, after_minutes=40)

    assert names(shopping) == ["checkout_abandoned"]
