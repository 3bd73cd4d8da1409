"""Everything that the product sends, taken from real runs, against the vendors' own descriptions."""

import ast
import re
from contextlib import closing
from pathlib import Path

import pytest

import tajo_pipelines
from tajo_pipelines.audience.customers import CONSENT
from tajo_pipelines.brevo import account
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.kinds.fields import FIELDS
from tajo_pipelines.operations.doctor import examination
from tajo_pipelines.operations.erase import person
from tajo_pipelines.operations.erase.erasure import erase
from tajo_pipelines.operations.explain import explain
from tajo_pipelines.sandbox.shopify.records import Line
from tajo_pipelines.shopify.ids import short_id

from . import contracts
from .world import CHECKOUTS, CONTACTS, EVERY_EVENT, ORDERS, PRODUCTS, World

PACKAGE = Path(tajo_pipelines.__file__).parent
# On one worker, so that the runs are played once.
pytestmark = pytest.mark.xdist_group("contracts")


def sources():
    files = [path for path in PACKAGE.rglob("*.py") if "sandbox" not in path.relative_to(PACKAGE).parts]
    return [path.read_text(encoding="utf-8") for path in files]


def operations_in_the_source():
    written = {name for text in sources() for name in re.findall(r"^query (\S+?)(?:\(| \{)", text, re.M)}
    of_source = {name.removeprefix("{self.query_name}") for name in written if "{self." in name}
    names = ["Customers", "Orders", CONSENT.query_name, "Products", "AbandonedCheckouts"]
    return (
        {name for name in written if "{" not in name}
        | {name + ending for name in names for ending in of_source}
        | {
            "CollectionsPage",
            "Segment",
            "SegmentJob",
            "StartSegmentJob",
            "CheckoutContentsPage",
            "CheckoutBuyersPage",
            "BuyersOrdersPage",
            "ProductVariantsPage",
            "ProductCollectionsPage",
        }
    )


def endpoints_in_the_source():
    """The method and path of every call to the Brevo client, with {} for whatever varies."""
    calls = [node for text in sources() for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call)]
    for call in calls:
        match call:
            case ast.Call(func=ast.Attribute(attr="call"), args=[_, ast.Name("path"), *_]):
                pass  # the client's own call, for `get_if_free`
            case ast.Call(func=ast.Attribute(attr="call"), args=[ast.Constant(method), path, *_]):
                tables = ("products", "categories") if "{table}" in ast.unparse(path) else ()
                yield from [(method, f"/{table}") for table in tables] or [(method, template(path))]
            case ast.Call(func=ast.Attribute(attr="get_if_free"), args=[path]):
                yield "GET", template(path)


def template(path):
    text = ast.unparse(path).replace("_path(", "'/contacts/{")
    return re.sub(r"\{.*", "{}", text.lstrip("f").strip("'\""))


def set_up(world):
    world.account.ecommerce, world.account.currency = False, ""
    attributes = {"SMS" if field == "phone" else field.upper(): field for field in FIELDS}
    attributes |= {
        "TAGS": {"field": "tags", "type": "multiple-choice"},
        "BIRTHDAY": {"metafield": "custom.birthday", "type": "date"},
        "IS_CUSTOMER": {"value": "true"},
    }
    world.account.lists[8] = "VIP"
    world.shop.add_segment("Regulars")
    heavy = world.shop.add_segment("Heavy", job_seconds=1)
    lists = [{"id": 8, "when": {"tags": "vip", "not": {"segment": ["Regulars", heavy.id]}}}]
    world.configure(CONTACTS, attributes=attributes, lists=lists, bulk={"min_contacts": 5})
    world.configure(ORDERS, buyers="all", exclude=[{"tags": "wholesale", "last_order_date": "2026-*"}])
    world.configure(ORDERS, events=EVERY_EVENT)
    world.add_sync(PRODUCTS)
    world.add_sync(CHECKOUTS, exclude=[{"tags": "wholesale"}])
    with Connection(world.sync()) as connection:
        account.lists(connection.brevo)  # as `tajo init` does
    host, syncs = world.project.host, list(world.project.syncs.values())
    examination.examine(host, syncs, fix=True)
    world.clock.advance(minutes=10)
    examination.examine(host, syncs, fix=True, live_address="owner@example.com")


def trade(world):
    shop = world.shop
    shop.seed(customers=60, orders=40)
    shop.seed_metafield("custom.birthday", "date")
    ada = shop.add_customer("ada+shop@example.com", phone="+33612345678", sms_consent="SUBSCRIBED")
    grace = shop.add_customer("grace@example.com")
    for name in (CONTACTS, ORDERS):
        world.tick(name)
    world.backfill(ORDERS)

    order = shop.add_order(ada, lines=51, coupons=["WELCOME10"])
    world.account.refused_orders.add(short_id(shop.add_order(grace)))
    shop.update_customer(ada, email="ada@example.com", first_name=None)
    shop.update_customer(grace, consent="UNSUBSCRIBED")
    for name in (CONTACTS, ORDERS):
        world.tick(name)

    world.clock.advance(days=100)
    shop.update_customer(grace, consent="SUBSCRIBED")
    shop.update_order(order, cancelled=True, refunded="25.00")
    for name in (CONTACTS, ORDERS):
        world.tick(name)
        world.sweep(name)
        explain(world.sync(name), "ada@example.com")
    erase(person.find(world.project.syncs.values(), "grace@example.com"))


def sell_and_ship(world):
    shop = world.shop
    shop.seed(products=8, checkouts=4)
    shop.has_password = True
    shelves = [shop.add_collection(f"Shelf {number}") for number in range(11)]
    mug = shop.add_product(variants=26, collection_ids=shelves)
    buyer = shop.add_customer("buyer@example.com")
    for name in (CONTACTS, PRODUCTS, CHECKOUTS):
        world.tick(name)
    hidden = Line(product_id=shop.add_product(published=False))
    checkout = shop.add_checkout(buyer, lines=[Line(), hidden])
    world.clock.advance(minutes=1)
    shop.add_order(buyer, source_name="subscription_contract")
    world.tick(CHECKOUTS, after_minutes=61)
    explain(world.sync(CHECKOUTS), checkout)
    order = shop.complete_checkout(checkout)
    shop.deliver(order, shop.fulfill(order))
    shop.refund(order, "5.00", [0])
    shop.delete_product(mug)
    shop.delete_collection(shelves[0])
    for name in (PRODUCTS, ORDERS, CHECKOUTS):
        world.tick(name)
        world.sweep(name)
    assert len({event.name for event in world.account.events} - {"tajo_live_test"}) == 7


@pytest.fixture(scope="module")
def traffic(tmp_path_factory):
    contracts.require_contracts()
    with closing(World(tmp_path_factory.mktemp("traffic"))) as world:
        calls = []
        world.sandbox.on_call = calls.append
        set_up(world)
        world.publish()
        trade(world)
        sell_and_ship(world)
    return calls


@pytest.fixture
def queries(traffic):
    return [call for call in traffic if call.service == "shopify"]


@pytest.fixture
def brevo_calls(traffic):
    return [call for call in traffic if call.service == "brevo"]


def test_the_runs_send_every_shopify_operation_that_the_product_has(queries):
    assert {call.operation for call in queries} == operations_in_the_source()


def test_every_query_is_valid_read_only_and_uses_no_deprecated_field(queries):
    for call in queries:
        assert call.body["query"].lstrip().startswith(("query ", "mutation StartSegmentJob("))
        contracts.check_shopify_query(call.body["query"])


def test_every_variable_and_every_reply_fits_shopifys_schema(queries):
    for call in queries:
        # A heavy segment is first refused, with no data.
        if "USE_CUSTOMER_SEGMENT_MEMBERS_QUERY_CREATE_MUTATION" not in str(call.reply.get("errors")):
            contracts.check_shopify_reply(call.body["query"], call.body["variables"], call.reply["data"])


def test_the_runs_call_every_brevo_endpoint_that_the_product_has(brevo_calls):
    called = {contracts.brevo_endpoint(call) for call in brevo_calls}
    general = {(method, path.replace("{attributeCategory}", "normal")) for method, path in called}
    assert {(method, re.sub(r"\{.*", "{}", path)) for method, path in general} == set(
        endpoints_in_the_source()
    )


def test_every_brevo_request_and_reply_fits_the_spec(brevo_calls):
    assert {200, 201, 202, 204, 400, 403, 404} <= {call.status for call in brevo_calls}
    assert {"ids", "offset", "startDate", "modifiedSince"} <= {name for c in brevo_calls for name in c.params}
    for call in brevo_calls:
        contracts.check_brevo_call(call)


def test_no_write_can_merge_contacts_or_touch_one_unseen(brevo_calls):
    bodies = [call.body for call in brevo_calls if call.body and call.path.startswith("/contacts")]
    assert not any(body.get("forceMerge") or body.get("updateEnabled") for body in bodies)
