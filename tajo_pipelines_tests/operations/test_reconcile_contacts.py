import pytest

from tajo_pipelines.errors import Unreadable
from tajo_pipelines.operations import reconcile
from tajo_pipelines.sandbox.faults import BlankPage, DropRecords, GraphQLError

from ..engine.support import once
from ..world import Crash
from .planting import contacts_of, found, is_blocked, is_mailable, repaired, synced_customers


def withdraw_silently(world, customers):
    for customer in customers:
        world.shop.update_customer(customer.id, consent="UNSUBSCRIBED", touch=False)


def is_walk(call):
    """As opposed to a look for withdrawals, which is sorted by time."""
    return call.operation == "CustomersPage" and call.body["variables"]["sort"] == "ID"


def pages_read(world):
    return sum(map(is_walk, world.sandbox.log))


@pytest.mark.long_cases
@pytest.mark.parametrize("budget", [{"requests": 22}, {"seconds": 20}], ids=str)
def test_a_sweep_goes_on_after_its_budget_and_says_how_much_it_has_covered(world, budget):
    customers = synced_customers(world, 60, sweep={"max_vanished_share": 0.5})
    withdrawn, deleted = customers[::5], customers[1::6]
    withdraw_silently(world, withdrawn := [c for c in withdrawn if c not in deleted])
    for customer in deleted:
        world.shop.delete_customer(customer.id)
    world.configure(budget=budget, read={"page_size": 2})
    world.sandbox.on_call = lambda call: world.clock.advance(seconds=1)

    covered = []
    while not (progress := world.sweep(is_scheduled=True)).finished_at:
        assert reconcile.is_due(world.sync())
        covered.append(progress.compared)
        assert len(covered) < 40, "it makes no headway"
        world.clock.advance(hours=1)

    assert covered == sorted(covered)
    assert any(0 < compared < 50 for compared in covered)
    assert (progress.compared, progress.total) == (50, 50)
    assert found(progress) == {"missed_withdrawal": 10, "customer_gone": 10}
    assert (progress.queued, progress.unrepaired, world.sandbox.writes()) == (20, {}, [])
    world.configure(budget={})
    world.tick()
    assert all(is_blocked(world, customer.email) for customer in withdrawn + deleted)
    assert len(world.sandbox.writes()) == 20


def test_a_sweep_goes_on_from_its_last_chunk_after_a_crash(each_world):
    world = each_world
    customers = synced_customers(world, 60)
    withdraw_silently(world, withdrawn := customers[::5])
    world.configure(read={"page_size": 1})

    def die_in_the_last_chunk(call):
        if pages_read(world) == 50:
            raise Crash

    world.sandbox.on_call = die_in_the_last_chunk
    with pytest.raises(Crash):
        world.sweep()
    world.sandbox.on_call, before = None, pages_read(world)

    progress = world.sweep()

    assert pages_read(world) - before == 12
    assert (progress.compared, progress.unrepaired) == (60, {})
    assert all(is_blocked(world, customer.email) for customer in withdrawn)
    assert len(world.sandbox.writes()) == len(withdrawn)


def test_a_saved_page_cursor_that_shopify_refuses_starts_the_walk_again(world):
    customers = synced_customers(world, 30)
    withdraw_silently(world, customers[::10])
    world.configure(budget={"requests": 22}, read={"page_size": 1})
    assert 0 < world.sweep().compared < 30
    world.configure(budget={})
    world.sandbox.log.clear()
    world.sandbox.on_call = lambda call: setattr(world.shop, "refuse_cursors", not pages_read(world))

    progress = world.sweep()

    assert (progress.compared, repaired(progress)) == (30, {"missed_withdrawal": 3})
    assert pages_read(world) == 1 + 30


def test_a_sweep_holds_one_chunk_of_four_pages_at_a_time(world):
    withdraw_silently(world, synced_customers(world, 12)[::4])
    world.configure(read={"page_size": 1})
    pages_at_look_up = []
    world.sandbox.on_call = lambda call: "ids" in call.params and pages_at_look_up.append(pages_read(world))
    world.sweep(is_scheduled=True)
    assert sorted(set(pages_at_look_up)) == [4, 8, 12]


@pytest.mark.parametrize("fault", [BlankPage(), DropRecords(every=10)], ids=str)
def test_a_listing_that_shopifys_count_contradicts_blocks_nobody(world, fault):
    synced_customers(world, 20)
    world.sandbox.fail("shopify", fault, when=is_walk, times=2)
    with pytest.raises(Unreadable, match="even when read again"):
        world.sweep()
    assert found(world.sweep()) == {}
    assert world.sandbox.writes() == []


@pytest.mark.parametrize("budget", [{}, {"seconds": 10}], ids=str)
def test_a_listing_that_is_short_once_is_read_again_by_the_same_sweep(world, budget):
    customers = synced_customers(world, 20)
    withdraw_silently(world, customers[:2])
    world.configure(budget=budget, read={"page_size": 2})
    world.sandbox.on_call = lambda call: world.clock.advance(seconds=1)
    world.sandbox.fail("shopify", DropRecords(every=2), when=is_walk)

    runs = [world.sweep(is_scheduled=True)]
    while not runs[-1].finished_at and len(runs) < 20:
        runs.append(world.sweep(is_scheduled=True))

    assert (len(runs) > 1) == bool(budget)
    assert (runs[-1].began_at, runs[-1].compared) == (runs[0].began_at, 20)
    assert found(runs[-1]) == {"missed_withdrawal": 2}
    assert pages_read(world) == 20


def test_a_customer_missing_from_the_listing_is_asked_for_by_id_before_being_called_gone(world):
    customers = synced_customers(world, 100)
    withdraw_silently(world, customers[-1:])
    world.sandbox.fail("shopify", DropRecords(every=100), when=is_walk)
    assert found(world.sweep(repair=False)) == {"missed_withdrawal": 1}
    assert len(world.sandbox.calls(operation="CustomersByIds")) == 1


def test_an_error_from_shopify_is_not_taken_for_a_deletion(world):
    world.shop.delete_customer(synced_customers(world, 3)[0].id)
    world.sandbox.fail(
        "shopify", GraphQLError("INTERNAL_SERVER_ERROR"), operation="CustomersByIds", times=None
    )
    assert found(world.sweep()) == {"rejected": 1}
    assert world.sandbox.writes() == []


@pytest.mark.parametrize("moment", ["listing Brevo", "walking Shopify"])
def test_a_tick_delivers_an_opt_out_while_a_sweep_is_at_work(world, moment):
    first, *_ = synced_customers(world, 30)
    world.configure(read={"page_size": 1})
    was_blocked = []

    def opt_out_and_tick():
        world.shop.update_customer(first.id, consent="UNSUBSCRIBED")
        world.tick(after_minutes=1)
        was_blocked.append(is_blocked(world, first.email))

    is_listing = moment == "listing Brevo"
    once(
        world,
        lambda call: "offset" in call.params if is_listing else pages_read(world) == 10,
        opt_out_and_tick,
    )
    progress = world.sweep()

    assert was_blocked == [True]
    assert is_blocked(world, first.email)
    assert (len(world.sandbox.writes()), progress.unrepaired) == (1, {})


def test_a_sweep_that_only_reports_lets_the_schedule_run_and_blames_it_for_nothing(world):
    customer, _ = synced_customers(world, 2)

    def edit_and_tick(call):
        if call.operation == "CustomersPage":
            world.sandbox.on_call = None
            world.shop.update_customer(customer.id, first_name="Newer")
            world.tick(after_minutes=1)

    world.sandbox.on_call = edit_and_tick
    assert found(world.sweep(repair=False)) == {}
    assert world.account.contact(customer.email).attributes["FIRSTNAME"] == "Newer"


def test_a_change_that_the_schedule_has_yet_to_read_is_only_waiting(world):
    world.shop.update_customer(synced_customers(world, 1)[0].id, first_name="Newer")
    report = world.sweep(repair=False)
    assert (found(report), report.unrepaired) == ({"waiting": 1}, {})


def test_a_sweep_retries_a_rejected_contact(world):
    world.shop.add_customer("ada@example.com", at=world.clock.ago(days=1))
    world.account.refused_emails.add("ada@example.com")
    synced_customers(world, 0)
    progress = world.sweep()
    assert (found(progress), repaired(progress)) == ({"rejected": 1}, {})

    world.account.refused_emails.clear()
    assert repaired(world.sweep()) == {"rejected": 1}
    assert is_mailable(world, "ada@example.com")


def test_what_someone_did_in_brevo_is_reported_and_never_undone(world):
    world.shop.add_customer("sms@example.com", phone="+33612345678", sms_consent="SUBSCRIBED")
    world.shop.add_customer("deleted@example.com")
    world.shop.add_customer("left@example.com")
    synced_customers(world, 0)
    world.account.stop_sms("sms@example.com")
    world.account.delete_contact("deleted@example.com")
    world.account.unsubscribe("left@example.com")
    world.account.add_contact("another-tools@example.com")

    for _ in range(2):
        progress = world.sweep()
        assert found(progress) == {"subscribed_but_blocked": 2, "contact_deleted": 1}
        assert (repaired(progress), progress.unrepaired) == ({}, {})
    assert world.sandbox.writes() == []


def test_a_withdrawn_contact_that_someone_unblocked_is_blocked_again(world):
    (customer,) = synced_customers(world, 1)
    world.shop.update_customer(customer.id, consent="UNSUBSCRIBED")
    world.tick()
    world.account.contact(customer.email).email_blacklisted = False
    assert repaired(world.sweep()) == {"missed_withdrawal": 1}
    assert is_blocked(world, customer.email)


def test_a_silent_resubscription_lifts_only_our_own_block(world):
    ours, theirs = customers = synced_customers(world, 2)
    withdraw_silently(world, customers)
    world.sweep()
    world.clock.advance(hours=1)
    world.account.unsubscribe(theirs.email)
    for customer in customers:
        world.shop.update_customer(customer.id, consent="SUBSCRIBED", touch=False)

    assert found(world.sweep()) == {"drifted": 1, "subscribed_but_blocked": 1}
    assert is_mailable(world, ours.email)
    assert is_blocked(world, theirs.email)


def test_a_survivor_who_takes_the_losers_address_keeps_it_mailable(world):
    survivor, loser = synced_customers(world, 2)
    left, taken = survivor.email, loser.email
    world.shop.merge_customers(survivor.id, loser.id, touch=False)
    world.shop.update_customer(survivor.id, email=taken, touch=False)

    assert world.sweep().unrepaired == {}
    assert is_mailable(world, taken)
    assert is_blocked(world, left)
    assert found(world.sweep()) == {}


def test_someone_whose_contact_the_sweep_hands_on_gets_another_in_the_same_sweep(world):
    texted = {"consent": "PENDING", "phone": "+33612345678", "sms_consent": "SUBSCRIBED"}
    leaver = world.shop.add_customer("old@example.com", **texted)
    heir = world.shop.add_customer("heir@example.com", consent="PENDING")
    synced_customers(world, 0)
    world.shop.update_customer(leaver, email="new@example.com")
    world.tick()
    world.shop.update_customer(heir, email="old@example.com", consent="SUBSCRIBED", touch=False)

    world.sweep()

    assert is_mailable(world, "old@example.com")
    _, sms_blocked, _, attributes = contacts_of(world)["new@example.com"]
    assert (sms_blocked, attributes["SMS"].lstrip("+")) == (False, "33612345678")


def test_a_shared_number_is_not_a_difference_until_it_is_free(world):
    holder = world.account.add_contact("holder@example.com", attributes={"SMS": "+33612345678"})
    world.shop.add_customer("ada@example.com", phone="+33612345678", sms_consent="SUBSCRIBED")
    synced_customers(world, 0)
    assert found(world.sweep()) == {}
    assert world.sandbox.writes() == []

    world.account.delete_contact(holder.email)
    assert world.sweep().unrepaired == {}
    _, sms_blocked, _, attributes = contacts_of(world)["ada@example.com"]
    assert (sms_blocked, attributes["SMS"].lstrip("+")) == (False, "33612345678")


def test_a_sweep_is_due_once_a_day_and_only_while_the_sync_may_run(world):
    assert not reconcile.is_due(world.sync())
    world.publish()
    assert reconcile.is_due(world.sync())
    world.sweep()
    world.clock.advance(hours=23)
    assert not reconcile.is_due(world.sync())
    world.clock.advance(minutes=59)
    assert reconcile.is_due(world.sync())
