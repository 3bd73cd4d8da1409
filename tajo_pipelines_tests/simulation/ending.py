"""Promise 1: once faults stop and a sweep completes, each record is in Brevo or listed with a reason."""

from tajo_pipelines.engine import publication
from tajo_pipelines.state import records, syncs

from ..world import CONTACTS, LIST_ID, ORDERS
from .people import NUMBERS
from .trace import Broken


def listing(world, name):
    """What `tajo records` shows. It is asked only whether it owns up to what the sandbox shows."""
    with world.db.read() as tx:
        book = publication.record_scope(syncs.get(tx, name))
        states = {}
        while page := records.page(tx, book, after=next(reversed(states), "")):
            states |= {state.record_id: state for state in page}
        return states


def barred_people(oracle, channel):
    """Those who have had a barred address. Each takes the bar on to the addresses that they have next."""
    addresses = set(oracle.barred[channel])
    addresses |= oracle.doubtful_sms_blocks if channel == "sms" else set()
    return _people_after(oracle, addresses)


def _people_after(oracle, addresses):
    addresses, people = set(addresses), set()
    for _ in oracle.addresses:
        for name, history in oracle.addresses.items():
            first = next((n for n, address in enumerate(history) if address in addresses), None)
            if first is not None:
                people.add(name)
                addresses.update(filter(None, history[first:]))
    return people


def check_contacts(world, oracle):
    listed, customers = listing(world, CONTACTS), [c for c in world.shop.customers.values() if c.email]
    _check_email(world.account, oracle, customers, listed)
    _check_sms(world.account, oracle, customers, listed)
    oracle.opt_outs.check_end()


def _check_email(account, oracle, customers, listed):
    barred, mailable = barred_people(oracle, "email"), set()
    unlisted = _people_after(oracle, oracle.audience.unlisted)
    for customer in customers:
        name, contact = customer.last_name, account.contact(customer.email)
        if oracle.gives(customer.consent, customer.opt_in_level):
            mailable.add(customer.email)
            if not (contact and _is_on_list(contact) and _has_names(contact, customer)):
                is_updated = contact and not contact.email_blacklisted and _has_names(contact, customer)
                is_excused = (
                    name in barred or _is_stuck(account, customer) or (name in unlisted and is_updated)
                )
                _require_excuse(f"{name} is not on the list", is_excused, listed.get(customer.id))
        elif customer.consent == "UNSUBSCRIBED" and contact and not _is_shut(contact):
            is_spared = oracle.audience.may_be_spared(contact, customer.consent_updated_at)
            _require_excuse(
                f"{name} unsubscribed, but Brevo has {contact}", is_spared, listed.get(customer.id)
            )
    for contact in account.contacts.values():
        is_imported = (
            contact.email in oracle.imported and "LASTNAME" in contact.attributes and not contact.ext_id
        )
        is_ours = (
            is_imported and contact.id not in oracle.imported_and_reopened
        ) or contact.id in oracle.granted["email"]
        if is_ours and contact.email not in mailable and not contact.email_blacklisted:
            raise Broken(f"Promise 1: we left a mailable orphan: {contact}")


def _check_sms(account, oracle, customers, listed):
    barred, textable = barred_people(oracle, "sms"), set()
    for customer in customers:
        name, contact, state = customer.last_name, account.contact(customer.email), listed.get(customer.id)
        if customer.phone in NUMBERS and oracle.gives(customer.sms_consent, customer.sms_opt_in_level):
            textable.add(customer.phone)
            holder = account.book.find("SMS", customer.phone[1:])
            if not (_open_number(holder) and _has_names(holder, customer)):
                is_shared = holder not in (None, contact) or customer.phone in oracle.freed_numbers
                is_refused = customer.phone in account.refused_phones or _is_stuck(account, customer)
                _require_excuse(f"{name} has no number", name in barred or is_shared or is_refused, state)
        elif customer.phone and customer.sms_consent == "UNSUBSCRIBED" and _open_number(contact):
            is_spared = oracle.audience.may_be_spared(contact, customer.sms_consent_updated_at)
            _require_excuse(f"{name} withdrew SMS consent, but Brevo has {contact}", is_spared, state)
    for contact in account.contacts.values():
        if contact.id in oracle.granted["sms"] and _open_number(contact) not in (None, *textable):
            raise Broken(f"Promise 1: we left a number open to texts: {contact}")


def check_orders(world, oracle, lane_began_at):
    listed = listing(world, ORDERS)
    for order in world.shop.orders.values():
        held = world.account.orders.get(str(order.number))
        if order.updated_at < lane_began_at or (held and held["status"] == order.financial_status.lower()):
            continue
        is_out_of_scope = any(_is_out_of_scope(world, oracle, node) for node in oracle.order_reads[order.id])
        # A live order that polling missed waits for the next tick, and so does one whose buyer is new.
        state = listed.get(order.id)
        is_waiting = (
            state
            and state.reason in ("live_order", "buyer_not_mailable")
            and order.created_at > world.clock.ago(hours=24)
        )
        _require_excuse(f"order {order.name} is not in Brevo", is_out_of_scope or is_waiting, state)


def _is_out_of_scope(world, oracle, node):
    buyer = node["customer"] and node["customer"]["defaultEmailAddress"]
    address = buyer["emailAddress"] if buyer else node["email"]
    has_consent = buyer and oracle.gives(buyer["marketingState"], buyer["marketingOptInLevel"])
    is_in_brevo = node["id"].rpartition("/")[2] in world.account.orders
    is_in_brevo &= not oracle.versions.may_pass_for_unsent(node["name"])
    if not address or not (has_consent or is_in_brevo or world.rules["syncs"][ORDERS]["buyers"] == "all"):
        return True
    # An order goes to its buyer's contact, which may still have one of the buyer's earlier addresses.
    earlier = {a for history in oracle.addresses.values() if address in history for a in history}
    return bool({address, *earlier} & world.account.refused_emails or earlier & oracle.ever_deleted)


def _is_stuck(account, customer):
    return customer.email in account.refused_emails or not account.api_can_lift_block


def _open_number(contact):
    return contact.attributes.get("SMS") if contact and not contact.sms_blacklisted else None


def _is_shut(contact):
    return contact.email_blacklisted and LIST_ID not in contact.list_ids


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
