import pytest

from .queries import brevo_order


@pytest.mark.parametrize("mailable", [False, True])
def test_an_order_creates_an_unknown_buyer(brevo, account, mailable):
    account.order_creates_mailable = mailable
    assert brevo.post("/orders/status", json=brevo_order()).status_code == 204
    assert account.contact("ada@example.com").email_blacklisted is not mailable


def test_every_call_appends_an_entry_and_the_last_is_shown_even_if_older(brevo, account):
    brevo.post("/orders/status", json=brevo_order(updatedAt="2026-02-01T00:00:00Z", status="refunded"))
    brevo.post("/orders/status", json=brevo_order())
    assert account.orders == {"1001": brevo_order()}
    assert account.automations == [("order", "1001")] * 2
    assert [order["status"] for order in brevo.get("/orders").json()["orders"]] == ["paid", "refunded"]


def test_an_order_is_listed_only_once_it_is_stored(brevo, account, clock):
    account.order_storage_seconds = 90
    brevo.post("/orders/status", json=brevo_order())

    assert (brevo.get("/orders").json()["count"], account.automations) == (0, [])
    clock.sleep(90)
    assert (brevo.get("/orders").json()["count"], account.automations) == (1, [("order", "1001")])


def test_a_restricted_key_is_refused_only_what_it_lacks(brevo, account):
    account.denied = {("ecommerce", "write")}

    assert brevo.post("/orders/status", json=brevo_order()).json()["code"] == "permission_denied"
    assert brevo.get("/orders").json()["count"] == 0


def test_only_a_batch_that_is_not_historical_fires_automations(brevo, account):
    brevo.post("/orders/status/batch", json={"orders": [brevo_order("1")]})
    brevo.post("/orders/status/batch", json={"orders": [brevo_order("2")], "historical": False})
    assert account.automations == [("order", "2")]


@pytest.mark.parametrize(
    "flaw",
    [
        {"identifiers": {}},
        {"amount": "25.00"},
        {"createdAt": "yesterday"},
        {"products": [{"productId": "1", "price": 1, "quantity": 1, "quantityFloat": 1.0}]},
        {"id": "refused"},
    ],
)
def test_one_bad_order_sinks_its_batch(brevo, account, flaw):
    account.refused_orders.add("refused")
    reply = brevo.post("/orders/status/batch", json={"orders": [brevo_order("1"), brevo_order() | flaw]})
    assert (reply.status_code, account.orders) == (400, {})


def test_a_batch_is_capped_by_count_and_by_size(brevo):
    for orders in ([brevo_order()] * 1001, [brevo_order(status="x" * 5_000_000)]):
        assert brevo.post("/orders/status/batch", json={"orders": orders}).status_code == 400


def test_an_accepted_order_may_never_arrive(brevo, account):
    account.dropped_orders.add("2")
    reply = brevo.post("/orders/status/batch", json={"orders": [brevo_order("1"), brevo_order("2")]})
    assert (reply.status_code, reply.json()) == (202, {"batch_id": 1, "count": 2})
    assert [order["id"] for order in brevo.get("/orders").json()["orders"]] == ["1"]


@pytest.mark.parametrize(("filter_clock", "found"), [("ingest", 1), ("order", 0)])
def test_the_listing_filters_on_either_clock(brevo, account, filter_clock, found):
    account.orders_filter_clock = filter_clock
    brevo.post("/orders/status", json=brevo_order())
    assert brevo.get("/orders", params={"modifiedSince": "2026-06-01T00:00:00Z"}).json()["count"] == found


def test_orders_wait_for_ecommerce_to_finish_activating(brevo, account, clock):
    account.ecommerce = False
    assert brevo.post("/ecommerce/activate").status_code == 200
    assert brevo.post("/orders/status", json=brevo_order()).status_code == 403
    clock.sleep(300)
    assert brevo.get("/ecommerce/config/displayCurrency").json() == {"code": "EUR"}
