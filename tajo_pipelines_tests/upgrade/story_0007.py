"""The history of the shop that state 0007 belongs to: all four kinds, each with work left waiting."""

from tajo_pipelines.sandbox import faults

from ..world import CHECKOUTS, CONTACTS, EVERY_EVENT, ORDERS, PRODUCTS

ADA, REMINDED, IDLE = "ada@example.com", "reminded@example.com", "idle@example.com"
BLOCKED_BY_US, BLOCKED_BY_ANOTHER = "ours@example.com", "theirs@example.com"
ERASED, REDACTED, ANNOUNCED = "erased@example.com", "redacted@example.com", "announced@example.com"
HISTORY_ORDERS = 6


def play(world, product):
    """`product(action, *arguments)` stands for each thing that Tajo does. Gives the records by their role."""
    shop, clock = world.shop, world.clock
    world.add_sync(PRODUCTS)
    world.add_sync(CHECKOUTS)
    world.configure(ORDERS, events=EVERY_EVENT)
    shop.seed(products=6, plain=True)
    shop.add_product("Draft teapot", status="DRAFT")
    shop.add_product("Wholesale crate", published=False)
    everyone = (ADA, REMINDED, IDLE, BLOCKED_BY_US, BLOCKED_BY_ANOTHER, ERASED, REDACTED, ANNOUNCED)
    ids = {address: shop.add_customer(address) for address in everyone}
    for days in range(HISTORY_ORDERS):
        shop.add_order(ids[ADA], at=clock.ago(days=20 - days))
    product("publish")
    for name in (CONTACTS, PRODUCTS, ORDERS, CHECKOUTS):
        product("tick", name)

    clock.advance(minutes=1)
    ids["shipped"] = shop.add_order(ids[ADA])
    ids["parcel"] = shop.fulfill(ids["shipped"])
    ids["reminded"] = shop.add_checkout(ids[REMINDED])
    shop.update_customer(ids[BLOCKED_BY_US], consent="UNSUBSCRIBED")
    world.account.unsubscribe(BLOCKED_BY_ANOTHER)
    for name in (CONTACTS, ORDERS, PRODUCTS, CHECKOUTS, CHECKOUTS):
        product("tick", name)
    product("sweep", CONTACTS)
    product("erase", ERASED)

    world.configure(ORDERS, read={"page_size": 2}, budget={"writes": 4})
    product("backfill", ORDERS)
    world.configure(ORDERS, read={}, budget={})

    world.configure(PRODUCTS, read={"page_size": 2}, budget={"requests": 6})
    product("sweep", PRODUCTS)
    world.configure(PRODUCTS, read={}, budget={})

    ids["in doubt"] = shop.add_order(ids[ADA])
    world.configure(ORDERS, retry_waits_seconds=[])
    world.sandbox.fail("brevo", faults.LostReply(), method="POST", path="/events")
    product("tick", ORDERS)
    world.sandbox.heal()

    ids["idle"] = shop.add_checkout(ids[IDLE])
    product("tick", CHECKOUTS)

    shop.update_customer(ids[ANNOUNCED], first_name="Announced", touch=False)
    product("announce", "customers/update", ids[ANNOUNCED])
    redacted = {"id": int(ids[REDACTED].rpartition("/")[2]), "email": REDACTED}
    request = {"shop_domain": shop.domain, "customer": redacted, "orders_to_redact": []}
    product("announce", "customers/redact", request)
    return ids
