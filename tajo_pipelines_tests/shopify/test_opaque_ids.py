"""Shopify has announced that new ids need not be digits."""

import pytest

from tajo_pipelines.errors import BadInput
from tajo_pipelines.operations.email_or_id import parse
from tajo_pipelines.operations.explain import explain
from tajo_pipelines.shopify.ids import short_id

from ..world import CONTACTS, EVERY_EVENT, ORDERS, PRODUCTS

ADA = "ada@example.com"


@pytest.fixture
def lettered(world):
    world.shop.letters_in_ids = True
    world.add_sync(PRODUCTS)
    world.configure(ORDERS, events=EVERY_EVENT)
    world.ada = world.shop.add_customer(ADA)
    assert not short_id(world.ada).isdecimal()
    assert world.listener
    world.publish()
    for name in (CONTACTS, ORDERS, PRODUCTS):
        world.tick(name, after_minutes=1)
    world.clock.advance(minutes=1)
    return world


def test_a_webhook_delivers_an_opt_out(lettered):
    world = lettered
    world.shop.update_customer(world.ada, consent="UNSUBSCRIBED", touch=False)
    world.announce("customers_email_marketing_consent/update", world.ada)
    world.webhooks()
    assert world.account.contact(ADA).email_blacklisted


def test_a_redact_request_erases_the_customer(lettered):
    world = lettered
    body = {"shop_domain": world.shop.domain, "customer": {"id": short_id(world.ada)}, "orders_to_redact": []}
    world.announce("customers/redact", body)
    world.webhooks()
    assert world.account.contacts == {}


def test_an_order_and_a_product_arrive_under_their_ids_and_can_be_explained(lettered):
    world = lettered
    order, product = world.shop.add_order(world.ada), world.shop.add_product()
    for name, id_ in ((ORDERS, order), (PRODUCTS, product)):
        world.tick(name)
        world.sweep(name)
        assert explain(world.sync(name), id_).stories[0].record_id == id_
    assert (list(world.account.orders), len(world.account.order_entries)) == ([short_id(order)], 1)
    assert short_id(product) in world.account.products


@pytest.mark.parametrize(
    "typed", ["gid://shopify/Customer/Zk70-b", "https://admin.shopify.com/store/acme/customers/Zk70-b?tab=1"]
)
def test_one_can_be_typed_in_full_or_pasted_as_a_url(typed):
    assert parse(typed, "Customer") == "gid://shopify/Customer/Zk70-b"


def test_an_admin_page_that_is_no_record_is_refused():
    with pytest.raises(BadInput, match="neither one email address"):
        parse("https://admin.shopify.com/store/acme/customers/segments", "Customer")
