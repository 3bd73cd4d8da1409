"""The history of the shop that state 0001 belongs to."""

from tajo_pipelines.sandbox import faults

from ..world import CONTACTS, ORDERS

BLOCKED_BY_US, BLOCKED_BY_ANOTHER = "ours@example.com", "theirs@example.com"
ERASED, IN_DOUBT, BUYER = "erased@example.com", "doubt@example.com", "buyer@example.com"
HISTORY_ORDERS = 6


def play(world, product):
    """`product(action, *arguments)` stands for each thing that Tajo does."""
    shop, clock = world.shop, world.clock
    ours, _, _ = (shop.add_customer(address) for address in (BLOCKED_BY_US, BLOCKED_BY_ANOTHER, ERASED))
    buyer = shop.add_customer(BUYER, phone="+33612345601", sms_consent="SUBSCRIBED")
    for days in range(HISTORY_ORDERS):
        shop.add_order(buyer, at=clock.ago(days=20 - days))
    product("publish")
    product("tick", CONTACTS)
    product("tick", ORDERS)

    clock.advance(minutes=1)
    shop.add_order(buyer)
    product("tick", ORDERS)
    world.account.unsubscribe(BLOCKED_BY_ANOTHER)
    shop.update_customer(ours, consent="UNSUBSCRIBED")
    product("tick", CONTACTS)
    product("sweep", CONTACTS)
    product("erase", ERASED)

    world.configure(ORDERS, read={"page_size": 2}, budget={"writes": 4})
    product("backfill", ORDERS)
    world.configure(ORDERS, read={}, budget={})

    shop.add_customer(IN_DOUBT)
    world.configure(CONTACTS, retry_waits_seconds=[])
    world.sandbox.fail("brevo", faults.LostReply(), method="POST")
    product("tick", CONTACTS)
    world.sandbox.heal()
