import json

import httpx
import pytest

from tajo_pipelines.sandbox import faults

from .queries import COUNTS, CUSTOMERS, error_code, ids


def create(brevo, name="ada"):
    return brevo.post("/contacts", json={"email": f"{name}@example.com"})


@pytest.mark.parametrize(
    ("fault", "seen", "applied", "answered"),
    [
        (faults.Status(503, "<html>Busy</html>"), 503, False, True),
        (faults.AppliedThen(502), 502, True, True),
        (faults.LostReply(), httpx.ReadTimeout, True, False),
        (faults.NeverConnected(), httpx.ConnectError, False, False),
        (faults.CutOff(), json.JSONDecodeError, True, False),
    ],
)
def test_the_log_says_what_really_happened(sandbox, brevo, account, fault, seen, applied, answered):
    sandbox.fail("brevo", fault)
    if isinstance(seen, int):
        assert create(brevo).status_code == seen
    else:
        with pytest.raises(seen):
            create(brevo).json()
    [call] = sandbox.writes()
    assert (call.applied, call.answered, bool(account.contacts)) == (applied, answered, applied)


def test_a_fault_picks_its_calls(sandbox, brevo):
    sandbox.fail("brevo", faults.Status(500), method="POST", path="/contacts", after=1, times=2)
    assert brevo.get("/contacts").status_code == 200
    assert [create(brevo, name).status_code for name in "abcd"] == [201, 500, 500, 201]
    sandbox.fail("brevo", faults.Status(425), times=None, when=lambda call: call.body["email"][0] == "e")
    assert [create(brevo, name).status_code for name in "efe"] == [425, 201, 425]
    sandbox.heal()
    assert create(brevo, "e").status_code == 201


def test_chaos_is_asked_before_each_call(sandbox, brevo):
    sandbox.chaos = lambda call: faults.Status(500) if call.method == "POST" else None
    assert (create(brevo).status_code, brevo.get("/contacts").status_code) == (500, 200)


@pytest.mark.parametrize("code", ["THROTTLED", "MAX_COST_EXCEEDED", "INTERNAL_SERVER_ERROR"])
def test_graphql_errors_hit_the_named_operation(sandbox, ask, code):
    sandbox.fail("shopify", faults.GraphQLError(code), operation="Customers")
    assert "errors" not in ask(COUNTS)
    assert error_code(ask(CUSTOMERS)) == code


@pytest.mark.parametrize(
    ("fault", "left", "more"), [(faults.BlankPage(), 0, False), (faults.DropRecords(), 18, True)]
)
def test_a_page_can_lie_while_the_count_stays_true(sandbox, shop, ask, fault, left, more):
    shop.seed(customers=30)
    sandbox.fail("shopify", fault, times=None)
    reply = ask(CUSTOMERS, first=20)
    assert (len(ids(reply)), reply["data"]["page"]["pageInfo"]["hasNextPage"]) == (left, more)
    assert ask(COUNTS)["data"]["customers"]["count"] == 30


def test_a_hook_that_raises_leaves_the_write_applied_but_unanswered(sandbox, brevo, account):
    def crash(call):
        assert account.contact(call.body["email"])
        raise SystemExit

    sandbox.on_call, sandbox.keep_bodies = crash, False
    with pytest.raises(SystemExit):
        create(brevo)
    [call] = sandbox.log
    assert (call.applied, call.answered, call.body, call.reply) == (True, False, None, None)


def test_latency_is_spent_on_the_sandboxs_clock(sandbox, brevo, clock):
    start, sandbox.latency_seconds = clock.now(), 4
    assert create(brevo).headers["date"] == "Mon, 15 Jun 2026 12:00:02 GMT"
    assert clock.ago(seconds=4) == start
