import pytest

from ..world import ORDERS


@pytest.fixture
def started(world):
    """The orders schedule has run once, so an order placed from now on is live. Contacts are not synced."""
    world.publish(ORDERS)
    world.tick(ORDERS)
    world.clock.advance(minutes=1)
    world.sandbox.log.clear()
    return world
