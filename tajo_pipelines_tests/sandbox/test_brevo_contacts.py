from urllib.parse import quote

import pytest

ADA, BRAM = "ada@example.com", "bram@example.com"
PHONE = "+33612345678"


def test_create_refuses_a_duplicate_unless_asked_to_update(brevo, account):
    assert brevo.post("/contacts", json={"email": "Ada@Example.com"}).json() == {"id": 1}
    clash = brevo.post("/contacts", json={"email": ADA}).json()
    assert (clash["code"], clash["metadata"]) == ("duplicate_parameter", {"duplicate_identifiers": ["email"]})
    update = brevo.post("/contacts", json={"email": ADA, "updateEnabled": True})
    assert (update.status_code, update.content, len(account.contacts)) == (204, b"", 1)
    assert not account.contact(ADA).email_blacklisted


def test_unknown_and_mistyped_attributes_vanish_and_a_blank_clears(brevo, account):
    account.attributes |= {"SPENT": "float", "SINCE": "date"}
    attributes = {"FIRSTNAME": "Ada", "FNAME": "Ada", "SPENT": "12.5", "SINCE": "2026-01-01T10:00:00Z"}
    assert brevo.post("/contacts", json={"email": ADA, "attributes": attributes}).status_code == 201
    assert account.contact(ADA).attributes == {"FIRSTNAME": "Ada"}
    brevo.put("/contacts/1", json={"attributes": {"FIRSTNAME": "", "SPENT": 12.5}})
    assert account.contact(ADA).attributes == {"SPENT": 12.5}


@pytest.mark.parametrize("phone", ["0033612345678", "123", "+33699999999"], ids=["shared", "bad", "refused"])
def test_a_phone_can_sink_the_whole_write(brevo, account, phone):
    account.refused_phones.add("+33699999999")
    account.add_contact(BRAM, attributes={"SMS": PHONE})
    ada = account.add_contact(ADA)
    reply = brevo.put(f"/contacts/{ada.id}", json={"emailBlacklisted": True, "attributes": {"SMS": phone}})
    assert (reply.status_code, ada.email_blacklisted) == (400, False)


@pytest.mark.parametrize(
    ("flag_wins", "flag", "blocked"), [(False, True, False), (True, True, True), (True, None, False)]
)
def test_a_rename_lifts_a_block(brevo, account, flag_wins, flag, blocked):
    account.rename_keeps_block_flag = flag_wins
    contact = account.add_contact(ADA, email_blacklisted=True)
    brevo.put("/contacts/1", json={"attributes": {"EMAIL": BRAM}, "emailBlacklisted": flag})
    assert (account.contact(ADA), account.contact(BRAM), contact.email_blacklisted) == (
        None,
        contact,
        blocked,
    )


def test_an_omitted_flag_keeps_an_opt_out_and_false_lifts_it(brevo, account):
    contact = account.add_contact(ADA)
    account.unsubscribe(ADA)
    brevo.put("/contacts/1", json={"listIds": [7]})
    assert contact.email_blacklisted
    brevo.put("/contacts/1", json={"emailBlacklisted": False})
    assert not contact.email_blacklisted


def test_a_contact_is_found_by_each_identifier(brevo, account):
    email = "a/b+c@example.com"
    account.add_contact(email, ext_id="42", attributes={"SMS": PHONE})
    for kind, value in {"email_id": email, "ext_id": "42", "contact_id": "1", "phone_id": PHONE}.items():
        found = brevo.get(f"/contacts/{quote(value, safe='')}", params={"identifierType": kind}).json()
        assert found["attributes"] == {"SMS": "33612345678", "EXT_ID": "42"}
    assert brevo.get("/contacts/42").status_code == 404
    assert brevo.get(f"/contacts/{email}").status_code == 404


def test_delete_tells_absent_from_malformed(brevo, account):
    account.add_contact(ADA)
    statuses = [brevo.delete(f"/contacts/{email}").status_code for email in (ADA, ADA, f"{ADA}_old")]
    assert statuses == [204, 404, 400]


def test_the_reason_for_a_block_fades_after_90_days(brevo, account, clock):
    account.add_contact(ADA)
    account.complain(ADA)
    clock.sleep(91 * 86400)
    assert brevo.get("/contacts/1").json()["statistics"] == {}
    window = {"startDate": "2026-06-01", "endDate": "2026-06-30"}
    assert list(brevo.get("/contacts/1", params=window).json()["statistics"]) == ["complaints"]


@pytest.mark.parametrize("shows", [False, True])
def test_a_block_through_the_api_may_look_like_an_admins(brevo, account, shows):
    account.api_block_shows_as_admin = shows
    brevo.post("/contacts", json={"email": ADA, "emailBlacklisted": True})
    assert ("unsubscriptions" in brevo.get("/contacts/1").json()["statistics"]) == shows


def test_only_a_real_list_addition_fires_an_automation(brevo, account):
    account.add_contact(ADA)
    for change in ("listIds", "listIds", "unlinkListIds", "listIds"):
        brevo.put("/contacts/1", json={change: [7]})
    assert account.automations == [("list_add", ADA)] * 2


def test_listing_pages_and_filters(brevo, account, clock):
    def listed(**params):
        return [contact["id"] for contact in brevo.get("/contacts", params=params).json()["contacts"]]

    for number in range(1, 6):
        account.add_contact(f"{number}@example.com", list_ids=[7] * (number % 2))
    clock.sleep(60)
    account.unsubscribe("2@example.com")
    assert listed(limit=2) == [5, 4]
    assert listed(ids=[2, 4, 99]) == [4, 2]
    assert listed(listIds=7) == [5, 3, 1]
    assert listed(modifiedSince="2026-06-15T12:00:30Z") == [2]
    assert listed(limit=2, sort="asc") == [1, 2]
    account.delete_contact("1@example.com")
    assert listed(limit=2, sort="asc", offset=2) == [4, 5]
    assert brevo.get("/contacts", params={"ids": list(range(21))}).status_code == 400


def start_import(brevo, *rows, **options):
    return brevo.post("/contacts/import", json={"jsonBody": rows, "listIds": [7], **options}).json()[
        "processId"
    ]


def test_imports_run_in_turn_and_say_nothing_of_a_dropped_row(brevo, account, clock):
    account.import_rows_per_second, account.import_drops = 1, {BRAM}
    processes = [start_import(brevo, {"email": email}) for email in (ADA, BRAM)]
    assert [brevo.get(f"/processes/{id}").json()["status"] for id in processes] == ["in_process", "queued"]
    assert not account.contacts
    clock.sleep(1)
    ended_at = clock.now()
    clock.sleep(3_600)
    assert [(contact.email, contact.created_at) for contact in account.contacts.values()] == [(ADA, ended_at)]
    process = brevo.get(f"/processes/{processes[1]}").json()
    assert (process["status"], any(process["info"]["import"].values())) == ("completed", False)


@pytest.mark.parametrize("update", [False, True])
def test_an_updating_import_lifts_a_block_but_cannot_turn_a_boolean_off(brevo, account, clock, update):
    account.attributes["VIP"] = "boolean"
    account.add_contact(ADA, email_blacklisted=True, attributes={"VIP": True})
    start_import(brevo, {"email": ADA, "attributes": {"VIP": False}}, updateExistingContacts=update)
    clock.sleep(1)
    assert (account.contact(ADA).email_blacklisted, account.contact(ADA).attributes) == (
        not update,
        {"VIP": True},
    )


def test_an_import_merges_the_contacts_that_a_row_links(brevo, account, clock):
    ada = account.add_contact(ADA)
    account.add_contact(BRAM, attributes={"SMS": PHONE})
    start_import(brevo, {"email": ADA, "attributes": {"SMS": PHONE}})
    clock.sleep(1)
    assert list(account.contacts.values()) == [ada]
