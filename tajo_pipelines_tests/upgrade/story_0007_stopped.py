"""A shop whose contacts sync Brevo has stopped serving, under the release of state 0007.

Each piece of work is older than any scan reaches back, so only state still knows of it.
"""

from tajo_pipelines.sandbox import faults

from ..world import CONTACTS, ORDERS

LEAVER, DELETED, NEWCOMER = "leaver@example.com", "deleted@example.com", "newcomer@example.com"


def play(world, product):
    """Gives the records by their role."""
    shop = world.shop
    world.configure(ORDERS, events=["paid"], interval_minutes=60)
    world.configure(CONTACTS, retry_waits_seconds=[])
    ids = {address: shop.add_customer(address) for address in (LEAVER, DELETED, "ada@example.com")}
    product("publish")
    for name in (CONTACTS, ORDERS, CONTACTS):
        product("tick", name)

    def while_brevo_fails(*action):
        world.sandbox.fail("brevo", faults.Status(503), times=None, method="PUT")
        product(*action)
        world.sandbox.heal()

    shop.delete_customer(ids[DELETED])
    while_brevo_fails("sweep", CONTACTS)

    # The rule becomes a draft, so that only the opt-out lane runs.
    world.account.lists[8] = "Another list"
    world.configure(CONTACTS, list_id=8)
    shop.update_customer(ids[LEAVER], consent="UNSUBSCRIBED")
    ids[NEWCOMER] = shop.add_customer(NEWCOMER)
    ids["waiting"] = shop.add_order(ids[NEWCOMER])
    for _ in range(2):
        while_brevo_fails("tick", CONTACTS)
        product("tick", ORDERS)

    ids["announced"] = shop.add_order(ids["ada@example.com"])
    product("announce", "orders/create", ids["announced"])
    return ids
