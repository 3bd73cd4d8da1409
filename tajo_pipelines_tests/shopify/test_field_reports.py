"""Ways in which other Shopify syncs are known to have lost records, tried on whole runs."""

import pytest

from tajo_pipelines.sandbox.faults import GraphQLError

from ..world import CONTACTS, ORDERS
from .reading import use_client_credentials

both_kinds = pytest.mark.parametrize("name", [CONTACTS, ORDERS])


def start(world, name, **settings):
    world.configure(name, **settings)
    world.publish(name)
    world.tick(name)
    world.clock.advance(minutes=1)
    world.sandbox.log.clear()


def add(world, name, count=1):
    for _ in range(count):
        customer = world.shop.add_customer()
        if name == ORDERS:
            world.shop.add_order(customer)


def arrived(world, name):
    return len(world.account.orders if name == ORDERS else world.account.contacts)


def test_todays_change_arrives_when_shopify_rounds_both_bounds_to_midnight(world):
    world.shop.day_granular_customers = True
    start(world, CONTACTS)
    add(world, CONTACTS)
    world.tick()
    assert arrived(world, CONTACTS) == 1
    add(world, CONTACTS)
    world.clock.advance(minutes=1)
    world.backfill(first=world.clock.now().date())
    assert arrived(world, CONTACTS) == 2


@both_kinds
def test_a_boundary_record_that_comes_back_is_not_written_again(world, name):
    world.shop.inclusive_bounds = True
    start(world, name)
    add(world, name)
    world.tick(name, after_minutes=0)
    world.sandbox.log.clear()
    assert world.tick(name).read == 1
    assert (arrived(world, name), world.sandbox.writes()) == (1, [])


@both_kinds
def test_a_change_that_the_search_index_shows_late_arrives_with_the_next_run(world, name):
    world.shop.index_lag_seconds = 7
    start(world, name)
    add(world, name)
    world.tick(name, after_minutes=2 / 60)
    assert arrived(world, name) == 0
    world.tick(name)
    assert arrived(world, name) == 1


@both_kinds
def test_more_records_in_one_second_than_a_run_may_write_all_arrive(world, name):
    start(world, name, read={"page_size": 2}, budget={"writes": 2})
    add(world, name, 5)
    for _ in range(3):
        world.tick(name)
    assert arrived(world, name) == 5


@both_kinds
def test_a_run_outlives_its_token_and_a_throttle(world, name):
    use_client_credentials(world)
    start(world, name, read={"page_size": 2})
    add(world, name, 5)
    page = "OrdersPage" if name == ORDERS else "CustomersPage"
    world.sandbox.fail("shopify", GraphQLError("THROTTLED"), operation=page, after=2)
    world.sandbox.on_call = lambda call: (
        call.operation == page and call.applied and world.shop.revoke_tokens()
    )
    assert world.tick(name).attempts == 1
    assert arrived(world, name) == 5
    assert 401 in {call.status for call in world.sandbox.log}


@both_kinds
def test_a_tick_with_nothing_new_makes_at_most_six_shopify_calls_and_one_brevo_call(world, name):
    use_client_credentials(world)
    start(world, name)
    add(world, name, 3)
    world.tick(name, after_minutes=1)
    for _ in range(6):
        world.sandbox.log.clear()
        world.tick(name)
        assert len(world.sandbox.calls("shopify")) <= 6
        assert len(world.sandbox.calls("brevo")) <= 1
    assert arrived(world, name) == 3
