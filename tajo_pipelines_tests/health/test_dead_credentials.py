"""A key or a token that dies while the shop is quiet."""

from contextlib import suppress
from datetime import timedelta

import pytest

from tajo_pipelines.errors import TajoError
from tajo_pipelines.operations.status import status
from tajo_pipelines.sandbox.faults import Status

from ..world import CHECKOUTS, CONTACTS, ORDERS, PRODUCTS

KINDS = [CONTACTS, ORDERS, PRODUCTS, CHECKOUTS]


def quiet_sync(world, name, **settings):
    if name not in world.rules["syncs"]:
        world.add_sync(name)
    world.configure(name, **settings)
    world.publish(name)
    world.tick(name, after_minutes=0)
    world.sandbox.log.clear()


def time_until_red(world, name):
    """Each tick starts a moment early, as a real one may."""
    began_at, interval = world.clock.now(), world.sync(name).rule.interval_minutes
    while not status(world.sync(name)).needs_person and world.clock.now() - began_at < timedelta(hours=3):
        with suppress(TajoError):
            world.tick(name, after_minutes=interval - 0.05)
    return world.clock.now() - began_at


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("dead", ["key", "token"])
def test_it_is_red_within_an_hour(world, name, dead):
    quiet_sync(world, name)
    if dead == "key":
        world.account.key_enabled = False
    else:
        world.sandbox.fail("shopify", Status(401), times=None)

    assert time_until_red(world, name) < timedelta(hours=1)
    assert "refused" in " ".join(finding.message for finding in status(world.sync(name)).findings)


@pytest.mark.parametrize("minutes", [5, 30, 60])
def test_that_holds_for_any_interval(world, minutes):
    quiet_sync(world, ORDERS, interval_minutes=minutes)
    world.account.key_enabled = False

    assert time_until_red(world, ORDERS) < timedelta(hours=1)


def test_looking_spends_none_of_the_hourly_allowance(world):
    quiet_sync(world, ORDERS)
    for _ in range(8):
        world.tick(ORDERS)

    paths = [call.path for call in world.sandbox.calls("brevo")]
    assert len(paths) == 2
    assert all("/contacts" in path for path in paths)


def test_a_key_that_may_not_read_contacts_is_not_taken_for_dead(world):
    quiet_sync(world, PRODUCTS)
    world.account.denied = {("contacts", "read")}

    assert time_until_red(world, PRODUCTS) > timedelta(hours=2)
