"""The live test's trials on an order. Brevo cannot delete orders, so all tests share one, worth nothing."""

from datetime import datetime, timedelta

from tajo_pipelines.brevo import account, contacts, orders
from tajo_pipelines.brevo.models import StoredOrder
from tajo_pipelines.clock import stamp
from tajo_pipelines.engine.report.findings import Level
from tajo_pipelines.engine.report.live_test import PATIENCE, LiveTestContext
from tajo_pipelines.errors import Retry

ORDER_ID = "tajo-live-test"
_STATUS = "cancelled"
_MAX_PAGES = 3
_MINUTE = timedelta(minutes=1)


def try_orders(context: LiveTestContext) -> None:
    with context.trial("orders", "an order"):
        if account.currency(context.brevo) is None:
            context.notes.add(Level.SKIPPED, "orders", "Ecommerce is not usable yet, so no order was sent.")
            return
        context.remove_contacts()
        # Well before now, so that a filter on our time and one on Brevo's give different answers.
        sent_at = context.clock.now().replace(microsecond=0)
        updated_at, since = sent_at - 20 * _MINUTE, sent_at - 30 * _MINUTE
        _send_first(context, updated_at, since)
        _find_buyer(context)
        is_by_arrival = _shows(context, updated_at, sent_at - 10 * _MINUTE)
        by = "the time that Brevo stored it" if is_by_arrival else "its own updatedAt"
        context.safe(
            "orders_clock", f"GET /orders filters an order by {by}.", "it reads back from before both"
        )
        _send_older(context, updated_at, since)


def _send_first(context: LiveTestContext, updated_at: datetime, since: datetime) -> None:
    context.unfinished.add("order")
    _send(context, updated_at)
    context.notes.add(
        Level.WARNING,
        "order_kept",
        f"Brevo cannot delete orders, so {ORDER_ID} stays: cancelled, worth 0, and sent as history.",
    )
    if not context.wait_for(lambda: _shows(context, updated_at, since)):
        seen = "only with another status, amount or updatedAt" if _entries(context, since) else "nowhere"
        raise Retry(
            "too_slow",
            f"After {PATIENCE}, GET /orders showed it {seen}, so a sweep could not confirm such an order.",
            "Try again later; if it lasts, report it.",
        )
    context.unfinished.remove("order")
    context.safe(
        "order_read_back", "An order read back with the status, amount and updatedAt that were sent."
    )


def _find_buyer(context: LiveTestContext) -> None:
    buyer = contacts.get(context.brevo, context.address, "email_id")
    made = "no" if buyer is None else "a blocked" if buyer.email_blacklisted else "a mailable"
    observed = f"An order for an unknown address created {made} contact."
    context.safe("order_contact", observed, "it creates each buyer first, blocked")


def _send_older(context: LiveTestContext, newer_at: datetime, since: datetime) -> None:
    updated_at = newer_at - 5 * _MINUTE
    _send(context, updated_at)
    if not context.wait_for(lambda: _shows(context, updated_at, since)):
        did = f"was not listed after {PATIENCE}"
    elif _shows(context, newer_at, since):
        did = "is listed beside the newer one"
    else:
        did = "replaced the newer one"
    because = "it never sends an older version after a newer one"
    context.safe("older_order", f"An order with an older updatedAt {did}.", because)


def _send(context: LiveTestContext, updated_at: datetime) -> None:
    order = {
        "id": ORDER_ID,
        "createdAt": stamp(updated_at),
        "updatedAt": stamp(updated_at),
        "status": _STATUS,
        "amount": 0,
        "identifiers": {"email_id": context.address},
        "products": [{"productId": ORDER_ID, "quantity": 1, "price": 0}],
    }
    orders.send_history(context.brevo, [order])


def _shows(context: LiveTestContext, updated_at: datetime, since: datetime) -> bool:
    """Whether Brevo lists this entry. Earlier tests may have left others with the same id."""
    return (_STATUS, 0, updated_at) in [(e.status, e.amount, e.updated_at) for e in _entries(context, since)]


def _entries(context: LiveTestContext, since: datetime) -> list[StoredOrder]:
    found = []
    for number in range(_MAX_PAGES):
        page = orders.page(context.brevo, since, number * orders.PAGE_SIZE)
        found += [entry for entry in page if entry.id == ORDER_ID]
        if len(page) < orders.PAGE_SIZE:
            return found
    raise Retry("too_busy", "Too many orders are arriving to find it among them.", "Try at a quieter time.")
