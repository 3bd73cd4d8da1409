"""Faults that polling cannot see, and Brevo's contacts as plain values to compare."""

from tajo_pipelines.shopify.ids import short_id

from ..world import LIST_ID, ORDERS


def contacts_of(world):
    return {
        c.email: (c.email_blacklisted, c.sms_blacklisted, frozenset(c.list_ids), dict(c.attributes))
        for c in world.account.contacts.values()
    }


def is_mailable(world, email):
    contact = world.account.contact(email)
    return contact is not None and not contact.email_blacklisted and LIST_ID in contact.list_ids


def is_blocked(world, email):
    contact = world.account.contact(email)
    return contact.email_blacklisted and LIST_ID not in contact.list_ids


def found(progress):
    return {name: difference.found for name, difference in progress.differences.items()}


def repaired(progress):
    return {name: d.repaired for name, d in progress.differences.items() if d.repaired}


def synced_customers(world, count, **settings):
    """Plain subscribers, delivered, with the cursor well past them."""
    world.shop.seed(customers=count, plain=True)
    world.configure(**settings)
    world.publish()
    while not world.tick().is_caught_up:
        pass
    world.clock.advance(hours=2)
    world.sandbox.log.clear()
    return sorted(world.shop.customers.values(), key=lambda customer: customer.number)


def old_orders(world, count, buyers=5):
    """Brevo's ids for orders that only a backfill sends."""
    ids = [world.shop.add_customer(at=world.clock.ago(days=40)) for _ in range(buyers)]
    orders = [
        world.shop.add_order(ids[n % buyers], at=world.clock.ago(days=30, minutes=n)) for n in range(count)
    ]
    world.publish()
    world.tick(ORDERS)
    return [short_id(order) for order in orders]
