import pytest

from tajo_pipelines.errors import BadInput
from tajo_pipelines.operations.doctor.examination import examine
from tajo_pipelines.sandbox import faults

from ..contracts import check_brevo_call, require_contracts
from ..engine.support import accepted_writes
from ..world import CONTACTS, ORDERS

ADDRESS = "me@example.com"
TRIALS = {
    *("omitted_flag", "lift", "rename", "blank", "import", "limit_headers"),
    *("order_read_back", "order_contact", "orders_clock", "older_order"),
}


def live_test(world, *names, address=ADDRESS):
    syncs = [world.sync(name) for name in names or world.project.syncs]
    diagnosis = examine(world.project.host, syncs, live_address=address)
    return {finding.code: finding for finding in diagnosis.findings if finding.subject == "live test"}


def errors(findings):
    return {code for code, finding in findings.items() if finding.level == "error"}


def test_it_tries_everything_and_leaves_only_one_worthless_order_however_often_it_runs(world):
    bystander = world.account.add_contact("ann@example.com", list_ids=[7])
    before = repr(bystander)

    for _ in range(2):
        world.clock.advance(minutes=3)
        findings = live_test(world, address=" Me@Example.com")
        assert {code for code in TRIALS if "Tajo is safe" in findings[code].message} == TRIALS
        assert (findings["clean_up"].level, findings["order_kept"].level) == ("ok", "warning")

    assert [repr(contact) for contact in world.account.contacts.values()] == [before]
    assert [(order["status"], order["amount"]) for order in world.account.orders.values()] == [
        ("cancelled", 0)
    ]
    assert set(world.account.automations) <= {("list_add", "me@example.com")}


def test_every_request_fits_brevos_spec(world):
    require_contracts()

    assert not errors(live_test(world))
    for call in world.sandbox.calls("brevo"):
        check_brevo_call(call)


@pytest.mark.parametrize(
    ("settings", "observed"),
    [
        (
            {"plan": "general"},
            {
                "rename": "lifted the block",
                "lift": "lifted the block",
                "order_contact": "a mailable contact",
                "orders_clock": "the time that Brevo stored it",
                "older_order": "is listed beside the newer",
                "limit_headers": "100 for /processes, 100 for /orders/status/batch, 100 for /orders",
            },
        ),
        (
            {
                "plan": "general",
                "rename_keeps_block_flag": True,
                "api_can_lift_block": False,
                "order_creates_mailable": False,
                "orders_filter_clock": "order",
                "older_order_overwrites": False,
                "batch_shares_order_limit": True,
            },
            {
                "rename": "kept the block",
                "lift": "left the contact blocked",
                "order_contact": "a blocked contact",
                "orders_clock": "its own updatedAt",
                "limit_headers": "5 for /orders/status/batch",
            },
        ),
    ],
    ids=["one reading", "the other"],
)
def test_it_says_what_brevo_did_under_either_reading(world, settings, observed):
    for name, value in settings.items():
        setattr(world.account, name, value)

    findings = live_test(world)

    assert not errors(findings)
    for code, words in observed.items():
        assert words in findings[code].message
    assert len([call for call in world.sandbox.calls("brevo") if not call.path.startswith("/contacts")]) < 20


@pytest.mark.parametrize(
    ("setting", "code", "level"),
    [("omitted_flag_keeps_block", "omitted_flag", "error"), ("blank_clears_attribute", "blank", "warning")],
)
def test_a_behaviour_that_tajo_cannot_live_with_is_called_unsafe(world, setting, code, level):
    setattr(world.account, setting, False)

    findings = live_test(world, CONTACTS)

    assert [(f.code, f.level) for f in findings.values() if "not safe" in f.message] == [(code, level)]
    assert not world.account.contacts


def test_an_import_that_lifts_a_block_is_called_unsafe(world):
    def lift(call):
        if call.path == "/contacts/import":
            world.account.contact(ADDRESS).email_blacklisted = False

    world.sandbox.on_call = lift

    findings = live_test(world, CONTACTS)

    assert errors(findings) == {"import"}
    assert "bulk: {enabled: false}" in findings["import"].fix


def test_with_only_a_contacts_sync_nothing_at_all_is_left(world):
    assert live_test(world, CONTACTS)["orders"].level == "skipped"
    assert (world.account.contacts, world.account.orders) == ({}, {})


def test_no_order_is_sent_before_ecommerce_is_usable(world):
    world.account.ecommerce = False

    findings = live_test(world, ORDERS)

    assert (findings["orders"].level, findings["import"].level, errors(findings)) == (
        "skipped",
        "skipped",
        set(),
    )


@pytest.mark.parametrize("held", [ADDRESS, "me+tajo-test@example.com"])
def test_an_address_that_is_a_contact_is_refused_and_left_alone(world, held):
    world.account.add_contact(held)

    findings = live_test(world, address=ADDRESS.upper())

    assert (list(findings), findings["address_in_use"].exit_code) == (["address_in_use"], 2)
    assert accepted_writes(world) == []


def test_nothing_is_deleted_when_brevo_cannot_say_whether_the_address_is_a_contact(world):
    world.account.add_contact(ADDRESS)
    world.sandbox.fail("brevo", faults.Status(503), path=f"/contacts/{ADDRESS}", method="GET", times=None)

    assert errors(live_test(world)) == {"brevo_unavailable"}
    assert accepted_writes(world) == []


def test_a_bad_address_or_two_accounts_are_refused_before_any_call(world):
    with pytest.raises(BadInput, match="needs an email address"):
        live_test(world, address="me")
    world.rules["brevo_accounts"]["second"] = {"api_key_env": "BREVO_API_KEY"}
    world.configure(ORDERS, brevo_account="second")
    with pytest.raises(BadInput, match="one Brevo account"):
        live_test(world)

    assert world.sandbox.log == []


@pytest.mark.long
def test_it_cleans_up_whichever_write_loses_its_reply(world):
    live_test(world)
    writes = len(world.sandbox.writes())
    assert writes > 15

    for lost in range(writes):
        world.clock.advance(hours=2)
        world.sandbox.fail("brevo", faults.LostReply(), after=lost, when=lambda call: call.method != "GET")

        findings = live_test(world)

        assert findings["clean_up"].level != "error", lost
        assert findings["clean_up"].level == "warning" or not world.account.contacts, lost


def test_it_cleans_up_after_ctrl_c(world):
    def interrupt(call):
        if call.method == "PUT" and call.status == 204:
            raise KeyboardInterrupt

    world.sandbox.on_call = interrupt

    assert errors(live_test(world)) == {"interrupted"}
    assert not world.account.contacts


def test_a_contact_that_cannot_be_deleted_is_an_error_that_says_what_to_do(world):
    world.sandbox.fail(
        "brevo", faults.Status(503), method="DELETE", times=None, when=lambda _: bool(world.account.contacts)
    )

    clean_up = live_test(world, CONTACTS)["clean_up"]

    assert world.account.contacts
    assert clean_up.level == "error"
    assert "delete them" in clean_up.fix


def test_work_that_brevo_never_finishes_is_not_called_safe_and_is_warned_of(world):
    world.account.import_rows_per_second = 0.001
    world.account.dropped_orders.add("tajo-live-test")

    findings = live_test(world)

    assert errors(findings) == {"import", "updating_import", "orders"}
    assert "import or order may still land" in findings["clean_up"].message
