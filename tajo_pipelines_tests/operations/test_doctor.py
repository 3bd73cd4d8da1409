from collections import Counter

import pytest

from tajo_pipelines.operations.doctor.examination import examine
from tajo_pipelines.sandbox import faults

from ..engine.support import accepted_writes
from ..world import CONTACTS, ORDERS

READS = {"read_customers", "read_orders", "read_products", "read_all_orders"}
WEBHOOK = "json://127.0.0.1/hidden"


@pytest.fixture
def world(world):
    world.shop.add_order(world.shop.add_customer(email="ann@example.com", first_name="Ann"))
    world.rules["alerts"] = {"url_env": "TAJO_ALERT_URL"}
    world.variables["TAJO_ALERT_URL"] = WEBHOOK
    world.reload()
    return world


def doctor(world, **options):
    return examine(world.project.host, list(world.project.syncs.values()), **options)


def troubles(diagnosis):
    return {f.code: f.level for f in diagnosis.findings if f.level in ("error", "warning")}


def said(diagnosis, code):
    (finding,) = (finding for finding in diagnosis.findings if finding.code == code)
    return f"{finding.message} {finding.fix}"


def use_app(world):
    shop = {"domain": world.shop.domain, "client_id_env": "ID", "client_secret_env": "SECRET"}
    world.rules["shops"]["acme"] = shop
    world.variables |= {"ID": world.shop.client_id, "SECRET": world.shop.client_secret}
    world.reload()


def test_a_sound_project_has_no_trouble_and_nothing_is_written(world):
    diagnosis = doctor(world)

    assert {finding.level for finding in diagnosis.findings} == {"ok"}
    assert diagnosis.exit_code == 0
    assert accepted_writes(world) == []


FAULTS = [
    ("shop", {"access_token": "rotated"}, "shopify_bad_credentials", "error", "wrong, expired or revoked"),
    ("shop", {"scopes": READS - {"read_products"}}, "shopify_missing_scope", "error", "lacks read_products"),
    ("shop", {"scopes": READS - {"read_all_orders"}}, "history_hidden", "warning", "Request read_all_orders"),
    ("shop", {"scopes": READS | {"write_products"}}, "write_scopes", "warning", "has write_products"),
    ("shop", {"customer_data": False}, "shopify_protected_data", "error", "Access requests"),
    ("shop", {"protected_data": False}, "shopify_protected_data", "error", "Access requests"),
    (
        "shop",
        {"api_version": "2027-01"},
        "api_version_retired",
        "warning",
        "2027-01 answered instead. Upgrade",
    ),
    ("shop", {"domain": "other.myshopify.com"}, "other_domain", "warning", "is other.myshopify.com"),
    ("account", {"api_key": "rotated"}, "brevo_bad_key", "error", "API keys"),
    ("account", {"key_enabled": False}, "brevo_bad_key", "error", "not enabled"),
    ("account", {"ip_blocked": True}, "brevo_ip_refused", "error", "authorised_ips"),
    ("account", {"lists": {8: "Other"}}, "list_missing", "error", "no list 7"),
    ("account", {"ecommerce": False}, "ecommerce_inactive", "error", "tajo doctor --fix"),
    ("account", {"currency": "USD"}, "currency_mismatch", "error", "Set the currency to EUR"),
    (
        "account",
        {"attributes": {"FIRSTNAME": "text", "SMS": "text"}},
        "attribute_missing",
        "error",
        "no attribute LASTNAME",
    ),
    (
        "account",
        {"attributes": {"FIRSTNAME": "text", "LASTNAME": "date", "SMS": "text"}},
        "attribute_mistyped",
        "error",
        "LASTNAME is date",
    ),
]


@pytest.mark.parametrize(("side", "settings", "code", "level", "words"), FAULTS, ids=[f[2] for f in FAULTS])
def test_each_fault_is_named_once_with_its_fix(world, side, settings, code, level, words):
    for name, value in settings.items():
        setattr(getattr(world, side), name, value)

    diagnosis = doctor(world)

    assert troubles(diagnosis) == {code: level}
    assert words in said(diagnosis, code)
    assert all(finding.fix for finding in diagnosis.findings if finding.code == code)
    assert diagnosis.exit_code == (level == "error")
    assert accepted_writes(world) == []


@pytest.mark.parametrize(
    ("setting", "value", "code"),
    [
        ("same_organization", False, "shopify_other_organization"),
        ("app_installed", False, "shopify_app_not_installed"),
        ("client_secret", "rotated", "shopify_bad_credentials"),
    ],
)
def test_each_reason_that_an_app_gets_no_token_is_told_apart(world, setting, value, code):
    use_app(world)
    setattr(world.shop, setting, value)

    assert troubles(doctor(world)) == {code: "error"}
    assert len(world.sandbox.calls("shopify")) == 1


def test_many_faults_are_reported_in_one_go(world):
    world.shop.scopes, world.shop.protected_data = {"write_customers"}, False
    world.shop.api_version = "2027-01"
    world.account.lists, world.account.currency = {}, "USD"
    world.account.attributes = {"FIRSTNAME": "float", "SMS": "text"}

    diagnosis = doctor(world)

    assert troubles(diagnosis).keys() == {
        *("shopify_missing_scope", "history_hidden", "write_scopes", "shopify_protected_data"),
        *("api_version_retired", "list_missing", "attribute_missing", "attribute_mistyped"),
        "currency_mismatch",
    }
    assert "lacks read_orders, read_products." in said(diagnosis, "shopify_missing_scope")


def test_shopify_being_down_hides_nothing_of_brevo(world):
    world.sandbox.fail("shopify", faults.Status(503), times=None)
    world.account.lists, world.account.ecommerce = {}, False

    assert troubles(doctor(world)).keys() == {"shopify_unavailable", "list_missing", "ecommerce_inactive"}


def test_a_currency_that_could_not_be_compared_is_not_called_right(world):
    world.sandbox.fail("shopify", faults.Status(503), times=None)

    assert [f.level for f in doctor(world).findings if f.subject == f"sync {ORDERS}"] == ["skipped"]


def test_brevo_being_down_hides_nothing_of_shopify(world):
    world.sandbox.fail("brevo", faults.NeverConnected(), times=None)
    world.shop.protected_data = False

    assert troubles(doctor(world)).keys() == {"brevo_unreachable", "shopify_protected_data"}


def test_a_broken_state_database_hides_nothing_of_either(world):
    (world.folder / ".tajo" / "state.db").write_text("not a database, but long enough to be taken for one")
    world.shop.protected_data, world.account.lists = False, {}

    diagnosis = doctor(world)

    assert (diagnosis.findings[0].subject, diagnosis.findings[0].level) == ("state", "error")
    assert troubles(diagnosis).keys() > {"shopify_protected_data", "list_missing"}


def test_a_key_that_died_since_it_was_last_used_is_found(world):
    world.publish()
    world.account.key_enabled = False

    assert [f.subject for f in doctor(world).findings if f.level == "error"] == ["Brevo account main"]


def test_an_empty_shop_is_not_said_to_have_open_protected_data(world):
    world.variables["SHOPIFY_ACCESS_TOKEN"] = world.sandbox.add_shop(access_token="empty").access_token

    assert [f.level for f in doctor(world).findings if f.subject == "shop acme"] == [
        "ok",
        "skipped",
        "skipped",
    ]


def test_each_shop_and_account_is_asked_once_however_many_syncs_use_it(world):
    use_app(world)
    syncs = world.rules["syncs"]
    syncs |= {f"{name}_{n}": dict(syncs[name]) for name in (CONTACTS, ORDERS) for n in range(3)}
    world.reload()
    world.account.lists = {}

    diagnosis = doctor(world)

    asked = Counter((call.method, call.path, str(call.params), call.operation) for call in world.sandbox.log)
    assert (len(asked), set(asked.values())) == (18, {1})
    assert [finding.code for finding in diagnosis.findings].count("list_missing") == 4


def test_two_shops_whose_keys_open_one_account_are_refused(world):
    world.variables["OTHER"] = world.sandbox.add_shop("other.myshopify.com", "other").access_token
    world.rules["shops"]["other"] = {"domain": "other.myshopify.com", "access_token_env": "OTHER"}
    world.rules["brevo_accounts"]["again"] = {"api_key_env": "BREVO_API_KEY"}
    world.configure(ORDERS, shop="other", brevo_account="again")

    assert troubles(doctor(world)) == {"shared_account": "error"}


def test_every_missing_variable_is_named_with_its_place_and_exits_2(world):
    use_app(world)
    for name in ("ID", "SECRET", "BREVO_API_KEY", "TAJO_ALERT_URL"):
        del world.variables[name]

    diagnosis = doctor(world)

    assert diagnosis.exit_code == 2
    assert [f.message.split(": ")[1] for f in diagnosis.findings if f.level == "error"] == [
        "alerts.url_env",
        "shops.acme.client_id_env",
        "shops.acme.client_secret_env",
        "brevo_accounts.main.api_key_env",
    ]


@pytest.mark.parametrize(
    ("key", "url"),
    [
        ("url_env", "hidden"),
        ("url_env", "https://127.0.0.1/hidden"),
        ("url_env", f"{WEBHOOK}, nosuch://hidden"),
        ("heartbeat_url_env", "127.0.0.1/hidden"),
    ],
)
def test_an_alert_url_that_does_not_parse_is_named_but_not_shown(world, key, url, caplog):
    world.rules["alerts"][key], world.variables["URL"] = "URL", url
    world.reload()

    diagnosis = doctor(world)

    assert (troubles(diagnosis), diagnosis.exit_code) == ({"bad_variable": "error"}, 2)
    assert "hidden" not in diagnosis.model_dump_json() + caplog.text


def test_having_no_alert_url_only_warns(world):
    del world.rules["alerts"]
    world.reload()

    assert troubles(doctor(world)) == {"no_alerts": "warning"}


def test_fix_creates_attributes_and_activates_ecommerce_so_that_publishing_works(world):
    world.account.ecommerce = False
    world.configure(attributes={"SPENT": "total_spent", "SINCE": "created_at", "FIRSTNAME": "first_name"})
    world.rules["syncs"]["again"] = dict(world.rules["syncs"][CONTACTS])
    world.reload()

    diagnosis = doctor(world, fix=True)

    assert (troubles(diagnosis), diagnosis.exit_code) == ({}, 0)
    assert (world.account.attributes["SPENT"], world.account.attributes["SINCE"]) == ("float", "date")
    assert len(accepted_writes(world)) == 3
    world.publish()
    assert troubles(doctor(world, fix=True)) == {}
    assert accepted_writes(world) == []


def test_fix_leaves_types_lists_and_the_currency_to_a_person(world):
    world.account.attributes["LASTNAME"] = "date"
    world.account.lists, world.account.currency = {}, "USD"

    assert len(troubles(doctor(world, fix=True))) == 3
    assert accepted_writes(world) == []


def test_an_attribute_that_brevo_will_not_create_stays_a_fault_and_holds_up_no_other(world):
    world.configure(attributes={"A": "city", "B": "zip"})
    world.sandbox.fail("brevo", faults.Status(400, {"message": "Quota reached"}), method="POST")

    diagnosis = doctor(world, fix=True)

    assert "no attribute A" in said(diagnosis, "attribute_missing")
    assert "B" in world.account.attributes
    assert diagnosis.exit_code == 1
