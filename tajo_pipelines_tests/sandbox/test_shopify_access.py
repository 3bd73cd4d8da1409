import pytest

from .queries import CUSTOMERS, GRAPHQL_PATH, NODES, ORDERS, PREFLIGHT, error_code

GRANT = {"grant_type": "client_credentials", "client_id": "sandbox-client", "client_secret": "sandbox-secret"}
TOKEN_PATH = "/admin/oauth/access_token"


def preflight(shopify, token):
    return shopify.post(GRAPHQL_PATH, json={"query": PREFLIGHT}, headers={"X-Shopify-Access-Token": token})


@pytest.mark.parametrize("encoding", ["data", "json"])
def test_an_issued_token_lasts_a_day(shopify, clock, encoding):
    grant = shopify.post(TOKEN_PATH, **{encoding: GRANT}).json()
    assert preflight(shopify, grant["access_token"]).status_code == 200
    clock.sleep(grant["expires_in"])
    refusal = preflight(shopify, grant["access_token"])
    assert (refusal.status_code, type(refusal.json()["errors"])) == (401, str)


def test_a_revoked_token_is_never_issued_again(shop, shopify):
    old = shopify.post(TOKEN_PATH, json=GRANT).json()["access_token"]
    shop.revoke_tokens()
    new = shopify.post(TOKEN_PATH, json=GRANT).json()["access_token"]
    assert [preflight(shopify, token).status_code for token in (old, new)] == [401, 200]


@pytest.mark.parametrize(
    ("setting", "error"),
    [("same_organization", "shop_not_permitted"), ("app_installed", "app_not_installed")],
)
def test_a_refused_grant_is_html_unless_json_is_asked_for(shop, shopify, setting, error):
    setattr(shop, setting, False)
    assert shopify.post(TOKEN_PATH, json=GRANT).text.startswith("<html>")
    assert (
        shopify.post(TOKEN_PATH, json=GRANT, headers={"Accept": "application/json"}).json()["error"] == error
    )


def test_shops_are_told_apart_by_token(sandbox, shop, shopify):
    other = sandbox.add_shop("other.myshopify.com", "other-token", api_version="2027-01")
    reply = preflight(shopify, "other-token")
    assert reply.json()["data"]["shop"]["myshopifyDomain"] == "other.myshopify.com"
    assert reply.headers["X-Shopify-API-Version"] == "2027-01"
    assert shop.add_order() != other.add_order()


def test_a_missing_scope_gives_nulls_and_errors(shop, ask):
    shop.add_order()
    shop.scopes = {"write_orders", "read_customers"}
    reply = ask(ORDERS)
    assert reply["errors"][0]["path"] == ["page", "nodes", 0, "lineItems", "nodes", 0, "product"]
    shop.scopes = set()
    reply = ask(ORDERS)
    assert (reply["data"], error_code(reply)) == (None, "ACCESS_DENIED")


def test_denied_personal_data_looks_like_a_customer_with_no_email(shop, ask):
    id = shop.add_customer()
    shop.protected_data = False
    reply = ask(CUSTOMERS)
    [node] = reply["data"]["page"]["nodes"]
    assert (node["defaultEmailAddress"], node["firstName"], node["locale"]) == (None, None, "en")
    assert "This app is not approved to use the email field." in [each["message"] for each in reply["errors"]]
    shop.customer_data = False
    reply = ask(NODES, ids=[id])
    assert (reply["data"]["nodes"], error_code(reply)) == ([None], "ACCESS_DENIED")


@pytest.mark.parametrize(
    ("query", "cost"), [(PREFLIGHT, 4), (CUSTOMERS, 46), (ORDERS, 288)], ids=["shop", "customers", "orders"]
)
def test_requested_cost_is_logarithmic(ask, query, cost):
    assert ask(query)["extensions"]["cost"]["requestedQueryCost"] == cost


def test_throttling_comes_inside_a_200_and_passes(shop, ask, clock):
    shop.seed(customers=250, plain=True)
    shop.throttled, shop.bucket = True, 50
    ask(CUSTOMERS)
    reply = ask(CUSTOMERS)
    cost = reply["extensions"]["cost"]
    assert (error_code(reply), "data" in reply, cost["actualQueryCost"]) == ("THROTTLED", False, None)
    clock.sleep(
        (cost["requestedQueryCost"] - cost["throttleStatus"]["currentlyAvailable"]) / shop.restore_rate
    )
    assert "errors" not in ask(CUSTOMERS)


def test_unused_cost_is_refunded(shop, ask):
    shop.throttled = True
    assert ask(ORDERS)["extensions"]["cost"]["throttleStatus"]["currentlyAvailable"] == 1998


def test_a_query_can_cost_too_much(ask):
    page = "orders(first: 250) { nodes { lineItems(first: 250) { nodes { product { id } } } } }"
    assert error_code(ask(f"{{ a: {page} b: {page} c: {page} d: {page} }}")) == "MAX_COST_EXCEEDED"
