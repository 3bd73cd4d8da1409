from random import Random

import pytest

from .queries import COUNTS, CUSTOMERS, NODES, ORDERS, error_code, ids


def scan(ask, query, **variables):
    found, after = [], None
    while True:
        reply = ask(query, after=after, **variables)
        found += ids(reply)
        info = reply["data"]["page"]["pageInfo"]
        if not info["hasNextPage"]:
            return found
        after = info["endCursor"]


def count(ask, kind, filter=None):
    return ask(COUNTS, filter=filter)["data"][kind]["count"]


@pytest.mark.parametrize("sort", ["UPDATED_AT", "CREATED_AT", "ID"])
@pytest.mark.parametrize("reverse", [False, True])
def test_paging_crosses_equal_timestamps(shop, ask, sort, reverse):
    created = [shop.add_customer() for _ in range(7)]
    assert created != sorted(created)
    assert scan(ask, CUSTOMERS, first=2, sort=sort, reverse=reverse) == sorted(created, reverse=reverse)


def test_a_record_edited_mid_scan_comes_again(shop, ask, clock):
    first, second = (shop.add_customer(at=clock.ago(hours=hours)) for hours in (2, 1))
    cursor = ask(CUSTOMERS, first=1)["data"]["page"]["pageInfo"]["endCursor"]
    shop.update_customer(first, first_name="Edda")
    assert ids(ask(CUSTOMERS, after=cursor)) == [second, first]


def test_lists_and_counts_agree_with_the_records_through_random_edits(shop, ask, clock):
    random = Random(1)
    shop.seed(customers=60, days=2)
    window = "updated_at:>='2026-06-14T12:00:00Z'"
    start = clock.ago(days=1)
    for _ in range(40):
        clock.sleep(random.choice([0, 1, 30]))
        id = random.choice(list(shop.customers))
        random.choice([shop.update_customer, shop.delete_customer, lambda _: shop.add_customer()])(id)
        expected = sorted((c.updated_at, c.id) for c in shop.customers.values() if c.updated_at >= start)
        assert scan(ask, CUSTOMERS, first=9, filter=window) == [id for _, id in expected]
        assert count(ask, "customers", window) == len(expected)


def test_the_index_trails_the_record(shop, ask, clock):
    old = shop.add_customer(at=clock.ago(hours=1))
    shop.index_lag_seconds = 10
    shop.update_customer(old, first_name="Edda")
    new = shop.add_customer()
    recent = "updated_at:>='2026-06-15T11:59:00Z'"

    assert ids(ask(CUSTOMERS, filter=recent)) == []
    assert count(ask, "customers") == 1
    [node] = ask(CUSTOMERS)["data"]["page"]["nodes"]
    assert (node["firstName"], node["updatedAt"]) == ("Edda", "2026-06-15T12:00:00Z")
    clock.sleep(10)
    assert set(ids(ask(CUSTOMERS, filter=recent))) == {old, new}


def test_a_lagging_change_does_not_revive_a_deleted_record(shop, ask, clock):
    shop.index_lag_seconds = 10
    shop.delete_customer(shop.add_customer())
    clock.sleep(10)
    assert ids(ask(CUSTOMERS)) == []


def test_an_unquoted_timestamp_loses_its_time_of_day(shop, ask, clock):
    morning, noon = shop.add_customer(at=clock.ago(hours=3)), shop.add_customer()
    assert ids(ask(CUSTOMERS, filter="updated_at:>='2026-06-15T11:00:00Z'")) == [noon]
    reply = ask(CUSTOMERS, filter="updated_at:>=2026-06-15T11:00:00Z")
    assert ids(reply) == [morning, noon]
    assert reply["extensions"]["search"][0]["warnings"]


def test_day_granular_bounds_hide_today(shop, ask):
    id = shop.add_customer()
    shop.day_granular_customers = True
    window = "updated_at:>='2026-06-15T11:55:00Z' AND updated_at:<'2026-06-15T12:10:00Z'"
    assert (ids(ask(CUSTOMERS, filter=window)), count(ask, "customers", window)) == ([], 0)
    assert ids(ask(CUSTOMERS, filter="updated_at:>='2026-06-15T23:00:00Z'")) == [id]


@pytest.mark.parametrize("inclusive", [False, True])
@pytest.mark.parametrize("operator", "<>")
def test_strict_bounds_can_act_as_inclusive(shop, ask, inclusive, operator):
    shop.add_customer()
    shop.inclusive_bounds = inclusive
    assert count(ask, "customers", f"updated_at:{operator}'2026-06-15T12:00:00Z'") == int(inclusive)


def test_customers_cannot_be_listed_by_created_at(shop, ask):
    id = shop.add_customer()
    reply = ask(CUSTOMERS, filter="created_at:<'2020-01-01T00:00:00Z'")
    assert ids(reply) == [id]
    assert reply["extensions"]["search"][0]["warnings"][0]["field"] == "created_at"
    assert count(ask, "customers", "created_at:<'2020-01-01T00:00:00Z'") == 0


def test_search_by_email_and_buyer(shop, ask):
    buyer = shop.add_customer('o"dd@example.com')
    order = shop.add_order(buyer)
    shop.add_order(shop.add_customer())
    assert ids(ask(CUSTOMERS, filter=r'email:"O\"dd@example.com"')) == [buyer]
    assert ids(ask(ORDERS, filter=r'email:"o\"dd@example.com"')) == [order]
    assert ids(ask(ORDERS, filter=f"customer_id:{shop.customers[buyer].number}")) == [order]


def test_orders_age_out_of_sight_without_read_all_orders(shop, ask, clock):
    old, young = (shop.add_order(at=clock.ago(days=days)) for days in (61, 59))
    shop.scopes.remove("read_all_orders")
    shop.update_order(old, refunded="5.00")
    assert (ids(ask(ORDERS)), count(ask, "orders")) == ([young], 1)
    assert ask(NODES, ids=[old])["data"]["nodes"] == [None]
    clock.sleep(2 * 86400)
    assert ids(ask(ORDERS)) == []
    shop.scopes.add("read_all_orders")
    assert ids(ask(ORDERS)) == [young, old]


def test_line_items_page_on_their_own(shop, ask):
    id = shop.add_order(lines=5)
    lines = ask(ORDERS, lines=3)["data"]["page"]["nodes"][0]["lineItems"]
    assert lines["pageInfo"]["hasNextPage"]
    rest = ask(
        """query($id: ID!, $after: String) {
          order(id: $id) { lineItems(first: 9, after: $after) { nodes { sku } } }
        }""",
        id=id,
        after=lines["pageInfo"]["endCursor"],
    )
    assert rest["data"]["order"]["lineItems"]["nodes"] == [{"sku": "TOTE-4"}, {"sku": "TOTE-5"}]


def test_a_merge_leaves_no_trace_of_the_loser(shop, ask):
    survivor, loser = shop.add_customer(), shop.add_customer()
    order = shop.add_order(loser, total="14.50")
    shop.merge_customers(survivor, loser)
    kept, gone, moved = ask(NODES, ids=[survivor, loser, order])["data"]["nodes"]
    assert (kept["numberOfOrders"], kept["amountSpent"]["amount"]) == ("1", "14.5")
    assert (gone, moved) == (None, {"id": order, "name": "#1001"})
    assert ask(ORDERS)["data"]["page"]["nodes"][0]["customer"]["id"] == survivor


def test_a_field_picked_twice_is_merged(shop, ask):
    reply = ask("{ shop { id } ... on QueryRoot { shop { money: currencyCode } } }")
    assert reply["data"] == {"shop": {"id": "gid://shopify/Shop/1", "money": "EUR"}}


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("{ customers(first: 1) { nodes { shoeSize } } }", "undefinedField"),
        ("{ customers(first: 251) { nodes { id } } }", "BAD_REQUEST"),
        ('{ customers(first: 1, after: "junk") { nodes { id } } }', "BAD_REQUEST"),
        ("query($id: ID!) { customer(id: $id) { id } }", "INVALID_VARIABLE"),
        ("{ customers(", "PARSE_ERROR"),
    ],
)
def test_a_bad_query_fails_inside_a_200_even_on_an_empty_shop(ask, query, code):
    reply = ask(query)
    assert (error_code(reply), "data" in reply) == (code, False)


def test_a_shop_can_refuse_a_good_cursor(shop, ask):
    shop.add_customer()
    cursor = ask(CUSTOMERS)["data"]["page"]["pageInfo"]["endCursor"]
    shop.refuse_cursors = True
    assert error_code(ask(CUSTOMERS, after=cursor)) == "BAD_REQUEST"
