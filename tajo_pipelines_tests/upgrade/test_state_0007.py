"""State that commit c371299 wrote opens whole, needs no new publish, and goes on with its waiting work."""

import pytest

from tajo_pipelines.engine.ledger import absences
from tajo_pipelines.health.checks import judge

from ..commerce.looking import live_rows, names, on_sale
from ..contacts.helpers import is_mailable, is_shut
from ..engine.support import missing
from ..orders.shopping import entries
from ..world import CHECKOUTS, CONTACTS, ORDERS, PRODUCTS
from . import story_0007 as story
from .replay import as_released


@pytest.fixture
def world(each_world, database_url):
    each_world.ids = as_released(each_world, database_url, story, "0007")
    each_world.events_before = len(each_world.account.events)
    return each_world


def new_events(world):
    return names(world)[world.events_before :]


def test_runs_and_sweeps_go_on_with_no_publish_and_write_only_the_announced_change(world):
    for name in (CONTACTS, PRODUCTS, ORDERS, CHECKOUTS):
        assert world.tick(name, after_minutes=6).is_caught_up
        assert world.sweep(name).unrepaired == {}
        assert [check for check, verdict in judge(world.sync(name)).items() if not verdict.passed] == []
    for name in (CONTACTS, PRODUCTS):
        world.backfill(name)

    assert [call.body["attributes"] for call in world.sandbox.writes()] == [{"FIRSTNAME": "Announced"}]
    assert live_rows(world) == on_sale(world)


def test_the_half_done_sweep_goes_on_from_its_place(world):
    swept = world.sweep(PRODUCTS)

    assert (swept.compared, swept.unrepaired) == (len(world.shop.products), {})
    assert world.sandbox.calls("brevo", "GET", "/products") == []
    assert world.sandbox.writes() == []


def test_the_half_done_backfill_sends_only_the_orders_that_it_had_left(world):
    left = missing(world, ORDERS)

    world.backfill(ORDERS)

    assert 0 < len(left) < story.HISTORY_ORDERS
    assert [len(entries(world, order)) for order in world.shop.orders] == [1] * len(world.shop.orders)
    assert new_events(world) == []


def test_the_watched_parcel_is_found_delivered_and_the_event_in_doubt_is_not_sent_again(world):
    world.shop.deliver(world.ids["shipped"], world.ids["parcel"], touch=False)

    for _ in range(2):
        world.tick(ORDERS, after_minutes=61)

    assert new_events(world) == ["order_delivered"]


def test_the_idle_checkout_gets_its_reminder_and_the_reminded_one_is_recovered(world):
    world.shop.add_order(world.ids[story.REMINDED])

    for _ in range(2):
        world.tick(CHECKOUTS, after_minutes=61)

    assert sorted(new_events(world)) == ["checkout_abandoned", "checkout_recovered"]


def test_the_webhooks_in_the_inbox_are_delivered(world):
    world.webhooks()

    assert world.account.contact(story.ANNOUNCED).attributes["FIRSTNAME"] == "Announced"
    assert world.account.contact(story.REDACTED) is None


def test_our_block_is_lifted_anothers_is_kept_and_the_erased_stay_away(world):
    for address in (story.BLOCKED_BY_US, story.BLOCKED_BY_ANOTHER, story.ERASED):
        world.shop.update_customer(world.ids[address], consent="SUBSCRIBED", first_name="Edited")
    assert is_shut(world, story.BLOCKED_BY_US)

    world.tick()

    assert is_mailable(world, story.BLOCKED_BY_US)
    assert world.account.contact(story.BLOCKED_BY_ANOTHER).email_blacklisted
    assert world.account.contact(story.ERASED) is None


def test_what_was_in_brevo_before_the_upgrade_is_guarded_against_a_bad_read(world, monkeypatch):
    monkeypatch.setattr(absences, "FEWEST", 3)  # the released shop is tiny
    before = live_rows(world)
    for customer in world.shop.customers:
        world.shop.update_customer(customer, last_name=None, touch=False)
    for product in list(world.shop.products):
        world.shop.delete_product(product)
    world.sweep(PRODUCTS)  # ends the half-done one

    assert all(world.sweep(name).held for name in (CONTACTS, PRODUCTS))
    assert live_rows(world) == before
    assert all(contact.attributes["LASTNAME"] for contact in world.account.contacts.values())
