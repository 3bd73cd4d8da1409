from tajo_pipelines.shopify.ids import short_id

from ..world import CONTACTS, ORDERS


def in_brevo(world, order_id):
    return world.account.orders.get(short_id(order_id))


def fired(world):
    return [order for trigger, order in world.account.automations if trigger == "order"]


def batches(world):
    return world.sandbox.calls("brevo", "POST", "/orders/status/batch")


def add_history(world, count, **fields):
    """One customer's orders, a second apart and some days ago."""
    customer = world.shop.add_customer()
    return [
        world.shop.add_order(customer, at=world.clock.ago(days=5, seconds=count - number), **fields)
        for number in range(count)
    ]


def start_with(world, **settings):
    world.configure(ORDERS, **settings)
    world.publish(ORDERS)
    world.tick(ORDERS)


def entries(world, order_id=None):
    """Every copy that Brevo has stored, of one order or of all."""
    stored = [entry.order for entry in world.account.order_entries]
    return [order for order in stored if order_id is None or order["id"] == short_id(order_id)]


def place(world, **fields):
    return world.shop.add_order(world.shop.add_customer(), **fields)


def looks(world):
    return world.sandbox.calls("brevo", "GET", "/orders")


def sync_contacts(world):
    world.publish(CONTACTS)
    world.tick(CONTACTS)
