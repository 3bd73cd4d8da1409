"""Preview and publish, as a person or a CI job uses them."""

import pytest

from ..world import CONTACTS, ORDERS


def digests(ending):
    return [f"--digest={entry['digest']}" for entry in ending.json]


def test_preview_counts_by_reason_shows_payloads_warns_and_writes_nothing(live):
    live.shop.add_customer("new@example.com", first_name="[red]Zoë\x1b[2J")
    live.shop.add_customer("never@example.com", consent="NOT_SUBSCRIBED")
    live.shop.add_customer("gone@example.com", consent="UNSUBSCRIBED")
    live.shop.add_customer("known@example.com")
    for email in ("gone@example.com", "known@example.com"):
        live.account.add_contact(email)

    counts = live.tajo("preview", CONTACTS, "--json").json["counts"]
    text = live.tajo("preview", CONTACTS, "--payloads", 4).out

    assert {(count["action"], count["reason"]): count["records"] for count in counts} == {
        ("create", None): 1,
        ("update", None): 1,
        ("block", None): 1,
        ("filtered", "no_consent"): 1,
    }
    assert all(part in text for part in ("Not a sample", "[red]Zoë", "automations", "tajo publish"))
    assert "\x1b" not in text
    assert live.sandbox.writes() == []


def test_preview_says_when_it_is_a_sample(live):
    live.shop.seed(customers=260, plain=True)

    assert "A sample: the 250 last changed, of 260" in live.tajo("preview", CONTACTS).out
    assert live.tajo("preview", CONTACTS, "--full", "--json").json["examined"] == 260


def test_only_the_previewed_rule_can_be_published(live):
    assert "never been previewed" in live.tajo("publish", CONTACTS).err
    live.tajo("preview", CONTACTS)
    live.configure(attributes={"FIRSTNAME": "last_name"})

    ending = live.tajo("publish", CONTACTS)

    assert (ending.code, "changed since it was previewed" in ending.err) == (1, True)


def test_a_missing_attribute_is_named_by_preview_and_bars_publishing(live):
    live.configure(attributes={"CITY": "city"})

    for command in ("preview", "publish"):
        ending = live.tajo(command, CONTACTS)
        assert (ending.code, "no attribute CITY" in ending.text) == (1, True)


def test_preview_shows_the_difference_from_the_published_rule(live):
    live.publish()
    live.configure(attributes={"FIRSTNAME": "last_name", "SMS": "phone"})

    text = live.tajo("preview", CONTACTS).out

    assert "attributes.FIRSTNAME: first_name -> last_name" in text
    assert "attributes.LASTNAME: last_name -> (none)" in text


def test_ci_publishes_exactly_what_was_reviewed_elsewhere(live):
    live.shop.add_customer("ada@example.com")
    review = live.tajo("preview", "--all", "--json")
    assert "ada@" not in review.out
    live.variables["TAJO_HOME"] += "-production"
    live.configure(ORDERS, buyers="all")

    ending = live.tajo("publish", "--all", *digests(review))

    assert (ending.code, "not the one that was reviewed" in ending.err) == (1, True)
    assert [entry["state"] for entry in live.tajo("status", "--json").json["syncs"]] == ["draft", "draft"]


def test_publishing_all_leaves_a_paused_sync_paused(live):
    live.publish()
    live.tajo("pause", CONTACTS)

    ending = live.tajo("publish", "--all")

    assert (ending.code, "Still paused" in ending.out) == (0, True)
    assert live.tajo("status", CONTACTS, "--json").json["syncs"][0]["state"] == "paused"


def test_a_changed_contacts_rule_starts_again_from_the_first_customer(live):
    live.shop.seed(customers=3, plain=True)
    live.publish()
    live.tick()
    live.configure(attributes={"FIRSTNAME": "city"})
    live.publish(CONTACTS)
    live.tick()

    cities = sorted(customer.address["city"] for customer in live.shop.customers.values())
    assert sorted(contact.attributes["FIRSTNAME"] for contact in live.account.contacts.values()) == cities


def test_two_shops_cannot_share_an_account_under_two_names(live):
    live.variables["OTHER"] = live.sandbox.add_shop("other.myshopify.com", "other-token").access_token
    other = {"domain": "other.myshopify.com", "access_token_env": "OTHER"}
    live.rules["shops"]["other"] = live.rules["shops"]["acme"] | other
    live.rules["brevo_accounts"]["alias"] = dict(live.rules["brevo_accounts"]["main"])
    live.configure(ORDERS, shop="other", brevo_account="alias")
    live.tajo("preview", "--all")

    ending = live.tajo("publish", "--all")

    assert (ending.code, "two shops would fight" in ending.err) == (2, True)


@pytest.mark.parametrize("arguments", [[], [CONTACTS, "--all"], ["acme_contact"]])
def test_an_unclear_choice_of_sync_is_bad_usage(live, arguments):
    assert live.tajo("publish", *arguments).code == 2
    assert live.sandbox.log == []
