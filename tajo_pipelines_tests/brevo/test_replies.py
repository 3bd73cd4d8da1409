import logging

import httpx
import pytest

from tajo_pipelines.brevo import account, contacts, orders
from tajo_pipelines.brevo.replies import NotFound, NumberRefused, Taken, body_of, no_reply
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.errors import InDoubt, Rejected, Retry, Stop, TajoError
from tajo_pipelines.sandbox import Sandbox
from tajo_pipelines.sandbox.faults import AppliedThen, CutOff, LostReply, NeverConnected, Status

from ..sandbox.queries import brevo_order

ADA = {"email": "ada@example.com"}


def said(code, message, *clashes):
    metadata = {"metadata": {"duplicate_identifiers": clashes}} if clashes else {}
    return {"code": code, "message": message, **metadata}


def translated(status, body, path="/contacts"):
    request = httpx.Request("POST", f"https://api.brevo.com/v3{path}")
    with pytest.raises(TajoError) as error:
        body_of(httpx.Response(status, json=body, request=request), "BREVO_API_KEY")
    return error.value


@pytest.mark.parametrize("fault", [NeverConnected(), Status(425), Status(409)], ids=str)
def test_a_write_that_surely_had_no_effect_is_repeated(world, brevo, fault):
    world.sandbox.fail("brevo", fault, times=5)
    with pytest.raises(Retry) as failure:
        contacts.create(brevo, ADA)
    assert not isinstance(failure.value, InDoubt)
    assert contacts.create(brevo, ADA) == world.account.contact(ADA["email"]).id


@pytest.mark.parametrize(
    "fault", [LostReply(), CutOff(), AppliedThen(504), Status(500), Status(201, {})], ids=str
)
def test_a_write_that_may_have_landed_is_in_doubt_and_never_repeated(world, brevo, fault):
    world.sandbox.fail("brevo", fault)
    with pytest.raises(InDoubt):
        contacts.create(brevo, ADA)
    assert len(world.sandbox.log) == 1


@pytest.mark.parametrize(
    ("error", "kind"),
    [
        (httpx.ConnectTimeout, Retry),
        (httpx.PoolTimeout, Retry),
        (httpx.WriteTimeout, InDoubt),
        (httpx.ReadError, InDoubt),
        (httpx.RemoteProtocolError, InDoubt),
    ],
)
def test_only_a_failure_before_the_connection_is_known_to_be_harmless(error, kind):
    assert type(no_reply(error(""), is_write=True)) is kind
    assert type(no_reply(error(""), is_write=False)) is Retry


@pytest.mark.parametrize("fault", [LostReply(), CutOff(), Status(502, "<html>"), Status(200)], ids=str)
def test_a_spoilt_read_is_repeated_and_never_taken_for_an_empty_one(world, brevo, fault):
    orders.send_live(brevo, brevo_order())
    world.sandbox.fail("brevo", fault, times=2)
    assert len(orders.page(brevo, world.clock.ago(hours=1), 0)) == 1


@pytest.mark.parametrize(
    ("status", "body", "kind", "code"),
    [
        (400, said("duplicate_parameter", "Contact already exist"), Taken, "email_taken"),
        (400, said("invalid_parameter", "Unable to create contact", "email", "SMS"), Taken, "email_taken"),
        (400, said("duplicate_parameter", "SMS or EXT_ID are already associated"), Taken, "ext_id_taken"),
        (
            400,
            said("invalid_parameter", "email is already associated", "SMS"),
            NumberRefused,
            "number_shared",
        ),
        (400, said("invalid_parameter", "Invalid phone number"), NumberRefused, "number_refused"),
        (400, said("invalid_parameter", "Invalid email address"), Rejected, "invalid_parameter"),
        (400, {"message": "No code"}, Rejected, "refused"),
        (400, said("account_in_process", "Later"), Retry, "brevo_busy"),
        (400, said("account_under_validation", "Wait"), Stop, "brevo_forbidden"),
        (402, said("not_enough_credits", "Pay"), Stop, "brevo_forbidden"),
        (404, said("document_not_found", "Contact does not exist"), NotFound, "not_found"),
        (404, said("not_found", "Invalid route/ method passed"), Stop, "brevo_refused"),
        (404, None, Stop, "brevo_refused"),
        (302, None, Stop, "brevo_refused"),
    ],
)
def test_a_refusal_is_classed_by_what_to_do_next(status, body, kind, code):
    error = translated(status, body)
    assert (isinstance(error, kind), error.code) == (True, code)


def test_a_refused_order_is_not_taken_for_a_clash_of_contacts():
    error = translated(400, said("duplicate_parameter", "Order already given"), "/orders/status/batch")
    assert (type(error), error.code) == (Rejected, "duplicate_parameter")


@pytest.mark.parametrize(
    ("setting", "value", "advice"),
    [
        ("api_key", "rotated", "refused the API key in BREVO_API_KEY: Key not found"),
        ("key_enabled", False, "not enabled"),
        ("ip_blocked", True, "IP address; the key itself is not at fault"),
    ],
)
def test_a_401_stops_at_once_and_tells_the_key_from_the_address(world, brevo, setting, value, advice):
    setattr(world.account, setting, value)
    with pytest.raises(Stop, match=advice):
        contacts.create(brevo, ADA)
    assert len(world.sandbox.log) == 1


def test_a_base_url_with_a_wrong_path_is_named(world):
    world.rules["brevo_accounts"]["main"]["base_url"] = "https://brevo.test/v3/v3"
    world.reload()
    with Connection(world.sync()) as connection, pytest.raises(Stop, match="base_url"):
        contacts.get(connection.brevo, ADA["email"], "email_id")


@pytest.mark.parametrize(
    "private",
    ["ada@example.com", "ada%40example.com", "+33 6 12 34 56 78", "06.12.34.56.78", "xkeysib-0a1b-Zz"],
)
def test_what_brevo_echoes_is_left_out(private):
    error = translated(400, said("invalid_parameter", f"Cannot use {private} as phone_id: too long"))
    assert error.cause == "Brevo answered HTTP 400 invalid_parameter: too long. It mentions `phone_id`."


def test_no_log_line_holds_an_address_or_the_key(world, brevo, caplog):
    caplog.set_level(logging.DEBUG)
    contacts.create(brevo, ADA)
    contacts.get(brevo, ADA["email"], "email_id")
    contacts.delete(brevo, ADA["email"], "email_id")
    assert "POST" in caplog.text
    assert "example.com" not in caplog.text
    assert world.account.api_key not in caplog.text


@pytest.mark.parametrize("local", ["a+b", "a/b", "a?b=c&d", "a#b", "100%", "a%2fb", "o'hara", "zoë"])
def test_an_address_with_odd_characters_reaches_its_own_contact(world, brevo, local):
    bystander = world.account.add_contact("a@example.com")
    wanted = world.account.add_contact(f"{local}@example.com")
    assert contacts.get(brevo, wanted.email, "email_id").id == wanted.id
    assert contacts.delete(brevo, wanted.email, "email_id")
    assert list(world.account.contacts) == [bystander.id]


def test_text_that_is_no_address_finds_nobody_and_reaches_no_other_endpoint(world, brevo):
    for text in ("attributes", "lists", "..", "", "a@example.com_old"):
        assert contacts.get(brevo, text, "email_id") is None
        assert not contacts.delete(brevo, text, "email_id")
    assert [call.path for call in world.sandbox.log] == ["/contacts/a@example.com_old"] * 2


def test_null_statistics_are_read_as_none_at_all(world, brevo):
    contact_id = contacts.create(brevo, ADA)
    reply = brevo.call("GET", f"/contacts/{contact_id}")
    nulls = dict.fromkeys(("unsubscriptions", "complaints", "hardBounces"))
    world.sandbox.fail("brevo", Status(200, reply | {"statistics": nulls}))
    assert contacts.get(brevo, contact_id, "contact_id").statistics.complaints == []


def test_lists_are_read_past_the_first_page(world, brevo):
    world.account.lists = {number: f"List {number}" for number in range(1, 102)}
    assert account.lists(brevo) == world.account.lists


def test_orders_are_read_back_in_a_stable_order_and_with_loose_types(world, brevo):
    stored = {"id": 14, "status": "paid", "amount": "9.5", "updatedAt": "2026-06-15T14:00:00.000+02:00"}
    world.sandbox.fail("brevo", Status(200, {"orders": [stored], "count": 1}))
    [order] = orders.page(brevo, world.clock.now(), 0)
    assert (order.id, order.amount, order.updated_at) == ("14", 9.5, world.clock.now())
    assert world.sandbox.log[0].params["secondarySortByModifiedAt"] == "true"


def test_plain_http_to_loopback_bypasses_a_proxy_in_the_environment(world, monkeypatch):
    proxy = Sandbox()
    with world.sandbox.serve() as urls, proxy.serve() as proxy_urls:
        monkeypatch.setenv("http_proxy", proxy_urls.shopify)
        monkeypatch.setenv("no_proxy", "")
        world.transport = None
        world.rules["brevo_accounts"]["main"]["base_url"] = urls.brevo
        world.reload()
        with Connection(world.sync()) as connection:
            assert connection.account_id
    assert (len(world.sandbox.log), proxy.log) == (1, [])
