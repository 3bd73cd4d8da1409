import asyncio
import subprocess
import tomllib

import httpx
import pytest

from tajo_pipelines.sandbox import webhook
from tajo_pipelines.webhooks import queue_runs
from tajo_pipelines.webhooks.listener import MAX_BODY_BYTES

from ..engine.death import dump
from ..live import wait_for
from ..postgres import free_port
from ..world import CONTACTS, PRODUCTS

ADA = "gid://shopify/Customer/9007199254740993"


def ask(world, method, path, **options):
    async def send():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(world.listener.app)) as client:
            return await client.request(method, f"http://listener{path}", **options)

    return asyncio.run(send())


def post(world, sent, **headers):
    return ask(world, "POST", "/shopify", content=sent.body, headers=sent.headers | headers)


def stored(world):
    return [row[:3] for row in dump(world)["tajo_due"]]


@pytest.mark.parametrize(
    "topic", ["customers/update", "customers_email_marketing_consent/update", "customer.tags_added"]
)
def test_repeats_leave_one_row_with_the_exact_id(each_world, topic):
    answers = [post(each_world, webhook(each_world.shop, topic, ADA)).status_code for _ in range(3)]
    assert (answers, stored(each_world)) == ([200] * 3, [(CONTACTS, "webhook", ADA)])


def test_nothing_but_the_id_is_kept(world):
    post(world, webhook(world.shop, "customers/update", {"id": 7, "email": "secret@example.com"}))
    assert stored(world)
    assert "secret@" not in str(dump(world))


@pytest.mark.parametrize("signature", ["", "AAAA", "é".encode()])
def test_a_bad_signature_gets_401(world, signature):
    sent = webhook(world.shop, "customers/update", ADA)
    assert post(world, sent, **{"X-Shopify-Hmac-SHA256": signature}).status_code == 401
    assert stored(world) == []


def test_both_secrets_of_a_rotation_are_accepted_and_no_other(world):
    world.variables["SHOPIFY_WEBHOOK_SECRET"] = "new, old"
    assert [world.announce("customers/update", ADA, s) for s in ("old", "new", "other", ",")] == [
        200,
        200,
        401,
        401,
    ]


def test_a_body_over_the_limit_gets_413(world):
    sent = webhook(world.shop, "customers/update", {"id": 7, "note": "x" * MAX_BODY_BYTES})
    assert (post(world, sent).status_code, stored(world)) == (413, [])


@pytest.mark.parametrize(
    ("topic", "body"),
    [
        ("themes/update", {"id": 7}),
        ("customers/update", {}),
        ("customers/update", [7]),
        ("customers/update", {"id": "7' OR 1=1"}),
        ("customers/update", {"id": 7.0}),
        ("customers/update", {"id": True}),
        ("customer.tags_added", {"customerId": "gid://shopify/Order/7"}),
    ],
)
def test_what_names_no_record_is_acknowledged_and_dropped(world, topic, body):
    assert (post(world, webhook(world.shop, topic, body)).status_code, stored(world)) == (200, [])


def test_a_database_failure_gets_503_so_that_shopify_tries_again(world):
    assert ask(world, "GET", "/health").status_code == 200
    with world.db.write() as tx:
        tx.exec_driver_sql("ALTER TABLE tajo_due RENAME TO elsewhere")
    assert (world.announce("customers/update", ADA), ask(world, "GET", "/health").status_code) == (503, 503)


def test_without_any_secret_the_command_says_what_to_set(live):
    refused = live.tajo("listen")
    assert (refused.code, "webhook_secret_env" in refused.err) == (2, True)


@pytest.mark.slow
@pytest.mark.long
def test_the_command_prints_the_apps_block_and_a_tick_reads_what_it_took(live):
    ada, port = live.shop.add_customer("ada@example.com", at=live.clock.now().replace(year=2020)), free_port()
    assert live.listener
    live.publish()
    live.tick()
    live.shop.update_customer(ada, first_name="Silent", touch=False)
    sent = webhook(live.shop, "customers/update", ada)

    def deliver():
        try:
            return httpx.post(f"http://127.0.0.1:{port}/shopify", content=sent.body, headers=sent.headers)
        except httpx.TransportError:
            return None

    with live.spawn("listen", "--port", str(port), stderr=subprocess.PIPE) as listener:
        assert wait_for(deliver).status_code == 200
        live.add_sync(PRODUCTS)
        sent = webhook(live.shop, "products/update", live.shop.add_product())
        assert deliver().status_code == 200
        listener.terminate()
        printed, complaints = listener.communicate()

    assert (listener.returncode, complaints) == (0, "")
    subscriptions = tomllib.loads(printed)["webhooks"]["subscriptions"]
    assert {"customers/update", "orders/create"} <= set(subscriptions[0]["topics"])
    assert queue_runs.is_anything_waiting(live.sync(PRODUCTS))
    assert queue_runs.is_due(live.sync())
    assert live.tajo("tick", CONTACTS).code == 0
    assert live.account.contact("ada@example.com").attributes["FIRSTNAME"] == "Silent"
    assert not queue_runs.is_due(live.sync())
