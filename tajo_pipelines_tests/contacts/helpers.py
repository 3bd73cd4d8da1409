from ..simulation.ending import listing
from ..world import CONTACTS, LIST_ID

ADA, NEW = "ada@example.com", "new@example.com"
NUMBER, OTHER_NUMBER = "+33612345601", "+33612345602"
TEXTABLE = {"phone": NUMBER, "sms_consent": "SUBSCRIBED"}


def is_mailable(world, address):
    contact = world.account.contact(address)
    return contact is not None and not contact.email_blacklisted and LIST_ID in contact.list_ids


def is_shut(world, address):
    """There, blocked, and off the list."""
    contact = world.account.contact(address)
    return contact.email_blacklisted and LIST_ID not in contact.list_ids


def number_open_to_texts(world, address):
    contact = world.account.contact(address)
    return None if contact.sms_blacklisted else contact.attributes.get("SMS")


def listed_as(world, customer_id):
    state = listing(world, CONTACTS)[customer_id]
    return state.outcome, state.reason


def synced(world, email=ADA, **fields):
    """A new customer, after a run."""
    customer_id = world.shop.add_customer(email, **fields)
    world.tick()
    return customer_id


def change(world, customer_id, **fields):
    """Edit the customer, run, and return that run's writes."""
    world.clock.advance(seconds=1)
    world.shop.update_customer(customer_id, **fields)
    world.sandbox.log.clear()
    world.tick()
    return world.sandbox.writes()


def when(world, matches, do, *, has_landed=True):
    """Do something once, at the first matching call: just before it arrives, or before its reply does."""
    hook = "on_call" if has_landed else "chaos"

    def once(call):
        if matches(call):
            setattr(world.sandbox, hook, None)
            do()

    setattr(world.sandbox, hook, once)


def is_put(call):
    return call.method == "PUT"
