"""A Brevo key that has only some permissions, and other things that doctor must try."""

import pytest

from tajo_pipelines.errors import Stop
from tajo_pipelines.operations.doctor.examination import examine
from tajo_pipelines.sandbox.faults import GraphQLError, Status

from ..engine.support import missing, start_with_backlog
from ..world import CONTACTS, ORDERS


def findings(world, level):
    diagnosis = examine(world.project.host, list(world.project.syncs.values()))
    return [f for f in diagnosis.findings if f.level == level and f.code != "no_alerts"]


@pytest.mark.parametrize(
    ("resource", "access", "level"),
    [
        ("account", "read", "error"),
        ("contacts", "read", "error"),
        ("contacts", "write", "error"),
        ("ecommerce", "read", "error"),
        ("ecommerce", "write", "error"),
        ("contacts", "delete", "warning"),
        ("processes", "read", "warning"),
    ],
)
def test_doctor_names_the_missing_permission_and_changes_nothing(world, resource, access, level):
    world.account.add_contact("ada@example.com")
    before = repr(world.account.contacts)
    world.account.denied = {(resource, access)}

    found = findings(world, level)

    assert found
    assert all(f"may not {access} {resource.title()}" in finding.message for finding in found)
    assert level == "error" or findings(world, "error") == []
    assert (repr(world.account.contacts), world.account.order_entries) == (before, [])


@pytest.mark.parametrize(("name", "resource"), [(CONTACTS, "contacts"), (ORDERS, "ecommerce")])
def test_a_run_with_a_read_only_key_names_the_permission_and_loses_nothing(world, name, resource):
    start_with_backlog(world, name, 2)
    world.account.denied = {(resource, "write")}

    with pytest.raises(Stop, match=f"may not write {resource.title()}"):
        world.tick(name)
    world.account.denied = set()
    world.tick(name)

    assert missing(world, name) == []


def test_a_key_that_may_not_read_processes_still_imports(world):
    start_with_backlog(world, CONTACTS, 20, bulk={"min_contacts": 10})
    world.account.denied, world.account.import_rows_per_second = {("processes", "read")}, 1
    began_at = world.clock.now()

    assert world.tick(after_minutes=0).imported == 20

    assert (missing(world), len(world.sandbox.writes())) == ([], 1)
    assert (world.clock.now() - began_at).total_seconds() < 60


def test_a_reply_that_fails_validation_names_the_field_and_no_value(world):
    start_with_backlog(world, CONTACTS, 1, retry_waits_seconds=[])
    reply = {"id": 1, "createdAt": "2026-01-01T00:00:00Z", "emailBlacklisted": "a secret"}
    world.sandbox.fail("brevo", Status(200, reply), method="GET", path="/contacts/customer", times=None)

    with pytest.raises(Stop, match="`emailBlacklisted`") as raised:
        world.tick()

    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("operation", ["CustomersCount", "CustomersByIds", "OrdersCount", "OrdersByIds"])
def test_doctor_tries_every_query_that_a_run_needs(world, operation):
    world.shop.add_order(world.shop.add_customer())
    world.sandbox.fail("shopify", GraphQLError("undefinedField"), operation=operation, times=None)

    assert [finding.code for finding in findings(world, "error")] == ["shopify_refused"]


@pytest.mark.parametrize("is_ignored", [False, True], ids=["refused", "ignored"])
def test_doctor_tries_reading_contacts_by_id(world, is_ignored):
    contact = {"createdAt": "2026-01-01T00:00:00Z", "listIds": [], "attributes": {}}
    contact |= {"emailBlacklisted": False, "smsBlacklisted": False}
    everyone = Status(200, {"count": 2, "contacts": [contact | {"id": id_} for id_ in (1, 2)]})
    fault = everyone if is_ignored else Status(400, {"code": "invalid_parameter"})
    world.sandbox.fail("brevo", fault, when=lambda call: "ids" in call.params, times=None)

    assert [finding.code for finding in findings(world, "error")] == ["brevo_ids_unusable"]
