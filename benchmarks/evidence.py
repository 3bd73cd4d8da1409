"""What the sandbox's final state and request log show. Neither tool's own report is believed."""

from collections import Counter
from collections.abc import Sequence

from benchmarks.rig import LIST_ID, Rig, Usage
from tajo_pipelines.sandbox import Call, Customer, Order

Figures = dict[str, float]


def figures_of(usage: Usage, records: int) -> Figures:
    brevo = [call for call in usage.calls if call.service == "brevo"]
    throttled = sum(call.status == 429 for call in brevo)
    return {
        "seconds": usage.seconds,
        "CPU seconds": usage.cpu_seconds,
        "peak MB": usage.megabytes,
        "Shopify calls": len(usage.calls) - len(brevo),
        "Brevo calls": len(brevo),
        "Brevo writes": len(writes(brevo)),
        "Brevo calls per record": len(brevo) / records,
        "429s": throttled,
        "% throttled": 100 * throttled / max(1, len(brevo)),
    }


def writes(calls: Sequence[Call]) -> list[Call]:
    return [call for call in calls if call.service == "brevo" and call.method != "GET"]


def requests_per_second(calls: Sequence[Call], endpoints: str) -> float:
    """Those that Brevo admitted to one limit's endpoints, from the first write to the last."""
    first, *_, last = (call.at for call in writes(calls))
    admitted = [c for c in calls if c.path.startswith(endpoints) and c.status != 429 and first < c.at <= last]
    return len(admitted) / (last - first).total_seconds()


def repeats(calls: Sequence[Call]) -> int:
    """Writes of a record beyond its first, where no record changed."""
    sent = Counter(
        row.get("email") or row.get("id") or call.path
        for call in writes(calls)
        if call.applied
        for row in call.body.get("jsonBody") or call.body.get("orders") or [call.body]
    )
    return sent.total() - len(sent)


def unconfirmed(rig: Rig, calls: Sequence[Call]) -> int:
    """Customers whose contact was neither written singly nor shown in any reply."""
    confirmed = {call.body.get("email") for call in writes(calls) if call.status in (201, 204)}
    for call in calls:
        if call.matches("brevo", "GET", "/contacts", None) and call.status == 200:
            confirmed.update(contact.get("email") for contact in call.reply.get("contacts", [call.reply]))
    return len(rig.shop.customers_by_email.keys() - confirmed)


def wrong_contacts(rig: Rig) -> int:
    def is_right(customer: Customer) -> bool:
        contact = rig.account.contact(customer.email or "")
        return (
            contact is not None
            and contact.attributes == {"FIRSTNAME": customer.first_name, "LASTNAME": customer.last_name}
            and LIST_ID in contact.list_ids
            and not contact.email_blacklisted
        )

    return sum(not is_right(customer) for customer in rig.shop.customers.values())


def wrong_orders(rig: Rig, *, are_live: bool) -> int:
    """Only a live order may have fired an automation, and it must have."""
    fired = {id_ for event, id_ in rig.account.automations if event == "order"}

    def is_right(order: Order) -> bool:
        held = rig.account.orders.get(str(order.number))
        return (
            held is not None
            and (held["amount"], len(held["products"])) == (float(order.total), len(order.lines))
            and held["identifiers"]["email_id"] == order.email
            and (held["id"] in fired) == are_live
        )

    return sum(not is_right(order) for order in rig.shop.orders.values())
