"""What has gone wrong for other people who write contacts to Brevo, or read customers from Shopify."""

import pytest

from tajo_pipelines.errors import Stop
from tajo_pipelines.sandbox import faults

from ..world import CONTACTS, LIST_ID
from .helpers import (
    ADA,
    NEW,
    NUMBER,
    TEXTABLE,
    change,
    is_mailable,
    is_put,
    is_shut,
    listed_as,
    number_open_to_texts,
    synced,
    when,
)


@pytest.fixture(params=["duplicate_parameter", "invalid_parameter"])
def clashing(world, request):
    world.account.clash_code = request.param
    return world


def test_a_duplicate_error_is_never_counted_as_delivery(clashing):
    world = clashing
    when(
        world,
        lambda call: call.path == "/contacts" and call.method == "POST",
        lambda: world.account.add_contact(ADA),
        has_landed=False,
    )
    synced(world)

    assert [(call.method, call.status) for call in world.sandbox.writes()] == [("POST", 400), ("PUT", 204)]
    assert len(world.account.contacts) == 1
    assert is_mailable(world, ADA)


def test_a_blocked_contact_that_appears_just_before_our_create_stays_blocked(clashing):
    world = clashing
    when(
        world,
        lambda call: call.path == "/contacts" and call.method == "POST",
        lambda: world.account.add_contact(ADA, email_blacklisted=True, sms_blacklisted=True),
        has_landed=False,
    )
    ada = synced(world)
    assert change(world, ada, **TEXTABLE) == []


def test_an_update_answered_with_no_body_succeeds_and_keeps_the_contacts_id(world):
    ada = synced(world)
    for name in ("Second", "Third"):
        [update] = change(world, ada, first_name=name)
        assert (update.path, update.status, update.reply) == ("/contacts/1", 204, None)
        assert listed_as(world, ada) == ("delivered", "updated")


def test_a_contact_that_vanishes_just_before_its_update_sinks_no_other(world):
    ids = [world.shop.add_customer(address) for address in (ADA, NEW)]
    world.tick()
    for id_ in ids:
        world.shop.update_customer(id_, first_name="Edited")
    when(world, is_put, lambda: world.account.delete_contact(ADA), has_landed=False)
    world.tick()

    assert [(c.email, c.attributes["FIRSTNAME"]) for c in world.account.contacts.values()] == [
        (NEW, "Edited")
    ]
    assert listed_as(world, ids[0]) == ("filtered", "contact_deleted")


@pytest.mark.parametrize(("kind", "code"), [(None, "attribute_missing"), ("float", "attribute_mistyped")])
def test_an_attribute_that_brevo_would_drop_stops_the_run_before_any_write(world, kind, code):
    del world.account.attributes["LASTNAME"]
    world.account.attributes |= {"LASTNAME": kind} if kind else {}
    with pytest.raises(Stop, match="LASTNAME") as stop:
        synced(world)
    assert stop.value.code == code
    assert world.sandbox.writes() == []


def test_a_shared_number_is_left_out_and_merges_nobody(clashing):
    world = clashing
    theirs = world.account.add_contact(NEW, attributes={"SMS": NUMBER})
    ada = synced(world, **TEXTABLE)

    assert is_mailable(world, ADA)
    assert number_open_to_texts(world, ADA) is None
    assert world.account.contact(NEW) is theirs
    assert listed_as(world, ada) == ("delivered", "number_shared")
    assert len(world.sandbox.writes()) == 2


def test_an_opt_out_lands_although_the_number_in_the_same_write_is_shared(clashing):
    world = clashing
    world.account.add_contact(NEW, attributes={"SMS": NUMBER})
    change(world, synced(world), consent="UNSUBSCRIBED", **TEXTABLE)
    assert is_shut(world, ADA)


def test_an_opt_out_lands_although_brevo_refuses_the_rest_of_the_write(world):
    ada = synced(world, **TEXTABLE)
    refusal = faults.Status(400, {"code": "invalid_parameter", "message": "Invalid attribute value"})
    world.sandbox.fail(
        "brevo", refusal, method="PUT", times=None, when=lambda call: "attributes" in call.body
    )
    change(world, ada, consent="UNSUBSCRIBED", first_name="Edited")
    assert is_shut(world, ADA)
    assert listed_as(world, ada) == ("rejected", "invalid_parameter")


@pytest.mark.parametrize(
    ("phone", "reason", "writes"), [("123", "number_invalid", 1), (NUMBER, "number_refused", 2)]
)
def test_a_bad_number_does_not_sink_the_contact(world, phone, reason, writes):
    world.account.refused_phones.add(NUMBER)
    ada = synced(world, phone=phone, sms_consent="SUBSCRIBED")
    assert is_mailable(world, ADA)
    assert listed_as(world, ada) == ("delivered", reason)
    assert len(world.sandbox.writes()) == writes


def test_an_unchanged_address_is_never_sent_as_an_attribute(world):
    ada = synced(world)
    writes = change(world, ada, first_name="Edited") + change(world, ada, consent="UNSUBSCRIBED")
    assert [list(call.body.get("attributes", ())) for call in writes] == [["FIRSTNAME"], []]


def test_a_list_member_is_not_added_again(world):
    world.account.add_contact(ADA, list_ids=[LIST_ID])
    synced(world)
    assert [("listIds" in call.body, call.status) for call in world.sandbox.writes()] == [(False, 204)]
    assert world.account.automations == []


def test_an_address_that_brevos_proxy_will_not_look_up_is_listed_and_then_found_by_the_sweep(world):
    address = "ada@example.zip"
    world.account.add_contact(address)
    world.sandbox.fail("brevo", faults.Status(403, "<html>"), path=f"/contacts/{address}", times=None)
    assert listed_as(world, synced(world, address)) == ("rejected", "email_taken")
    assert len(world.sandbox.writes()) == 2

    world.sweep()
    assert is_mailable(world, address)


def test_a_refused_ip_address_stops_the_run_and_loses_nobody(world):
    world.account.ip_blocked = True
    with pytest.raises(Stop, match="IP address; the key itself is not at fault"):
        synced(world)
    world.account.ip_blocked = False
    world.tick(after_minutes=60)
    assert is_mailable(world, ADA)


def test_a_validation_error_is_final_for_that_version_and_holds_up_no_other(world):
    world.account.refused_emails.add(ADA)
    ada = world.shop.add_customer(ADA)
    synced(world, NEW)
    world.backfill()
    world.tick()

    assert sorted(call.status for call in world.sandbox.writes()) == [201, 400]
    assert is_mailable(world, NEW)
    assert listed_as(world, ada) == ("rejected", "invalid_parameter")

    change(world, ada, email="mended@example.com")
    assert is_mailable(world, "mended@example.com")


@pytest.mark.parametrize("switch", ["day_granular_customers", "inclusive_bounds"])
def test_a_filter_that_shopify_widens_neither_hides_nor_repeats_a_change(world, switch):
    setattr(world.shop, switch, True)
    ada = synced(world)
    assert len(change(world, ada, first_name="Edited")) == 1
    world.tick()
    world.backfill(first=world.clock.now().date())
    assert len(world.sandbox.writes()) == 1


@pytest.mark.parametrize(("lag_seconds", "needs_sweep"), [(7, False), (3_000, True)])
def test_a_withdrawal_that_the_search_index_trails_is_not_lost(world, lag_seconds, needs_sweep):
    ada = synced(world)
    world.tick(after_minutes=60)
    world.shop.index_lag_seconds = lag_seconds
    world.shop.update_customer(ada, consent="UNSUBSCRIBED")
    world.tick(after_minutes=0)
    assert is_mailable(world, ADA)

    if needs_sweep:
        world.clock.advance(days=1)
        world.sweep()
    else:
        world.tick()
    assert is_shut(world, ADA)


def test_runs_with_a_small_budget_get_through_customers_who_share_one_second(world):
    world.configure(CONTACTS, read={"page_size": 2}, budget={"writes": 2})
    for _ in range(5):
        world.shop.add_customer()
    for _ in range(3):
        world.tick()
    assert len(world.account.contacts) == len(world.sandbox.writes()) == 5
