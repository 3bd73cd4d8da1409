"""Promise 7: whatever else is wrong with the sync, an opt-out reaches Brevo at the next tick."""

import pytest

from tajo_pipelines.errors import Refused, TajoError
from tajo_pipelines.health import pause
from tajo_pipelines.health.checks import judge
from tajo_pipelines.runs import opt_outs
from tajo_pipelines.sandbox.faults import Status

from ..contacts.helpers import ADA, NEW, TEXTABLE, is_mailable, is_put, is_shut, when
from ..simulation.waiting import only_blocks
from ..world import CONTACTS, LIST_ID
from .stopping import STOPPAGES, edit_the_rule, fail_five_runs, try_to_tick


def subscriber(world, **fields):
    world.publish(CONTACTS)
    ada = world.shop.add_customer(ADA, **fields)
    world.tick()
    world.clock.advance(minutes=1)
    return ada


def consent_check(world):
    return judge(world.sync())["nobody_mailable_without_consent"]


def lane_alone(world):
    return opt_outs.run_pass(world.load().host, CONTACTS, world.caller("lane"), is_sync_down=False)


@pytest.mark.long_cases
@pytest.mark.parametrize("stop", STOPPAGES)
def test_an_opt_out_is_blocked_at_the_next_tick_and_nothing_else_is_written(world, stop):
    ada = subscriber(world)
    stop(world)
    world.shop.add_customer(NEW)
    world.shop.update_customer(ada, consent="UNSUBSCRIBED")
    world.sandbox.log.clear()

    with pytest.raises(TajoError):
        world.tick()

    assert is_shut(world, ADA)
    assert [only_blocks(call) for call in world.sandbox.writes() if call.applied] == [True]


def test_a_subscriber_who_lapses_or_stops_texts_is_blocked_on_that_channel(each_world):
    world = each_world
    ada, bram = subscriber(world, **TEXTABLE), world.shop.add_customer(NEW)
    world.tick()
    edit_the_rule(world)
    world.shop.update_customer(ada, sms_consent="UNSUBSCRIBED")
    world.shop.update_customer(bram, consent="NOT_SUBSCRIBED")

    try_to_tick(world)

    assert is_mailable(world, ADA)
    assert world.account.contact(ADA).sms_blacklisted
    assert is_shut(world, NEW)


def test_the_lane_creates_nobody_even_with_sms_consent(world):
    subscriber(world)
    edit_the_rule(world)
    world.shop.add_customer(NEW, consent="UNSUBSCRIBED", **TEXTABLE)
    world.sandbox.log.clear()

    try_to_tick(world)

    assert world.sandbox.calls(operation="ConsentByIds")
    assert world.sandbox.writes() == []


def test_an_opt_out_with_a_new_address_blocks_the_contact_where_it_is(world):
    ada = subscriber(world)
    edit_the_rule(world)
    world.shop.update_customer(ada, email=NEW, consent="UNSUBSCRIBED")

    try_to_tick(world)

    assert is_shut(world, ADA)
    assert world.account.contact(NEW) is None


def test_a_block_by_the_lane_is_ours_and_lifted_when_the_person_subscribes_again(world):
    ada = subscriber(world)
    fail_five_runs(world)
    world.shop.update_customer(ada, consent="UNSUBSCRIBED")
    try_to_tick(world)
    assert is_shut(world, ADA)
    world.clock.advance(minutes=1)
    world.shop.update_customer(ada, consent="SUBSCRIBED")

    world.publish(CONTACTS)
    world.tick()

    assert is_mailable(world, ADA)


def test_an_opt_out_that_leaves_updated_at_alone_is_found_within_a_day(world):
    ada = subscriber(world)
    world.tick(after_minutes=60)
    edit_the_rule(world)
    world.shop.update_customer(ada, consent="UNSUBSCRIBED", touch=False)

    try_to_tick(world)
    assert is_mailable(world, ADA)
    try_to_tick(world, after_minutes=23 * 60)

    assert is_shut(world, ADA)


def test_an_edit_that_breaks_the_connection_leaves_the_lane_the_one_that_worked(world):
    ada = subscriber(world)
    world.rules["brevo_accounts"]["main"]["api_key_env"] = "NOT_SET"
    world.reload()
    world.shop.update_customer(ada, consent="UNSUBSCRIBED")

    try_to_tick(world)

    assert is_shut(world, ADA)


def test_a_sync_that_was_taken_out_of_the_file_keeps_its_lane(world):
    ada = subscriber(world)
    del world.rules["syncs"][CONTACTS]
    world.reload()
    world.project.save_settings()
    world.shop.update_customer(ada, consent="UNSUBSCRIBED")

    assert lane_alone(world).delivered == 1
    assert is_shut(world, ADA)


def test_tajo_pause_replaces_an_automatic_pause_and_stops_the_lane(each_world):
    world = each_world
    ada = subscriber(world)
    fail_five_runs(world)
    assert pause.by_hand(world.sync(), "Ops", "Wrong shop")
    world.shop.update_customer(ada, consent="UNSUBSCRIBED")
    world.sandbox.log.clear()

    with pytest.raises(Refused, match="Ops paused it: Wrong shop"):
        world.tick()

    assert world.sandbox.log == []
    assert not opt_outs.needs_own_run(world.sync())


def test_a_healthy_sync_pays_nothing_for_the_lane(world):
    ada = subscriber(world)
    world.shop.update_customer(ada, consent="UNSUBSCRIBED")
    world.tick()

    assert is_shut(world, ADA)
    assert not any(call.operation.startswith("Consent") for call in world.sandbox.calls("shopify"))
    assert not opt_outs.needs_own_run(world.sync())


@pytest.mark.long
@pytest.mark.parametrize("is_draft", [False, True], ids=["running", "draft"])
def test_a_refused_opt_out_is_tried_at_every_tick_with_a_red_check_until_it_lands(world, is_draft):
    ada = subscriber(world)
    if is_draft:
        edit_the_rule(world)
    world.shop.update_customer(ada, consent="UNSUBSCRIBED")
    refusal = Status(400, {"code": "invalid_parameter", "message": "No"})
    world.sandbox.fail("brevo", refusal, method="PUT", times=None)

    for _ in range(21):
        world.sandbox.log.clear()
        try_to_tick(world)
        assert world.sandbox.writes()
        assert (consent_check(world).passed, consent_check(world).severity) == (False, "error")
    world.sandbox.heal()
    try_to_tick(world)

    assert is_shut(world, ADA)
    assert consent_check(world).passed


@pytest.mark.long
def test_many_refused_opt_outs_keep_the_check_red_though_the_run_calls_the_sync_broken(world):
    world.publish(CONTACTS)
    people = [world.shop.add_customer() for _ in range(25)]
    world.tick()
    for person in people:
        world.shop.update_customer(person, consent="UNSUBSCRIBED")
    world.sandbox.fail("brevo", Status(400, {"code": "invalid_parameter"}), method="PUT", times=None)

    try_to_tick(world)
    assert "25 refused by Brevo" in consent_check(world).actual
    world.sandbox.heal()
    try_to_tick(world)

    assert all(contact.email_blacklisted for contact in world.account.contacts.values())


def test_an_opt_out_with_an_older_updated_at_is_confirmed_by_id_and_applied(world):
    ada = subscriber(world)
    world.shop.update_customer(ada, first_name="Edited")
    world.tick(after_minutes=1)
    world.shop.update_customer(ada, consent="UNSUBSCRIBED", at=world.clock.ago(minutes=3))

    world.tick(after_minutes=1)

    assert world.sandbox.calls(operation="CustomersByIds")
    assert is_shut(world, ADA)


def test_a_create_from_older_data_is_dropped_once_the_lane_has_seen_the_opt_out(each_world):
    world = each_world
    subscriber(world)
    bram = world.shop.add_customer(NEW)

    def opt_out():
        world.clock.advance(seconds=2)
        world.shop.update_customer(bram, consent="UNSUBSCRIBED")
        lane_alone(world)

    when(world, lambda call: call.path.endswith(NEW), opt_out)
    world.tick()

    assert world.shop.customers[bram].consent == "UNSUBSCRIBED"
    assert world.account.contact(NEW) is None


def test_an_opt_out_stays_waiting_while_an_unblock_is_in_flight_and_then_lands(each_world):
    world = each_world
    ada = subscriber(world)
    world.shop.update_customer(ada, consent="UNSUBSCRIBED")
    world.tick()
    world.shop.update_customer(ada, consent="SUBSCRIBED")
    passes = []

    def opt_out():
        world.clock.advance(seconds=2)
        world.shop.update_customer(ada, consent="UNSUBSCRIBED")
        passes.append(lane_alone(world))

    when(world, is_put, opt_out, has_landed=False)
    world.tick()

    assert passes[0].waiting == 1
    assert is_shut(world, ADA)


def test_a_subscriber_whom_only_the_lane_can_read_is_blocked_at_the_address_that_they_left(world):
    world.account.add_contact(ADA, list_ids=[LIST_ID])
    ada = world.shop.add_customer(ADA, locale=None)
    world.publish(CONTACTS)
    assert world.tick().reasons == {"rejected: malformed_record": 1}
    world.tick()
    assert is_mailable(world, ADA)

    world.shop.update_customer(ada, email=NEW, consent="UNSUBSCRIBED")
    world.tick()

    assert is_shut(world, ADA)


def test_an_opt_out_from_before_the_first_publish_lands_though_the_first_run_fails(world):
    world.account.add_contact(ADA, list_ids=[LIST_ID])
    world.shop.add_customer(ADA, consent="UNSUBSCRIBED")
    world.clock.advance(days=2)
    world.publish(CONTACTS)
    del world.account.attributes["LASTNAME"]

    with pytest.raises(TajoError, match="LASTNAME"):
        world.tick()

    assert is_shut(world, ADA)
