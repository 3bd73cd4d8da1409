from tajo_pipelines.shopify.ids import short_id

from ..world import ORDERS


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
    world.publish()
    world.tick(ORDERS)
