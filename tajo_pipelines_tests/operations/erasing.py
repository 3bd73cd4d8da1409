"""Two people in Brevo, and erasing one."""

from tajo_pipelines.operations.erase.erasure import erase
from tajo_pipelines.operations.erase.person import find

from ..world import ORDERS

ADA, BRAM = "ada@example.com", "bram@example.com"


def erased(world, typed=ADA, shop=None):
    return erase(find(world.project.syncs.values(), typed, shop), world.is_alive)


def start(world):
    """Ada and Bram are in Brevo, and every buyer's orders are sent."""
    world.configure(ORDERS, buyers="all")
    ada = world.shop.add_customer(ADA)
    world.shop.add_customer(BRAM)
    world.publish()
    world.tick()
    world.tick(ORDERS)
    return ada
