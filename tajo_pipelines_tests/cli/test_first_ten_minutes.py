"""A new user's first commands, on Brevo's general plan and an account that was never set up."""

import pytest

from tajo_pipelines.brevo import permissions
from tajo_pipelines.brevo.limits import ALLOWANCE
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.errors import Stop
from tajo_pipelines.operations.doctor.examination import examine
from tajo_pipelines.operations.preview import preview
from tajo_pipelines.operations.publish import publish
from tajo_pipelines.state.service import paces

from ..engine.support import accepted_writes
from ..operations.test_doctor import doctor, said, troubles
from ..orders.shopping import place
from ..world import CHECKOUTS, ORDERS, PRODUCTS

PROBES = {
    name: probe for name, probe in vars(permissions).items() if isinstance(probe, permissions.Permission)
}
no_currency = pytest.mark.parametrize("code", [None, ""], ids=["missing", "empty"])


@pytest.mark.long
def test_the_unedited_starter_passes_doctor_three_times_then_preview_and_publish(live):
    live.config.unlink()
    live.account.plan = "general"
    live.shop.seed(5, 5, products=2, checkouts=2)
    urls = ("--shopify-url", live.urls.shopify, "--brevo-url", live.urls.brevo)
    assert live.tajo("init", "--shop", "acme.myshopify.com", *urls).code == 0

    for command in (*[["doctor"]] * 3, ["preview", "--all"], ["publish", "--all"]):
        ending = live.tajo(*command)
        assert ending.code == 0, ending.text


@pytest.mark.parametrize("window", ["second", "hour"])
@pytest.mark.parametrize("shares", [False, True])
def test_no_route_with_a_limit_of_its_own_teaches_the_hourly_allowance(world, window, shares):
    account = world.account
    account.plan, account.header_window = "advanced", window
    account.batch_shares_order_limit = account.reads_share_route_limit = shares
    refused_writes = {
        path: permissions.Permission(lambda client, path=path: client.call("POST", path, {}))
        for path in ("/orders/status", "/products", "/events", "/contacts")
    }
    with Connection(world.sync()) as connection:
        assert connection.account_id
        connection.brevo.call("GET", "/account")
        for name, probe in (PROBES | refused_writes).items():
            probe.test(connection.brevo)
            assert connection.brevo.pacer.limit(ALLOWANCE) == 200, name


@pytest.mark.parametrize("stored", [10, 36_000])
def test_a_wrong_stored_allowance_heals_by_itself(world, stored):
    world.account.plan = "general"
    with Connection(world.sync()) as connection:
        account_id = connection.account_id
        for _ in range(20):
            connection.brevo.call("GET", "/account")
    with world.db.write() as tx:
        paces.change(tx, account_id, ALLOWANCE.name, stated_limit=stored)

    assert doctor(world).exit_code == 0

    with world.db.write() as tx:
        assert paces.lock(tx, account_id, ALLOWANCE.name).stated_limit == 100


@no_currency
def test_no_currency_is_a_finding_and_fix_sets_the_shops_once(world, code):
    world.add_sync(PRODUCTS)
    world.account.currency, world.shop.currency = code, "CHF"
    assert {f.subject for f in doctor(world).findings if f.code == "currency_missing"} == {
        f"sync {name}" for name in (ORDERS, PRODUCTS)
    }
    assert accepted_writes(world) == []

    fixed = doctor(world, fix=True)

    assert (fixed.exit_code, world.account.currency, len(accepted_writes(world))) == (0, "CHF", 1)
    assert "CHF" in said(fixed, "currency_set")
    world.publish()


@no_currency
@pytest.mark.parametrize("name", [ORDERS, PRODUCTS])
def test_preview_publish_and_a_run_say_that_there_is_no_currency(world, code, name):
    world.add_sync(PRODUCTS)
    world.publish(name)
    world.tick(name)
    world.clock.advance(minutes=1)
    world.shop.add_product()
    place(world)
    world.account.currency = code

    assert "tajo doctor --fix" in preview(world.sync(name)).problems[0]
    for attempt in (lambda: publish(world.sync(name)), lambda: world.tick(name)):
        with pytest.raises(Stop, match="tajo doctor --fix") as stop:
            attempt()
        assert stop.value.code == "currency_missing"
    assert accepted_writes(world) == []


def test_fix_waits_until_ecommerce_is_usable_and_then_sets_the_currency(world):
    world.account.ecommerce, world.account.currency = False, None

    assert troubles(doctor(world, fix=True)).keys() == {"no_alerts"}

    assert (world.account.ecommerce, world.account.currency) == (True, "EUR")
    assert len(world.sandbox.calls(path="/ecommerce/config/displayCurrency")) < 10


def test_fix_gives_up_on_a_slow_activation_once_for_all_syncs_and_may_be_repeated(world):
    world.add_sync(PRODUCTS)
    world.account.ecommerce, world.account.currency = False, None
    world.account.activation_seconds = 15 * 60

    slow = doctor(world, fix=True)
    assert (troubles(slow).keys(), slow.exit_code) == ({"no_alerts", "ecommerce_inactive"}, 1)
    assert troubles(doctor(world, fix=True)).keys() == {"no_alerts"}

    assert [call.status for call in world.sandbox.calls(path="/ecommerce/activate")] == [200, 400]
    assert world.account.currency == "EUR"


@pytest.mark.parametrize(("is_refused", "level"), [(False, "ok"), (True, "error")])
def test_the_live_test_tries_a_decimal_at_the_top_of_an_event(world, is_refused, level):
    world.add_sync(CHECKOUTS)
    world.account.event_decimal_is_refused = is_refused

    diagnosis = examine(world.project.host, [world.sync(CHECKOUTS)], live_address="me@example.com")

    levels = {finding.code: finding.level for finding in diagnosis.findings}
    assert (levels["event_decimal"], levels["event_read_back"]) == (level, "ok")
    assert [event.properties.get("total") for event in world.account.events] == [None if is_refused else 0.5]
