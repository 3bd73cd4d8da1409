import pytest

from tajo_pipelines.errors import Collision, Refused
from tajo_pipelines.health import pause
from tajo_pipelines.operations.publish import publish
from tajo_pipelines.sandbox.faults import Status

from ..world import CONTACTS, ORDERS, Crash
from .failing import fail_runs


def assert_paused(world):
    world.shop.add_customer()
    world.sandbox.log.clear()
    with pytest.raises(Refused, match="is paused"):
        world.tick()
    assert world.sandbox.calls(operation="CustomersPage") == world.sandbox.writes() == []


def assert_running(world):
    email = world.shop.customers[world.shop.add_customer()].email
    world.tick()
    assert world.account.contact(email)


def test_five_failures_in_a_row_pause_the_sync_and_no_other(each_world):
    each_world.publish()
    fail_runs(each_world, 5)

    assert_paused(each_world)
    assert each_world.tick(ORDERS).is_caught_up


def test_one_success_resets_the_count(world):
    world.publish()
    fail_runs(world, 4)
    world.tick()
    fail_runs(world, 4)

    assert_running(world)


def test_collisions_and_refusals_count_neither_way(world):
    world.publish()
    fail_runs(world, 4)
    holder = world.hold(CONTACTS, "holder")
    with pytest.raises(Collision):
        world.tick(after_minutes=0)
    holder.finish(KeyboardInterrupt())
    assert not pause.enforce(world.sync())

    fail_runs(world, 1)
    assert_paused(world)


def test_runs_that_die_count_too_with_no_daemon_to_see_them(world):
    world.publish()

    def die(call):
        raise Crash

    world.sandbox.on_call = die
    for _ in range(5):
        with pytest.raises(Crash):
            world.tick()
    world.sandbox.on_call = None

    assert_paused(world)


def test_publishing_by_name_resumes_and_starts_a_new_count(world):
    world.publish()
    fail_runs(world, 5)

    assert publish(world.sync()).is_resumed
    fail_runs(world, 4)
    assert_running(world)


def test_publishing_everything_neither_resumes_nor_forgives(world):
    world.publish()
    fail_runs(world, 4)
    publish(world.sync(), is_named=False)
    fail_runs(world, 1)

    assert publish(world.sync(), is_named=False).is_paused
    assert_paused(world)


def test_a_sync_that_still_cannot_connect_is_not_resumed(world):
    world.publish()
    fail_runs(world, 5)
    world.sandbox.fail("shopify", Status(401))

    with pytest.raises(Exception, match="Shopify"):
        publish(world.sync())
    assert_paused(world)


def test_a_pause_by_hand_stops_a_run_in_progress(world):
    world.configure(read={"page_size": 5})
    world.shop.seed(customers=30, plain=True)
    world.publish(CONTACTS)
    world.sandbox.on_call = lambda call: (
        call.operation == "CustomersPage" and pause.by_hand(world.sync(), "Ops")
    )

    with pytest.raises(Refused, match="Ops paused it"):
        world.tick()
    assert world.sandbox.writes() == []
