"""What the sandbox shows of a record. A delay is in seconds, and infinite if the record never came."""

import math

INTERVAL = 15 * 60
ONE_RUN = 60
SOON = 30


def bare(record_id):
    return record_id.rpartition("/")[2]


def entries_of(world, order):
    return [entry for entry in world.account.order_entries if entry.order["id"] == bare(order)]


def order_delay(world, order):
    arrivals = [entry.stored_at for entry in entries_of(world, order) if entry.is_live]
    return delay(world.shop.orders[order].created_at, arrivals)


def refund_delay(world, order):
    arrivals = [e.stored_at for e in entries_of(world, order) if e.order["status"] == "partially_refunded"]
    return delay(world.shop.orders[order].refunds[0].created_at, arrivals)


def contact_of(world, customer):
    return world.account.contact(world.shop.customers[customer].email)


def sign_up_delay(world, customer):
    contact = contact_of(world, customer)
    return delay(world.shop.customers[customer].created_at, [contact.created_at] if contact else [])


def events_named(world, name):
    return [event for event in world.account.events if event.name == name]


def delay(since, arrivals):
    return (min(arrivals) - since).total_seconds() if arrivals else math.inf
