"""State that commit 1d20ab9 wrote opens whole, needs no new publish, and causes no write."""

from datetime import timedelta

import pytest

from tajo_pipelines.errors import Refused
from tajo_pipelines.operations.erase.person import find
from tajo_pipelines.operations.erase.undo import undo

from ..contacts.helpers import is_mailable, is_shut, listed_as
from ..engine.support import missing
from ..orders.shopping import entries, looks
from ..world import CONTACTS, ORDERS, START
from . import story_0001 as story
from .replay import as_released, run_sql


@pytest.fixture
def world(each_world, database_url):
    as_released(each_world, database_url, story, "0001")
    return each_world


def customer_at(world, address):
    return world.shop.customers_by_email[address].id


def test_runs_and_sweeps_go_on_with_no_publish_and_write_nothing(world):
    for name in (CONTACTS, ORDERS):
        assert world.tick(name).is_caught_up
        assert world.sweep(name).unrepaired == {}
    world.backfill(CONTACTS)

    assert world.sandbox.writes() == []
    assert listed_as(world, customer_at(world, story.IN_DOUBT))[0] in ("delivered", "unchanged")


def test_the_half_done_backfill_sends_only_the_orders_that_it_had_left(world):
    left = missing(world, ORDERS)

    world.backfill(ORDERS)

    assert 0 < len(left) < story.HISTORY_ORDERS
    assert [len(call.body["orders"]) for call in world.sandbox.writes()] == [len(left)]
    assert missing(world, ORDERS) == []


def test_our_block_is_lifted_anothers_is_kept_and_the_erased_stay_away(world):
    for address in (story.BLOCKED_BY_US, story.BLOCKED_BY_ANOTHER, story.ERASED):
        world.shop.update_customer(customer_at(world, address), consent="SUBSCRIBED", first_name="Edited")
    assert is_shut(world, story.BLOCKED_BY_US)

    world.tick()

    assert is_mailable(world, story.BLOCKED_BY_US)
    assert world.account.contact(story.BLOCKED_BY_ANOTHER).email_blacklisted
    assert world.account.contact(story.ERASED) is None


@pytest.mark.parametrize(
    ("reason", "is_delivered"),
    [("Its last 5 runs failed. The last error: Shopify is down.", True), ("ada paused it.", False)],
    ids=["failures", "person"],
)
def test_a_stored_pause_is_a_persons_unless_its_reason_is_the_streak(
    world, database_url, reason, is_delivered
):
    run_sql(world, database_url, f"UPDATE tajo_syncs SET paused_at = 1781524800, pause_reason = '{reason}';")
    world.shop.update_customer(customer_at(world, story.BUYER), consent="UNSUBSCRIBED")

    with pytest.raises(Refused, match="is paused"):
        world.tick()

    assert is_shut(world, story.BUYER) == is_delivered


def sent_orders(world):
    return [id_ for id_, order in world.shop.orders.items() if str(order.number) in world.account.orders]


def test_only_an_order_whose_amount_or_date_was_wrong_is_sent_again(world):
    part_paid, imported, *_ = sent_orders(world)
    world.backfill(ORDERS)
    world.shop.update_order(part_paid, received="10.00", touch=False)
    world.shop.update_order(imported, processed_at=world.clock.ago(days=900), touch=False)

    world.backfill(ORDERS)

    assert {id_ for id_ in world.shop.orders if len(entries(world, id_)) != 1} == {part_paid, imported}


def test_an_order_that_the_released_version_left_in_doubt_is_found_and_not_sent_again(world, database_url):
    order = sent_orders(world)[0]
    sent_at = world.account.order_entries[1].stored_at.timestamp()
    run_sql(
        world,
        database_url,
        f"""UPDATE tajo_ledger SET done_at = NULL, reserved_at = {sent_at} WHERE record_id = '{order}';
        UPDATE tajo_records SET outcome = 'pending', settled_hash = NULL, confirmed_hash = NULL,
            written_at = NULL, receipt = NULL WHERE record_id = '{order}';""",
    )

    world.backfill(ORDERS, first=START + timedelta(days=1))

    assert (len(entries(world, order)), bool(looks(world))) == (1, True)


def test_a_subscriber_who_was_on_the_list_already_is_managed_from_the_first_run(world, database_url):
    never_added = """replace(replace(state, '"email":{"is_granted":true},', ''), '"list_ids":[7],', '')"""
    run_sql(world, database_url, f"UPDATE tajo_contacts SET state = {never_added};")
    world.shop.update_customer(customer_at(world, story.BUYER), consent="NOT_SUBSCRIBED")

    world.tick()

    assert is_shut(world, story.BUYER)


def test_a_removal_from_the_list_is_respected_from_the_first_sweep(world):
    world.account.remove_from_list(story.BUYER, 7)

    world.sweep()

    assert not is_mailable(world, story.BUYER)
    assert listed_as(world, customer_at(world, story.BUYER))[1] == "removed_from_list"


def test_publishing_again_needs_no_adoption_and_an_old_erasure_is_undone_as_if_blocked(world):
    world.publish()

    undone = undo(find(world.project.syncs.values(), story.ERASED))
    world.tick()

    assert (undone.blocked, world.account.contact(story.ERASED)) == (["email", "sms"], None)
