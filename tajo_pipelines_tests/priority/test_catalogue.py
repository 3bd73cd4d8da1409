"""What a sweep finds in the catalogue is repaired at Brevo's limit, deletions first."""

import pytest

from ..world import CONTACTS, ORDERS, PRODUCTS
from .seen import bare
from .trading import open_shop

LIMIT_A_SECOND = 2


@pytest.fixture
def repaired(world):
    """Every product joins a collection and three are deleted. The repairs take more than one budget."""
    world.add_sync(PRODUCTS, budget={"seconds": 60}, sweep={"every_hours": 1})
    del world.rules["syncs"][ORDERS], world.rules["syncs"][CONTACTS]
    products = [world.shop.add_product(f"Tote {n}", at=world.clock.ago(days=3)) for n in range(100)]
    world.deleted, world.kept = products[:3], products[3:]
    with open_shop(world) as daemon:
        world.sale = world.shop.add_collection("Sale")
        for product in world.kept:
            world.shop.update_product(product, collection_ids=[world.sale], touch=False)
        for product in world.deleted:
            world.shop.delete_product(product)
        # Brevo has a row for each product, and one for its variant.
        daemon.run_until(lambda: len(writes(world)) >= len(world.account.products), hours=3)

    return world


def writes(world):
    return [call for call in world.sandbox.calls("brevo", "POST", "/products") if call.applied]


def test_repairs_go_at_nearly_brevos_limit(repaired):
    calls = writes(repaired)
    seconds = (calls[-1].at - calls[0].at).total_seconds()
    assert (len(calls) - 1) / seconds >= 0.85 * LIMIT_A_SECOND
    rows = repaired.account.products
    assert all(rows[bare(product)]["categories"] == [bare(repaired.sale)] for product in repaired.kept)


def test_deleted_products_are_retired_first(repaired):
    calls = writes(repaired)
    # A few repairs may begin while the sweep is still looking for what is gone.
    retired = {call.body["id"] for call in calls[: len(calls) // 10] if call.body["isDeleted"]}
    assert retired >= {bare(product) for product in repaired.deleted}
