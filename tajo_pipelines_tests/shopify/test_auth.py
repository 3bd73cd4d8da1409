import httpx
import pytest

from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.errors import Retry, Stop
from tajo_pipelines.sandbox.faults import NeverConnected, Status

from .reading import read_all, use_client_credentials

TOKEN_PATH = "/admin/oauth/access_token"


@pytest.fixture
def app(world):
    """A reader that has a Dev Dashboard app's id and secret, and five customers to read."""
    use_client_credentials(world)
    world.shop.seed(customers=5, plain=True)
    with Connection(world.sync()) as connection:
        yield connection.reader


def grants(world):
    return len(world.sandbox.calls(path=TOKEN_PATH))


def test_a_static_token_is_sent_as_it_is(world, reader):
    reader.page(None)
    [call] = world.sandbox.log
    assert call.headers["x-shopify-access-token"] == world.shop.access_token


def test_a_refused_static_token_stops_at_once(world, reader):
    world.shop.access_token = "rotated"
    with pytest.raises(Stop, match="refused the access token"):
        reader.page(None)
    assert len(world.sandbox.log) == 1


def test_one_grant_serves_many_calls(world, app):
    assert len(read_all(app, page_size=1)) == 5
    assert grants(world) == 1


def test_a_token_is_renewed_before_it_expires(world, app):
    for _ in range(5):
        app.page(None)
        world.clock.advance(hours=11)
    assert grants(world) == 3
    assert {call.status for call in world.sandbox.log} == {200}


def test_a_token_that_dies_between_two_pages_is_renewed_and_the_page_repeated(world, app):
    first = app.page(None, at_most=3)
    world.shop.revoke_tokens()
    second = app.page(None, first.end_cursor)
    assert {node["id"] for node in first.nodes + second.nodes} == set(world.shop.customers)
    assert grants(world) == 2


def test_a_token_that_another_run_revokes_as_it_is_issued_is_no_reason_to_stop(world, app):
    world.sandbox.on_call = lambda call: grants(world) <= 2 and world.shop.revoke_tokens()
    assert len(app.page(None).nodes) == 5


def test_renewal_gives_up_when_no_token_works(world, app):
    world.sandbox.fail("shopify", Status(401), path="/admin/api", times=None)
    with pytest.raises(Stop, match="refused the access token"):
        app.page(None)
    assert grants(world) == 4


@pytest.mark.parametrize(
    ("setting", "value", "code"),
    [
        ("client_secret", "rotated", "shopify_bad_credentials"),
        ("same_organization", False, "shopify_other_organization"),
        ("app_installed", False, "shopify_app_not_installed"),
    ],
)
def test_a_refused_grant_names_its_cause_and_no_secret(world, app, setting, value, code):
    setattr(world.shop, setting, value)
    with pytest.raises(Stop) as refusal:
        app.page(None)
    assert (refusal.value.code, grants(world)) == (code, 1)
    assert world.variables["CLIENT_SECRET"] not in str(refusal.value)


def test_a_refusal_in_html_is_understood(world, app):
    world.sandbox.fail("shopify", Status(400, "<title>400 - Oauth error shop_not_permitted</title>"))
    with pytest.raises(Stop, match="different Shopify organizations"):
        app.page(None)


@pytest.mark.parametrize("fault", [NeverConnected(), Status(503), Status(200, "<html>"), Status(200, {})])
def test_a_blip_at_the_token_endpoint_is_ridden_out_and_an_outage_is_retryable(world, app, fault):
    world.sandbox.fail("shopify", fault, path=TOKEN_PATH, times=4)
    with pytest.raises(Retry):
        app.page(None)
    assert len(app.page(None).nodes) == 5


def test_without_base_urls_calls_go_to_the_real_addresses(world):
    use_client_credentials(world)
    urls, sandbox = [], world.transport
    world.transport = httpx.MockTransport(
        lambda request: urls.append(str(request.url)) or sandbox.handle_request(request)
    )
    with Connection(world.sync()) as connection:
        assert world.sync().digest(connection)
    assert urls == [
        "https://acme.myshopify.com/admin/oauth/access_token",
        "https://acme.myshopify.com/admin/api/2026-10/graphql.json",
        "https://api.brevo.com/v3/account",
    ]


def test_a_redirect_is_reported_and_the_token_does_not_follow_it(world, reader):
    world.sandbox.fail("shopify", Status(301, headers={"Location": "https://main.myshopify.com/admin"}))
    with pytest.raises(Stop, match=r"main\.myshopify\.com"):
        reader.page(None)
    assert len(world.sandbox.log) == 1
