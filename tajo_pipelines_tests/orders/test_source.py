import pytest

from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.errors import Refused, Retry, Stop

from ..world import ORDERS
from .shopping import add_history, in_brevo


@pytest.fixture
def reader(world):
    with Connection(world.sync(ORDERS)) as connection:
        yield connection.reader


def skus(node):
    return [line["sku"] for line in node["lineItems"]["nodes"]]


@pytest.mark.parametrize(("lines", "calls"), [(50, 1), (51, 2), (301, 3)])
def test_every_line_of_a_long_order_is_read_in_order(world, reader, lines, calls):
    world.shop.add_order(lines=lines)
    [node] = reader.page(None).nodes
    assert skus(node) == [f"TOTE-{number}" for number in range(1, lines + 1)]
    assert len(world.sandbox.log) == calls


def test_lines_of_two_versions_are_never_mixed(world, reader):
    order = world.shop.add_order(lines=60, at=world.clock.ago(hours=1))
    world.sandbox.on_call = lambda call: world.shop.update_order(order, lines=[{"sku": "NEW"}] * 55)
    assert skus(reader.page(None).nodes[0]) == ["NEW"] * 55


def test_an_order_that_never_holds_still_is_a_failed_attempt(world, reader):
    order = world.shop.add_order(lines=300)

    def edit(call):
        world.clock.advance(seconds=1)
        world.shop.update_order(order)

    world.sandbox.on_call = edit
    with pytest.raises(Retry, match="kept changing"):
        reader.page(None)


def test_an_order_that_goes_while_its_lines_are_read_is_left_out(world, reader):
    order = world.shop.add_order(lines=60)
    world.sandbox.on_call = lambda call: world.shop.orders.pop(order, None)
    assert reader.page(None).nodes == []


def test_days_that_shopify_would_hide_are_refused_and_the_advice_works(world):
    world.shop.scopes.remove("read_all_orders")
    buyer = world.shop.add_customer()
    hidden, visible = (world.shop.add_order(buyer, at=world.clock.ago(days=days)) for days in (61, 59))
    world.publish(ORDERS)
    day, advised = world.clock.ago(days=61).date(), world.clock.ago(days=59).date()
    with pytest.raises(Refused, match=f"read_all_orders, or start from {advised}"):
        world.backfill(ORDERS, first=day, last=day)
    world.backfill(ORDERS, first=advised)
    assert in_brevo(world, visible)
    world.shop.scopes.add("read_all_orders")
    world.backfill(ORDERS, first=day, last=day)
    assert in_brevo(world, hidden)


def test_the_schedule_needs_no_history_scope_until_it_is_sixty_days_behind(started):
    world = started
    world.shop.scopes.remove("read_all_orders")
    order = world.shop.add_order(world.shop.add_customer())
    world.tick(ORDERS)
    assert in_brevo(world, order)
    world.clock.advance(days=61)
    with pytest.raises(Stop, match="read_all_orders"):
        world.tick(ORDERS)


def test_a_missing_scope_is_named_and_nothing_is_written(started):
    add_history(started, 1)
    started.shop.scopes.remove("read_products")
    with pytest.raises(Stop, match="read_products"):
        started.backfill(ORDERS)
    assert started.sandbox.writes() == []
