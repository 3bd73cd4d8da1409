"""An order or a checkout that cannot be read for a while is still watched."""

import pytest

from ..commerce.looking import names
from ..world import CHECKOUTS, ORDERS


def reject(world, order):
    world.shop.update_order(order, coupons=["Nul\x00"])
    return lambda: world.shop.update_order(order, coupons=[], touch=False)


def hide(world, order):
    hidden = world.shop.orders.pop(order)
    world.shop.order_index.remove(hidden)
    return lambda: world.shop.orders.update({order: hidden})


@pytest.mark.parametrize("spoil", [reject, hide])
def test_a_parcel_stays_watched_while_its_order_is_unreadable(shopping, spoil):
    world = shopping
    order = world.shop.add_order(world.ada)
    parcel = world.shop.fulfill(order)
    world.tick(ORDERS)
    mend = spoil(world, order)
    for _ in range(3):
        world.tick(ORDERS, after_minutes=61)
        world.sweep(ORDERS)

    mend()
    world.shop.deliver(order, parcel, touch=False)
    world.tick(ORDERS, after_minutes=61)

    assert names(world) == ["order_paid", "order_fulfilled", "order_delivered"]


def test_the_watch_on_a_deleted_order_ends_after_a_day(shopping):
    world = shopping
    order = world.shop.add_order(world.ada)
    world.shop.fulfill(order)
    world.tick(ORDERS)
    hide(world, order)
    world.tick(ORDERS, after_minutes=25 * 60)
    world.sandbox.log.clear()

    world.tick(ORDERS, after_minutes=61)

    assert world.sandbox.calls("shopify", operation="OrdersByIds") == []


def test_a_reminded_checkout_stays_watched_while_it_is_rejected(shopping):
    world = shopping
    checkout = world.shop.add_checkout(world.ada)
    world.tick(CHECKOUTS, after_minutes=61)
    world.tick(CHECKOUTS, after_minutes=2 * 24 * 60)
    world.shop.update_checkout(checkout, total="NaN", touch=False)
    assert world.tick(CHECKOUTS, after_minutes=61).outcomes["rejected"] == 1

    world.shop.update_checkout(checkout, total="25.00", touch=False)
    world.shop.add_order(world.ada)
    world.tick(CHECKOUTS)

    assert names(world) == ["checkout_abandoned", "checkout_recovered"]
