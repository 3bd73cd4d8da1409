"""Trying, on a real account, what Brevo's documentation leaves open."""

from collections.abc import Sequence

from tajo_pipelines.contacts.mapping import is_valid_address
from tajo_pipelines.contacts.rule import ContactsRule
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.errors import BadInput
from tajo_pipelines.operations.doctor_findings import Level, Notes
from tajo_pipelines.operations.live_test_bench import Bench
from tajo_pipelines.operations.live_test_contacts import try_contacts
from tajo_pipelines.operations.live_test_orders import try_orders
from tajo_pipelines.orders.rule import OrdersRule


def checked_address(typed: str, syncs: Sequence[Sync]) -> str:
    if not is_valid_address(address := typed.strip().lower()):
        raise BadInput("bad_usage", "--live-test needs an email address.", "Give one that you own.")
    if len({sync.rule.brevo_account for sync in syncs}) != 1:
        raise BadInput(
            "bad_usage", "A live test runs on one Brevo account.", "Name the syncs of the one to try."
        )
    return address


def carry_out(connection: Connection, syncs: Sequence[Sync], address: str, notes: Notes) -> None:
    bench = Bench(connection, address, notes)
    # Nothing is cleaned up unless this passes: the contact would be someone's own.
    with notes.catching():
        bench.require_unused()
    if notes.has_errors:
        return
    rules = [sync.rule for sync in syncs]
    try:
        if any(isinstance(rule, OrdersRule) for rule in rules):
            try_orders(bench)
        else:
            notes.add(Level.SKIPPED, "orders", "No orders sync was chosen, so no order was sent.")
        try_contacts(bench, next((rule for rule in rules if isinstance(rule, ContactsRule)), None))
        _report_limits(bench)
    except KeyboardInterrupt:
        notes.add(Level.ERROR, "interrupted", "The live test was interrupted.", "Run it again.")
    finally:
        bench.clean_up()


def _report_limits(bench: Bench) -> None:
    if stated := ", ".join(f"{limit} for {endpoint}" for endpoint, limit in bench.stated_limits.items()):
        bench.safe(
            "limit_headers",
            f"Brevo stated these limits: {stated}.",
            "it counts them all against one hourly allowance, and waits whenever it is throttled",
        )
