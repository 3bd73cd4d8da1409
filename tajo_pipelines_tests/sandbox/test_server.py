import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tajo_pipelines.sandbox import faults

from .queries import GRAPHQL_PATH, PREFLIGHT


@pytest.fixture
def http(shop, account):
    headers = {"api-key": account.api_key, "X-Shopify-Access-Token": shop.access_token}
    with httpx.Client(headers=headers, trust_env=False, timeout=60) as client:
        yield client


def test_http_and_in_process_replies_are_the_same(sandbox, account, http, brevo, ask):
    account.add_contact("a/b+c@example.com")
    path = "/contacts/a%2Fb%2Bc%40example.com?identifierType=email_id"
    with sandbox.serve() as urls:
        contact = http.get(urls.brevo + path)
        preflight = http.post(urls.shopify + GRAPHQL_PATH, json={"query": PREFLIGHT})
    assert (contact.status_code, contact.json()) == (200, brevo.get(path).json())
    assert preflight.json() == ask(PREFLIGHT)
    assert preflight.headers["date"] == "Mon, 15 Jun 2026 12:00:00 GMT"
    assert sandbox.log[0].path == "/contacts/a/b+c@example.com"


def test_a_lost_reply_never_arrives_whole(sandbox, account, http):
    contact = account.add_contact("ada@example.com")
    sandbox.fail("brevo", faults.LostReply())
    with sandbox.serve() as urls, pytest.raises(httpx.TransportError):
        http.put(f"{urls.brevo}/contacts/1", json={"emailBlacklisted": True})
    assert contact.email_blacklisted


def test_blocked_calls_hold_up_no_others(sandbox, http):
    all_in_flight = threading.Barrier(64, timeout=60)
    sandbox.on_call = lambda call: all_in_flight.wait()
    sandbox.latency_seconds = 0.01
    with sandbox.serve() as urls, ThreadPoolExecutor(64) as pool:
        replies = list(pool.map(lambda _: http.get(f"{urls.brevo}/contacts"), range(64)))
    assert {reply.status_code for reply in replies} == {200}


def test_a_failing_hook_fails_the_with_block(sandbox, http):
    sandbox.on_call = lambda call: 1 / 0
    with pytest.raises(ZeroDivisionError), sandbox.serve() as urls:
        http.get(f"{urls.brevo}/contacts")


def test_a_busy_port_is_refused(sandbox):
    with (
        sandbox.serve() as urls,
        pytest.raises(OSError, match="in use"),
        sandbox.serve(brevo_port=httpx.URL(urls.brevo).port),
    ):
        pass
