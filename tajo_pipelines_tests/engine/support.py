"""Small shops, and verdicts read from the sandbox alone."""

from collections import Counter
from datetime import timedelta

from tajo_pipelines.state.sync import cursors, runs, staging
from tajo_pipelines.state.sync.runs import Lane

from ..world import CONTACTS, LIST_ID, ORDERS

PAGE_OPERATIONS = {CONTACTS: "CustomersPage", ORDERS: "OrdersPage"}


def add_customers(world, count, *, ago=timedelta(hours=2), apart=timedelta(seconds=1), **fields):
    """Subscribers, oldest first, the first of them changed `ago`."""
    first = world.clock.now() - ago
    return [world.shop.add_customer(at=first + apart * number, **fields) for number in range(count)]


def start_with_backlog(world, name, count, **settings):
    """Publish the sync, with `count` records of the last hour waiting for its schedule."""
    world.configure(name, **settings)
    world.publish(name)
    if name == CONTACTS:
        return add_customers(world, count, ago=timedelta(hours=1))
    buyer = world.shop.add_customer()
    world.account.add_contact(email_of(world, buyer))
    world.tick(ORDERS)
    world.clock.advance(minutes=61)
    world.sandbox.log.clear()
    first = world.clock.ago(hours=1)
    return [world.shop.add_order(buyer, at=first + timedelta(seconds=number)) for number in range(count)]


def set_pace(world, per_second):
    world.rules["brevo_accounts"]["main"]["requests_per_second"] = per_second
    world.reload()


def email_of(world, customer_id):
    return world.shop.customers[customer_id].email


def contact_of(world, customer_id):
    return world.account.contact(email_of(world, customer_id))


def missing(world, name=CONTACTS):
    """The ids of the records that Brevo does not hold as Shopify has them."""
    if name == CONTACTS:
        return [id_ for id_, customer in world.shop.customers.items() if not _has_contact(world, customer)]
    return [id_ for id_, order in world.shop.orders.items() if not _has_order(world, order)]


def _has_contact(world, customer):
    contact = world.account.contact(customer.email)
    if customer.consent != "SUBSCRIBED":
        return contact is None or (contact.email_blacklisted and LIST_ID not in contact.list_ids)
    is_mailable = contact is not None and not contact.email_blacklisted and LIST_ID in contact.list_ids
    return is_mailable and contact.attributes.get("FIRSTNAME") == customer.first_name


def _has_order(world, order):
    held = world.account.orders.get(str(order.number))
    return held is not None and held["status"] == order.financial_status.lower()


def rows_of(call):
    """Each record in a write, as text that is the same only if the same is written again."""
    body = call.body or {}
    return [f"{call.path} {row}" for row in body.get("orders") or body.get("jsonBody") or [body]]


def repeated_writes(world):
    taken = [call for call in world.sandbox.writes() if call.applied and not 400 <= call.status < 500]
    applied = Counter(row for call in taken for row in rows_of(call))
    return sorted(applied - Counter(set(applied)))


def pages_read(world, name=CONTACTS):
    return world.sandbox.calls("shopify", operation=PAGE_OPERATIONS[name])


def records_read(world, name=CONTACTS):
    return sum(len(page["nodes"]) for call in pages_read(world, name) for page in call.reply["data"].values())


def cursor_of(world, name=CONTACTS, lane=Lane.SCHEDULED):
    with world.db.read() as tx:
        return cursors.get(tx, name, lane)


def last_run(world, name=CONTACTS):
    with world.db.read() as tx:
        return runs.get(tx, world.last_run_id, name)


def tick_until_caught_up(world, name=CONTACTS, *, at_most):
    reports = [world.tick(name)]
    while not reports[-1].is_caught_up:
        assert len(reports) < at_most, f"still behind after {at_most} runs"
        reports.append(world.tick(name))
    return reports


def once(world, is_due, act):
    """Act when the sandbox has answered the first call that is due, before the caller hears."""

    def hook(call):
        if is_due(call):
            world.sandbox.on_call = None
            act()

    world.sandbox.on_call = hook


def nth_write(world, number):
    return lambda call: len(world.sandbox.writes()) >= number


def staged_runs(world):
    with world.db.read() as tx:
        return staging.run_ids(tx, CONTACTS)


def accepted_writes(world):
    """Doctor tests a key's permissions with writes that Brevo must refuse."""
    return [call for call in world.sandbox.writes() if call.status < 400]
