from decimal import Decimal

import pytest

from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.shopify.ids import short_id

from ..world import ORDERS


@pytest.fixture
def read(world):
    """Places an order and gives it as Shopify serves it."""
    buyer = world.shop.add_customer("Ada@Example.com")
    with Connection(world.sync(ORDERS)) as connection:
        yield lambda **fields: connection.reader.by_ids([world.shop.add_order(buyer, **fields)]).nodes[0]


@pytest.fixture
def mapped(world):
    sync = world.sync(ORDERS)
    return lambda node: sync.kind.map(sync.rule, node)


@pytest.fixture
def payload(read, mapped):
    return lambda **fields: mapped(read(**fields)).desired.payload


def test_an_order_carries_its_lines_coupons_and_billing_but_no_phone(world, read, mapped):
    node = read(
        total="58.90",
        created_at=world.clock.ago(days=1),
        lines=[{"quantity": 2, "price": "30.00", "discounted_price": "27.00"}],
        coupons=["WELCOME10"],
        phone="+33612345678",
        address={
            "address1": "4 rue Neuve",
            "address2": "Apt 2",
            "city": "Lyon",
            "provinceCode": "ARA",
            "zip": "01002",
            "countryCodeV2": "FR",
            "phone": "+33612345678",
        },
    )
    assert mapped(node).desired.payload == {
        "id": short_id(node["id"]),
        "createdAt": "2026-06-14T12:00:00Z",
        "updatedAt": "2026-06-15T12:00:00Z",
        "status": "paid",
        "amount": 58.9,
        "identifiers": {"email_id": "ada@example.com"},
        "products": [{"productId": "1001", "variantId": "2001", "quantity": 2, "price": 27}],
        "coupons": ["WELCOME10"],
        "billing": {
            "address": "4 rue Neuve, Apt 2",
            "city": "Lyon",
            "region": "ARA",
            "postCode": "01002",
            "countryCode": "FR",
            "paymentMethod": "shopify_payments",
        },
        "metaInfo": {"order_name": "#1001", "currency": "EUR"},
    }


@pytest.mark.parametrize(
    ("total", "refunded", "amount"),
    [
        ("0.30", "0.10", "0.2"),
        ("1.005", "0", "1.005"),
        ("9999999999999.99", "0.01", "9999999999999.98"),
        ("0", "0", "0.0"),
        ("10.00", "12.00", "0.0"),
    ],
)
def test_money_is_worked_out_in_decimals(payload, total, refunded, amount):
    assert repr(payload(total=total, refunded=refunded)["amount"]) == amount


@pytest.mark.parametrize(("current", "refunded"), [("45.0", "10.0"), ("35.0", "10.0")])
def test_a_refund_comes_off_once_however_shopify_totals_it(world, read, mapped, current, refunded):
    node = read(total="45.00", refunded=refunded)
    node["currentTotalPriceSet"]["shopMoney"]["amount"] = current
    assert mapped(node).desired.payload["amount"] == 35
    assert repr(world.sync(ORDERS).kind.row(node)["amount"].normalize()) == repr(Decimal(35))


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"financial_status": "REFUNDED"}, "refunded"),
        ({"financial_status": "PARTIALLY_REFUNDED"}, "partially_refunded"),
        ({"financial_status": "A_NEW_ONE"}, "a_new_one"),
        ({"financial_status": None}, "pending"),
        ({"financial_status": "PAID", "cancelled": True}, "cancelled"),
    ],
)
def test_the_status_is_the_financial_one_unless_cancelled(payload, fields, status):
    assert payload(**fields)["status"] == status


@pytest.mark.parametrize(("kept", "quantities"), [((1, 0), [1]), ((0, 0), [3, 3])], ids=["part", "all"])
def test_returned_units_leave_the_lines_unless_none_would_remain(payload, kept, quantities):
    lines = [{"quantity": 3, "current_quantity": count} for count in kept]
    assert [line["quantity"] for line in payload(lines=lines)["products"]] == quantities


def test_a_line_with_no_product_goes_by_its_sku_or_its_own_id(read, mapped):
    custom = {"product_id": None, "variant_id": None}
    node = read(lines=[custom | {"sku": "GIFT"}, custom | {"sku": None}])
    assert mapped(node).desired.payload["products"] == [
        {"productId": product, "quantity": 1, "price": 25}
        for product in ("GIFT", f"line-{short_id(node['lineItems']['nodes'][1]['id'])}")
    ]


def test_ids_are_opaque_text(read, mapped):
    assert mapped(read() | {"id": "gid://shopify/Order/0a7-Zz"}).desired.payload["id"] == "0a7-Zz"


def test_a_test_order_is_filtered(read, mapped):
    assert mapped(read(test=True)).filtered == "test_order"
