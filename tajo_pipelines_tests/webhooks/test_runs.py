import pytest

from tajo_pipelines.engine import policies
from tajo_pipelines.errors import Stop
from tajo_pipelines.health import pause
from tajo_pipelines.health.checks import judge
from tajo_pipelines.sandbox.faults import Status
from tajo_pipelines.webhooks import queue_runs

from ..commerce.looking import live_rows, names, on_sale
from ..engine.death import Death, dump
from ..operations.planting import is_blocked, is_mailable, synced_customers
from ..world import CONTACTS, ORDERS, PRODUCTS

ADA = "ada@example.com"


def test_a_sign_up_and_their_order_arrive_live_with_no_tick_and_no_cursor_moves(running):
    world = running
    cursors = dump(world)["tajo_cursors"]
    buyer = world.shop.add_customer("new@example.com")
    world.announce("orders/create", world.shop.add_order(buyer))
    world.announce("customers/create", buyer)

    world.webhooks(CONTACTS)
    world.webhooks(ORDERS)

    assert is_mailable(world, "new@example.com")
    assert ([kind for kind, _ in world.account.automations].count("order"), names(world)) == (
        1,
        ["order_paid"],
    )
    assert dump(world)["tajo_cursors"] == cursors
    world.sandbox.log.clear()
    for name in (CONTACTS, ORDERS):
        assert not queue_runs.is_due(world.sync(name))
        world.tick(name)
    assert world.sandbox.writes() == []


def test_a_webhook_is_believed_in_nothing_but_the_id(running):
    world, number = running, int(running.ada.rpartition("/")[2])
    world.announce("customers/delete", world.ada)
    world.announce("customers/update", {"id": number, "email_marketing_consent": {"state": "unsubscribed"}})
    world.announce("orders/create", {"id": number})
    world.webhooks(CONTACTS)
    world.webhooks(ORDERS)
    assert (world.sandbox.writes(), dump(world)["tajo_due"]) == ([], [])


def test_a_change_announced_during_the_read_is_read_again(running):
    world = running
    world.announce("customers/update", world.ada)

    def change(call):
        if call.operation == "CustomersByIds":
            world.sandbox.on_call = None
            world.shop.update_customer(world.ada, consent="UNSUBSCRIBED")
            world.announce("customers/update", world.ada)

    world.sandbox.on_call = change
    world.webhooks()
    assert is_blocked(world, ADA)


def test_deletions_of_customers_products_and_collections_are_confirmed_and_applied(running):
    world, shop = running, running.shop
    shelf = shop.add_collection()
    mug, _ = shop.add_product(variants=2), shop.add_product(collection_ids=[shelf])
    world.tick(PRODUCTS)
    for delete, topic, id_ in (
        (shop.delete_customer, "customers/delete", world.ada),
        (shop.delete_product, "products/delete", mug),
        (shop.delete_collection, "collections/delete", shelf),
    ):
        delete(id_)
        world.announce(topic, id_)
    world.webhooks(CONTACTS)
    world.webhooks(PRODUCTS)
    assert is_blocked(world, ADA)
    assert live_rows(world) == on_sale(world)
    assert [row["isDeleted"] for row in world.account.categories.values()] == [True]


@pytest.mark.long
@pytest.mark.parametrize(("at_once", "blocked"), [(30, 0), (1, 9)])
def test_many_deletions_meet_the_guard_in_a_burst_or_a_trickle(world, at_once, blocked):
    customers = synced_customers(world, 60)
    world.sweep()
    world.clock.advance(hours=1)
    for number, customer in enumerate(customers[:30], start=1):
        world.shop.delete_customer(customer.id)
        world.announce("customers/delete", customer.id)
        if number % at_once == 0:
            world.webhooks()

    assert "30 of 60 subscribers are gone" in judge(world.sync())["no_mass_absence"].summary
    assert world.sweep().held == 30 - blocked
    assert sum(contact.email_blacklisted for contact in world.account.contacts.values()) == blocked


@pytest.mark.long
def test_a_deletion_that_takes_many_tries_counts_once_towards_the_brake(running):
    world = running
    world.shop.delete_customer(world.ada)
    world.announce("customers/delete", world.ada)
    for _ in range(12):
        world.sandbox.fail("brevo", Status(401), method="PUT")
        with pytest.raises(Stop):
            world.webhooks()
    world.webhooks()
    assert is_blocked(world, ADA)


@pytest.mark.parametrize("obstacle", ["draft", "backfill"])
def test_a_sync_that_cannot_run_still_delivers_an_announced_opt_out_and_nothing_else(running, obstacle):
    world = running
    world.announce("customers/create", world.shop.add_customer("new@example.com"))
    if obstacle == "draft":
        world.configure(require_double_opt_in=True)
    else:
        world.hold(CONTACTS, "a backfill")
    world.shop.update_customer(world.ada, consent="UNSUBSCRIBED", touch=False)
    world.announce("customers_email_marketing_consent/update", world.ada)

    assert queue_runs.is_due(world.sync())
    assert world.webhooks() is None

    assert is_blocked(world, ADA)
    assert world.account.contact("new@example.com") is None
    assert (queue_runs.is_due(world.sync()), len(dump(world)["tajo_due"])) == (False, 2)


def test_a_pause_holds_everything_until_the_sync_is_published(running):
    world = running
    pause.by_hand(world.sync(), "Ada")
    world.shop.update_customer(world.ada, consent="UNSUBSCRIBED")
    world.announce("customers/update", world.ada)
    assert not queue_runs.is_due(world.sync())
    world.webhooks()
    assert world.sandbox.log == []
    world.publish(CONTACTS)
    world.webhooks()
    assert is_blocked(world, ADA)


def test_a_failed_run_is_short_keeps_its_work_and_pauses_nothing(running):
    world, began_at = running, running.clock.now()
    world.configure(health={"pause_after_failures": 1})
    world.announce("customers/create", world.shop.add_customer("new@example.com"))
    world.sandbox.chaos = lambda call: Status(503)
    with pytest.raises(Stop):
        world.webhooks()
    world.sandbox.chaos = None

    assert (world.clock.now() - began_at).total_seconds() < 60
    assert (pause.enforce(world.sync()), queue_runs.is_due(world.sync())) == (False, False)
    world.clock.advance(minutes=6)
    assert queue_runs.is_due(world.sync())
    world.webhooks()
    assert is_mailable(world, "new@example.com")


@pytest.mark.long
def test_a_death_at_any_moment_loses_no_webhook(running):
    world = running

    def play(number, death):
        world.clock.advance(minutes=20)
        world.shop.update_customer(world.ada, first_name=f"Ada {number}", touch=False)
        world.announce("customers/update", world.ada)
        with death:
            world.webhooks()
        world.tick()
        assert world.account.contact(ADA).attributes["FIRSTNAME"] == f"Ada {number}"
        return death

    events = play(-1, Death(world)).events
    assert (
        sum(
            play(n, Death(world, lambda so_far, n=n: len(so_far) == n)).has_struck for n in range(len(events))
        )
        > 10
    )


@pytest.mark.long
def test_a_tick_waits_for_a_webhook_run_instead_of_being_skipped(running):
    world = running
    holder = world.hold(CONTACTS, "short", policies.QUEUE)
    world.note_progress = lambda *report: holder.finish()
    world.reload()
    assert world.tick(after_minutes=0).is_caught_up


@pytest.mark.long
def test_queue_runs_keep_no_sync_fresh_and_hide_no_change_from_the_zero_record_check(running):
    world = running
    for number in range(12):
        world.clock.advance(minutes=5)
        world.shop.update_customer(world.ada, first_name=f"Ada {number}")
        world.announce("customers/update", world.ada)
        world.webhooks()
        world.tick(after_minutes=10)
    assert all(judge(world.sync())[name].passed for name in ("records_arriving", "webhooks_arriving"))

    world.clock.advance(hours=25)
    world.announce("customers/update", world.ada)
    world.webhooks()
    assert not judge(world.sync())["fresh"].passed


@pytest.mark.long
def test_a_check_warns_once_webhooks_have_arrived_and_then_stop(running):
    world = running

    def three_unannounced_changes():
        for _ in range(3):
            world.clock.advance(minutes=1)
            world.shop.add_customer()
            world.tick()
        return judge(world.sync())["webhooks_arriving"]

    assert three_unannounced_changes().passed
    world.announce("customers/update", world.ada)
    world.webhooks()
    assert "no webhook announced" in three_unannounced_changes().actual

    world.announce("customers/create", world.shop.add_customer())
    world.tick()
    assert judge(world.sync())["webhooks_arriving"].passed
