"""A shop that is open for business, and what happens in it."""

from ..deployment import LightDeployment


def open_shop(world, *, plan="general"):
    """Every sync has had a tick and a sweep. Ada is mailable, and the hourly allowance is untouched."""
    world.ada = world.shop.add_customer("ada@example.com")
    assert world.listener
    # Brevo's limits would only slow the first load down.
    account = world.rules["brevo_accounts"]["main"]
    world.rules["brevo_accounts"]["main"] = account | {"requests_per_second": 1_000}
    world.reload()
    world.publish()
    for name in world.rules["syncs"]:
        while not world.tick(name, after_minutes=1).is_caught_up:
            pass
        world.sweep(name)
    world.rules["brevo_accounts"]["main"] = account
    world.reload()
    world.clock.advance(minutes=61)
    world.account.plan = plan
    world.sandbox.log.clear()
    return LightDeployment(world)


def place_order(world, buyer=None, *, is_announced=True):
    order = world.shop.add_order(buyer or world.ada)
    if is_announced:
        world.announce("orders/create", order)
    return order


def refund(world, order):
    world.shop.refund(order, "5.00")
    world.announce("orders/updated", order)


def sign_up(world, *, is_announced=True):
    customer = world.shop.add_customer()
    if is_announced:
        world.announce("customers/create", customer)
    return customer


def ask_to_erase(world, customer):
    whom = {"id": int(customer.rpartition("/")[2]), "email": world.shop.customers[customer].email}
    world.announce(
        "customers/redact", {"shop_domain": world.shop.domain, "customer": whom, "orders_to_redact": []}
    )


def use_up_allowance(world):
    """Another tool on the same account spends what is left of the hour's calls."""
    while world.account.limits.admit("GET", "/account", world.clock.now().timestamp())[0]:
        pass
