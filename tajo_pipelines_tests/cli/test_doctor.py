from ..world import CONTACTS


def test_it_prints_each_fault_with_its_fix_and_fix_mends_them(live):
    del live.account.attributes["LASTNAME"]

    before, after = live.tajo("doctor"), live.tajo("doctor", "--fix")

    assert (before.code, after.code) == (1, 0)
    assert f"sync {CONTACTS}\n  error    Brevo has no attribute LASTNAME" in before.out
    assert "tajo doctor --fix" in before.out
    assert "fixed    Created the text attribute LASTNAME." in after.out


def test_naming_a_sync_leaves_the_others_unexamined(live):
    live.shop.scopes, live.account.ecommerce = {"read_customers"}, False

    ending = live.tajo("doctor", CONTACTS, "--json")

    assert ending.code == ending.json["exit_code"] == 0
    assert ending.json["findings"][-1].keys() == {"subject", "level", "code", "message", "fix"}
    assert live.tajo("doctor").code == 1
    assert live.tajo("doctor", "nothing").code == 2


def test_a_missing_variable_exits_2_and_the_other_service_is_still_examined(live):
    del live.variables["SHOPIFY_ACCESS_TOKEN"]
    live.account.ip_blocked = True

    ending = live.tajo("doctor")

    assert ending.code == 2
    assert "shops.acme.access_token_env: the variable SHOPIFY_ACCESS_TOKEN is not set" in ending.out
    assert "IP address" in ending.out
    assert live.account.api_key not in ending.text


def test_a_live_test_on_an_existing_contact_exits_2(live):
    live.account.add_contact("me@example.com")

    ending = live.tajo("doctor", "--live-test", "me@example.com")

    assert ending.code == 2
    assert "is a contact already" in ending.out
