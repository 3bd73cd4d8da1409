"""A changed rule over an existing audience: by import where that is safe, and new changes first."""

import pytest

from tajo_pipelines.operations.doctor import examination
from tajo_pipelines.operations.erase import person as erase_person
from tajo_pipelines.operations.erase.erasure import erase
from tajo_pipelines.operations.explain import explain
from tajo_pipelines.operations.preview import preview
from tajo_pipelines.sandbox.faults import LostReply

from ..engine.death import die_during_a_write
from ..operations.planting import is_blocked, is_mailable, synced_customers
from ..world import CONTACTS, LIST_ID

OWNER = "owner@example.com"


def live_test(world):
    diagnosis = examination.examine(world.project.host, [world.sync()], live_address=OWNER)
    return next(finding for finding in diagnosis.findings if finding.code == "updating_import")


def add_attribute(world, source=None, type_="text"):
    world.account.attributes["SOURCE"] = type_
    attributes = world.rules["syncs"][CONTACTS]["attributes"] | {"SOURCE": source or {"value": "shopify"}}
    world.configure(attributes=attributes)
    world.publish(CONTACTS)


def imports(world):
    return [call.body for call in world.sandbox.calls(path="/contacts/import")]


def values(world):
    return {contact.attributes.get("SOURCE") for contact in world.account.contacts.values()}


def when_the_import_is_sent(world, deed):
    world.account.import_rows_per_second = 1
    world.sandbox.on_call = lambda call: call.path == "/contacts/import" and deed()


@pytest.fixture
def audience(world):
    world.account.import_lifts_block = world.account.import_undoes_list_unsubscribe = False
    world.people = synced_customers(world, 30, bulk={"min_contacts": 10})
    assert "large updates will go by import" in live_test(world).message
    return world


def test_a_new_attribute_reaches_everyone_in_one_import_that_is_read_back(audience):
    world = audience
    add_attribute(world)
    assert preview(world.sync()).estimate.route == "30 by import"
    world.sandbox.log.clear()

    assert world.tick().reasons == {"delivered: updated": 30}

    assert values(world) == {"shopify"}
    assert [call.path for call in world.sandbox.writes()] == ["/contacts/import"]
    assert {tuple(row["attributes"]) for row in imports(world)[0]["jsonBody"]} == {("SOURCE",)}
    assert len(world.sandbox.calls("brevo")) < 15
    assert all(c.sms_blacklisted and not c.email_blacklisted for c in world.account.contacts.values())
    assert world.sweep().differences == {}


@pytest.mark.long_cases
@pytest.mark.parametrize("why_not", ["never tried", "lifts blocks", "list unsubscribes since", "tried again"])
def test_without_a_passed_trial_updates_go_one_by_one(world, why_not):
    world.account.import_lifts_block = why_not == "lifts blocks"
    people = synced_customers(world, 30, bulk={"min_contacts": 10})
    if why_not != "never tried":
        live_test(world)
    if why_not == "tried again":
        world.account.import_lifts_block = True
        live_test(world)
    if why_not == "list unsubscribes since":
        world.account.unsubscribe_from_list(people[0].email, LIST_ID)
    add_attribute(world)
    world.tick()
    assert (imports(world), values(world)) == ([], {"shopify"})


@pytest.mark.parametrize("undoes", [True, False])
def test_an_account_with_list_unsubscribes_must_show_that_they_are_kept(world, undoes):
    world.account.import_lifts_block, world.account.import_undoes_list_unsubscribe = False, undoes
    people = synced_customers(world, 30, bulk={"min_contacts": 10})
    world.account.unsubscribe_from_list(people[0].email, LIST_ID)
    assert "+tajo-list" in live_test(world).fix
    world.account.add_contact("owner+tajo-list@example.com", list_ids=[LIST_ID])
    world.account.unsubscribe_from_list("owner+tajo-list@example.com", LIST_ID)
    live_test(world)

    add_attribute(world)
    world.tick()

    assert bool(imports(world)) != undoes
    assert LIST_ID not in world.account.contact(people[0].email).list_ids


def test_only_plain_updates_of_mailable_members_are_imported(audience):
    world, shop, account = audience, audience.shop, audience.account
    blocked, unlisted, deleted, leaver, mover, blanked, *rest = world.people
    account.unsubscribe(blocked.email)
    account.remove_from_list(unlisted.email, LIST_ID)
    account.delete_contact(deleted.email)
    shop.update_customer(leaver.id, consent="UNSUBSCRIBED")
    shop.update_customer(mover.id, email="moved@example.com")
    shop.update_customer(blanked.id, last_name=None)
    add_attribute(world)

    world.tick()

    assert {row["email"] for body in imports(world) for row in body["jsonBody"]} == {c.email for c in rest}
    assert is_blocked(world, leaver.email)
    assert is_mailable(world, "moved@example.com")
    assert "LASTNAME" not in account.contact(blanked.email).attributes
    assert (account.contact(deleted.email), account.contact(unlisted.email).list_ids) == (None, set())


def test_false_goes_one_by_one_because_an_import_drops_it(audience):
    add_attribute(audience, {"value": "false"}, "boolean")
    audience.tick()
    assert (imports(audience), values(audience)) == ([], {False})


def test_a_row_that_the_import_drops_is_written_singly(audience):
    audience.account.import_drops.add(audience.people[0].email)
    add_attribute(audience)
    audience.tick()
    assert (values(audience), len(audience.sandbox.calls("brevo", "PUT"))) == ({"shopify"}, 1)


def test_a_contact_deleted_during_the_import_comes_back_blocked_and_is_reported(audience):
    world, deleted = audience, audience.people[0]
    add_attribute(world)
    when_the_import_is_sent(world, lambda: world.account.delete_contact(deleted.email))

    assert world.tick().reasons["delivered: recreated_by_import"] == 1

    world.sweep()
    assert is_blocked(world, deleted.email)
    assert explain(world.sync(), deleted.id).stories[0].reason == "recreated_by_import"


def test_opt_outs_on_either_side_during_the_import_hold(audience):
    world, (in_brevo, in_shopify, *_) = audience, audience.people
    add_attribute(world)

    def opt_out():
        world.account.unsubscribe(in_brevo.email)
        world.shop.update_customer(in_shopify.id, consent="UNSUBSCRIBED")

    when_the_import_is_sent(world, opt_out)
    world.tick()
    world.tick()
    assert world.account.contact(in_brevo.email).email_blacklisted
    assert is_blocked(world, in_shopify.email)


def test_an_erasure_waits_for_an_open_import(audience):
    world, person = audience, audience.people[0]
    add_attribute(world)
    world.account.import_rows_per_second = 0.1
    die_during_a_write(world, world.tick)
    world.clock.advance(minutes=1)

    def attempt():
        return erase(erase_person.find(world.project.syncs.values(), person.email), world.is_alive)

    assert "import" in attempt().unfinished[0]
    world.tick()
    assert not attempt().unfinished
    world.tick()
    assert world.account.contact(person.email) is None


def test_an_import_whose_reply_is_lost_is_not_repeated(audience):
    add_attribute(audience)
    audience.sandbox.fail("brevo", LostReply(), path="/contacts/import")
    audience.tick()
    assert (len(audience.sandbox.writes()), values(audience)) == (1, {"shopify"})


@pytest.mark.long_cases
@pytest.mark.parametrize("backlog", ["changed rule", "bulk edit"])
@pytest.mark.long
def test_a_sign_up_overtakes_a_backlog_within_one_interval(world, backlog):
    people = synced_customers(world, 400)
    world.rules["brevo_accounts"]["main"]["requests_per_second"] = 0.2
    world.reload()
    if backlog == "changed rule":
        add_attribute(world)
    else:
        for person in people:
            world.shop.update_customer(person.id, last_name="Edited")
    signed_up = {}

    def sign_up_now_and_then(call):
        if len(world.sandbox.log) % 40 == 0:
            email = f"new{len(signed_up)}@example.com"
            signed_up[email] = world.clock.now()
            world.shop.add_customer(email)

    world.sandbox.on_call = sign_up_now_and_then
    assert not any(world.tick(after_minutes=3).is_caught_up for _ in range(2))
    world.sandbox.on_call = None
    world.tick(after_minutes=3)

    waits = [
        (world.account.contact(email).created_at - at).total_seconds() for email, at in signed_up.items()
    ]
    assert len(waits) > 5
    assert max(waits) < 15 * 60
