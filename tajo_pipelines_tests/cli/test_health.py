"""Status, pause, recover and check."""

from xml.etree import ElementTree

import pytest

from ..world import CONTACTS, ORDERS


@pytest.fixture
def synced(live):
    live.shop.add_customer()
    live.publish()
    live.tick(CONTACTS)
    live.tick(ORDERS)
    return live


def test_status_exits_1_only_when_a_person_is_needed(synced):
    assert synced.tajo("status").code == 0

    synced.tajo("pause", CONTACTS, "--why", "[bold]list[/bold] clean-up")
    ending = synced.tajo("status")

    assert (ending.code, "[bold]list[/bold] clean-up" in ending.out) == (1, True)
    assert [entry["needs_person"] for entry in synced.tajo("status", "--json").json["syncs"]] == [True, False]


def test_check_fails_on_a_check_that_does_not_block_and_writes_junit(synced):
    assert synced.tajo("check").code == 0
    synced.tajo("pause", CONTACTS, "--why", "<b>\x07</b>")

    assert synced.tajo("check", "--junit", "reports/tajo.xml").code == 1

    suite = ElementTree.parse(synced.folder / "reports/tajo.xml")
    assert [case.get("name") for case in suite.findall("testcase[failure]")] == ["sync_running"]
    assert len(suite.findall("testcase")) == 21


def test_a_warning_fails_the_check_only_when_strict(synced):
    synced.configure(health={"zero_record_runs": 1})
    synced.tick()

    assert (synced.tajo("check").code, synced.tajo("check", "--strict").code) == (0, 1)


def test_check_on_the_sandbox_needs_no_credentials_and_touches_nothing_of_the_users(live, webhook):
    webhook.listen_to(live)
    del live.rules["syncs"][ORDERS], live.variables["BREVO_API_KEY"], live.variables["SHOPIFY_ACCESS_TOKEN"]
    live.variables["TAJO_DATABASE_URL"] = "postgresql://nobody@/none?host=/no/such/folder"
    live.configure(list_id=12, attributes={"PRENOM": "first_name", "SPENT": "total_spent"})

    ending = live.tajo("check", "--sandbox", "--strict", "--json")

    assert ending.code == 0
    assert "0 of 8" in next(entry["actual"] for entry in ending.json if entry["check"] == "rejection_rate")
    assert live.sandbox.log == webhook.alerts == []
    assert not (live.folder / ".tajo").exists()


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ([], 0),
        (["--resume"], 2),
        (["--resume", "--release", "--why", "x"], 2),
        (["--resume", "--why", "x"], 1),
    ],
)
def test_recover_takes_a_decision_only_with_a_reason_and_a_case(synced, arguments, code):
    assert synced.tajo("recover", CONTACTS, *arguments).code == code
