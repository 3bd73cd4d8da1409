"""The live test's trials on an order. Brevo cannot delete orders, so every test reuses one, worth nothing."""

from datetime import datetime, timedelta

from tajo_pipelines.brevo import account, contacts, orders
from tajo_pipelines.brevo.models import StoredOrder
from tajo_pipelines.clock import stamp
from tajo_pipelines.errors import Retry
from tajo_pipelines.operations.doctor_findings import Level
from tajo_pipelines.operations.live_test_bench import PATIENCE, Bench

ORDER_ID = "tajo-live-test"
_STATUS = "cancelled"
_MAX_PAGES = 3
_MINUTE = timedelta(minutes=1)


def try_orders(bench: Bench) -> None:
    with bench.trial("orders", "an order"):
        if account.currency(bench.brevo) is None:
            bench.notes.add(Level.SKIPPED, "orders", "Ecommerce is not usable yet, so no order was sent.")
            return
        # Well before now, so that a filter on our time and one on Brevo's give different answers.
        sent_at = bench.clock.now().replace(microsecond=0)
        updated_at, since = sent_at - 20 * _MINUTE, sent_at - 30 * _MINUTE
        _send_first(bench, updated_at, since)
        _find_buyer(bench)
        by = "the time that Brevo stored it" if _find(bench, sent_at - 10 * _MINUTE) else "its own updatedAt"
        bench.safe("orders_clock", f"GET /orders filters an order by {by}.", "it reads back from before both")
        _send_older(bench, updated_at - 5 * _MINUTE, since)


def _send_first(bench: Bench, updated_at: datetime, since: datetime) -> None:
    bench.unfinished.add("order")
    _send(bench, updated_at)
    bench.notes.add(
        Level.WARNING,
        "order_kept",
        f"Brevo cannot delete orders, so {ORDER_ID} stays: cancelled, worth 0, and sent as history.",
    )
    if not bench.wait_for(lambda: _shows(bench, updated_at, since)):
        seen = "with another status, amount or updatedAt" if _find(bench, since) else "nowhere"
        raise Retry(
            "too_slow",
            f"After {PATIENCE}, GET /orders showed it {seen}, so a sweep could not confirm such an order.",
            "Try again later; if it lasts, report it.",
        )
    bench.unfinished.remove("order")
    bench.safe("order_read_back", "An order read back with the status, amount and updatedAt that were sent.")


def _find_buyer(bench: Bench) -> None:
    buyer = contacts.get(bench.brevo, bench.address, "email_id")
    made = "no" if buyer is None else "a blocked" if buyer.email_blacklisted else "a mailable"
    observed = f"An order for an unknown address created {made} contact."
    bench.safe("order_contact", observed, "it creates each buyer first, blocked")


def _send_older(bench: Bench, updated_at: datetime, since: datetime) -> None:
    _send(bench, updated_at)
    is_replaced = bench.wait_for(lambda: _shows(bench, updated_at, since))
    did = "replaced the newer one" if is_replaced else f"had not replaced the newer one after {PATIENCE}"
    because = "it never sends an older version after a newer one"
    bench.safe("older_order", f"An order with an older updatedAt {did}.", because)


def _send(bench: Bench, updated_at: datetime) -> None:
    order = {
        "id": ORDER_ID,
        "createdAt": stamp(updated_at),
        "updatedAt": stamp(updated_at),
        "status": _STATUS,
        "amount": 0,
        "identifiers": {"email_id": bench.address},
        "products": [{"productId": ORDER_ID, "quantity": 1, "price": 0}],
    }
    orders.send_history(bench.brevo, [order])


def _shows(bench: Bench, updated_at: datetime, since: datetime) -> bool:
    stored = _find(bench, since)
    return stored is not None and (stored.status, stored.amount, stored.updated_at) == (
        _STATUS,
        0,
        updated_at,
    )


def _find(bench: Bench, since: datetime) -> StoredOrder | None:
    for number in range(_MAX_PAGES):
        page = orders.page(bench.brevo, since, number * orders.PAGE_SIZE)
        found = next((order for order in page if order.id == ORDER_ID), None)
        if found or len(page) < orders.PAGE_SIZE:
            return found
    raise Retry("too_busy", "Too many orders are arriving to find it among them.", "Try at a quieter time.")
