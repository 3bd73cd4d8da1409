"""Promise 1: once faults stop and a sweep completes, Brevo is right, or the record is listed with a reason."""

from tajo_pipelines.engine import publication
from tajo_pipelines.state import records, syncs

from ..world import CONTACTS, LIST_ID, ORDERS
from .people import NUMBERS
from .trace import Broken


def listing(world, name):
    """What `tajo records` shows. It is asked only whether it owns up to what the sandbox shows."""
    with world.db.read() as tx:
        book = publication.book(syncs.get(tx, name))
        return {state.record_id: state for state in records.page(tx, book)}


def barred_people(oracle, channel):
    """Those who have had a barred address. Each takes the bar on to the addresses that they have next."""
    addresses, people = set(oracle.barred[channel]), set()
    for _ in oracle.addresses:
        for name, history in oracle.addresses.items():
            first = next((n for n, address in enumerate(history) if address in addresses), None)
            if first is not None:
                people.add(name)
                addresses.update(filter(None, history[first:]))
    return people


def check_contacts(world, oracle):
    account, listed = world.account, listing(world, CONTACTS)
    barred = {channel: barred_people(oracle, channel) for channel in ("email", "sms")}
    mailable, textable = set(), set()
    for customer in world.shop.customers.values():
        if not customer.email:
            continue
        name, contact, state = customer.last_name, account.contact(customer.email), listed.get(customer.id)
        is_stuck = customer.email in account.refused_emails or not account.api_can_lift_block
        if oracle.gives(customer.consent, customer.opt_in_level):
            mailable.add(customer.email)
            if not (contact and _is_on_list(contact) and _has_names(contact, customer)):
                _require_excuse(f"{name} is not on the list", is_stuck or name in barred["email"], state)
        elif customer.consent == "UNSUBSCRIBED" and contact:
            if not contact.email_blacklisted or LIST_ID in contact.list_ids:
                raise Broken(f"Promise 1: {name} unsubscribed, but Brevo has {contact}")
        if customer.phone in NUMBERS and oracle.gives(customer.sms_consent, customer.sms_opt_in_level):
            textable.add(customer.phone)
            holder = account.book.find("SMS", customer.phone[1:])
            if not (holder and not holder.sms_blacklisted and _has_names(holder, customer)):
                # A number that this very sweep freed is handed on by the next.
                is_shared = _is_anothers(holder, customer) or (state and state.reason == "number_shared")
                is_stuck = is_stuck or is_shared or customer.phone in account.refused_phones
                _require_excuse(f"{name} has no number", is_stuck or name in barred["sms"], state)
        elif customer.phone and customer.sms_consent == "UNSUBSCRIBED" and contact:
            if not contact.sms_blacklisted and "SMS" in contact.attributes:
                raise Broken(f"Promise 1: {name} withdrew SMS consent, but Brevo has {contact}")
    for contact in account.contacts.values():
        is_ours = contact.id in oracle.granted["email"] or (
            contact.email in oracle.imported and not contact.ext_id and "LASTNAME" in contact.attributes
        )
        if is_ours and contact.email not in mailable and not contact.email_blacklisted:
            raise Broken(f"Promise 1: we left a mailable orphan: {contact}")
        number = contact.attributes.get("SMS")
        if (
            contact.id in oracle.granted["sms"]
            and number
            and number not in textable
            and not contact.sms_blacklisted
        ):
            raise Broken(f"Promise 1: we left a number open to texts: {contact}")
    oracle.opt_outs.check_end()


def check_orders(world, oracle, lane_began_at):
    listed = listing(world, ORDERS)
    for order in world.shop.orders.values():
        held = world.account.orders.get(str(order.number))
        if order.updated_at < lane_began_at or (held and held["status"] == order.financial_status.lower()):
            continue
        is_out_of_scope = any(_is_out_of_scope(world, oracle, node) for node in oracle.order_reads[order.id])
        _require_excuse(f"order {order.name} is not in Brevo", is_out_of_scope, listed.get(order.id))


def _is_out_of_scope(world, oracle, node):
    buyer = node["customer"] and node["customer"]["defaultEmailAddress"]
    address = buyer["emailAddress"] if buyer else node["email"]
    has_consent = buyer and oracle.gives(buyer["marketingState"], buyer["marketingOptInLevel"])
    if not address or not (has_consent or world.rules["syncs"][ORDERS]["buyers"] == "all"):
        return True
    earlier = (a for history in oracle.addresses.values() if address in history for a in history)
    return address in world.account.refused_emails or not oracle.ever_deleted.isdisjoint(earlier)


def _is_anothers(holder, customer):
    return holder is not None and holder.email != customer.email


def _is_on_list(contact):
    return not contact.email_blacklisted and LIST_ID in contact.list_ids


def _has_names(contact, customer):
    held = contact.attributes
    return (held.get("FIRSTNAME"), held.get("LASTNAME")) == (customer.first_name, customer.last_name)


def _require_excuse(what, is_excused, state):
    if not is_excused:
        raise Broken(f"Promise 1: {what}, for no good reason. It is listed as {state}")
    if state is None or state.reason in (
        None,
        "created",
        "updated",
        "renamed",
        "unblocked",
        "live",
        "accepted",
    ):
        raise Broken(f"Promise 1: {what}, and is not listed with a reason: {state}")
