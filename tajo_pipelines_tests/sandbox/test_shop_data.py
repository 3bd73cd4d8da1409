from collections import Counter

import phonenumbers
import pytest

from tajo_pipelines.sandbox import Sandbox


def test_a_small_seeded_shop_has_every_awkward_case(shop, clock):
    shop.seed(customers=48, orders=10)
    customers, orders = shop.customers.values(), shop.orders.values()
    phones = Counter(customer.phone for customer in customers if customer.phone)

    assert {c.consent for c in customers} == {
        "SUBSCRIBED",
        "NOT_SUBSCRIBED",
        "PENDING",
        "UNSUBSCRIBED",
        "INVALID",
    }
    assert len({customer.sms_consent for customer in customers}) == 5
    assert any(customer.phone and not customer.email for customer in customers)
    assert any(not (customer.first_name or "").isascii() for customer in customers)
    assert [p for p in phones if not phonenumbers.is_valid_number(phonenumbers.parse(p))] == ["+33123"]
    assert max(phones.values()) == 2
    assert any(order.test for order in orders)
    assert any(order.cancelled_at for order in orders)
    assert any(order.refunded == order.total for order in orders)
    assert any(order.customer_id is None for order in orders)
    assert sum(len(order.lines) > 50 for order in orders) == 1
    assert all(clock.ago(days=30) <= each.updated_at <= clock.ago(hours=1) for each in [*customers, *orders])


def test_a_plain_shop_has_none(shop):
    shop.seed(customers=30, orders=30, plain=True)
    assert {(customer.consent, customer.phone) for customer in shop.customers.values()} == {
        ("SUBSCRIBED", None)
    }
    assert all(order.customer_id and order.financial_status == "PAID" for order in shop.orders.values())


def test_the_same_seed_gives_the_same_shop(clock):
    def seeded(seed):
        shop = Sandbox(clock).add_shop()
        shop.seed(customers=20, orders=20, seed=seed)
        return shop.customers, shop.orders

    assert seeded(1) == seeded(1) != seeded(2)


def test_seeding_twice_adds_to_the_shop(shop):
    shop.seed(customers=20)
    shop.seed(customers=20)
    assert len(shop.customers) == 40


def test_some_changes_leave_updated_at_alone(shop, clock):
    customer = shop.customers[shop.add_customer(at=clock.ago(days=1))]
    shop.update_customer(customer.id, consent="UNSUBSCRIBED", touch=False)
    shop.add_order(customer.id, total="9.90")
    assert (customer.consent, customer.total_spent) == ("UNSUBSCRIBED", "9.90")
    assert customer.updated_at == clock.ago(days=1)


def test_an_email_has_one_owner_at_a_time(shop):
    first, second = shop.add_customer("ada@example.com"), shop.add_customer()
    with pytest.raises(ValueError, match="Another customer"):
        shop.update_customer(second, email="ADA@example.com")
    shop.update_customer(first, email=None)
    shop.update_customer(second, email="ada@example.com")


def test_a_mistyped_field_is_refused(shop):
    with pytest.raises(TypeError):
        shop.update_customer(shop.add_customer(), concent="UNSUBSCRIBED")
