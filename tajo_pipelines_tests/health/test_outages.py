"""`health.resume_after_outage`, as `tajo tick` meets it."""

from contextlib import suppress

import pytest

from tajo_pipelines.errors import Refused, TajoError
from tajo_pipelines.health import pause
from tajo_pipelines.sandbox.faults import Status

from ..contacts.helpers import when
from ..engine.support import missing
from ..world import ORDERS


def paused_by(world, status, **health):
    world.configure(ORDERS, health=health, retry_waits_seconds=[])
    world.publish(ORDERS)
    world.tick(ORDERS)
    world.shop.add_order(world.shop.add_customer())
    world.sandbox.fail("shopify", Status(status), times=None)
    while not pause.enforce(world.sync(ORDERS)):
        try_to_tick(world)
    world.sandbox.log.clear()


def try_to_tick(world):
    with suppress(TajoError):
        world.tick(ORDERS)
    pause.enforce(world.sync(ORDERS))


@pytest.mark.parametrize("status", [503, 402, 423])
def test_it_probes_cheaply_and_resumes_when_the_services_answer(world, status):
    paused_by(world, status, resume_after_outage=True)
    try_to_tick(world)
    assert {call.operation for call in world.sandbox.log} == {"Preflight"}
    world.sandbox.heal()

    world.tick(ORDERS)

    assert missing(world, ORDERS) == []


@pytest.mark.parametrize(
    "case", ["off by default", "a dead token", "tajo pause", "tajo pause during the probe"]
)
def test_otherwise_it_waits_for_a_person(world, case):
    paused_by(world, 401 if case == "a dead token" else 503, resume_after_outage=case != "off by default")
    world.sandbox.heal()
    if case == "tajo pause":
        pause.by_hand(world.sync(ORDERS), "Ops")
    elif case == "tajo pause during the probe":
        when(world, lambda call: True, lambda: pause.by_hand(world.sync(ORDERS), "Ops"))

    for _ in range(2):
        with pytest.raises(Refused, match="is paused"):
            world.tick(ORDERS)


def test_each_relapse_doubles_the_wait(world):
    paused_by(world, 503, resume_after_outage=True, pause_after_failures=1)
    world.sandbox.heal()
    world.sandbox.fail("shopify", Status(503), operation="OrdersCount", times=None)

    tried = []
    for number in range(1, 16):
        world.sandbox.log.clear()
        try_to_tick(world)
        tried += [number] * bool(world.sandbox.log)

    assert tried == [1, 3, 7, 15]
