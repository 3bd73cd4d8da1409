import pytest

from .queries import brevo_order


@pytest.mark.parametrize(
    ("setting", "value", "message"),
    [
        ("api_key", "new", "not found"),
        ("key_enabled", False, "not enabled"),
        ("ip_blocked", True, "IP address"),
    ],
)
def test_only_the_message_tells_refusals_apart(brevo, account, setting, value, message):
    setattr(account, setting, value)
    reply = brevo.get("/account")
    assert (reply.status_code, reply.json()["code"]) == (401, "unauthorized")
    assert message in reply.json()["message"]


def test_accounts_are_told_apart_by_key(sandbox, brevo, account):
    other = sandbox.add_account("other-key")
    brevo.post("/contacts", json={"email": "ada@example.com"}, headers={"api-key": "other-key"})
    assert (len(account.contacts), len(other.contacts)) == (0, 1)
    assert brevo.get("/account").json()["organization_id"] == account.organization_id != other.organization_id


@pytest.mark.parametrize(("plan", "limit"), [("general", 10), ("advanced", 20), ("extended", 60)])
def test_contact_calls_are_limited_each_second(brevo, account, clock, plan, limit):
    account.plan = plan
    *allowed, refused = (brevo.get("/contacts") for _ in range(limit + 1))
    assert {reply.status_code for reply in allowed} == {200}
    assert (refused.status_code, refused.content, "retry-after" in refused.headers) == (429, b"", False)
    assert [refused.headers[f"x-sib-ratelimit-{name}"] for name in ("limit", "remaining", "reset")] == [
        str(limit),
        "0",
        "1",
    ]
    assert brevo.post("/orders/status", json=brevo_order()).status_code == 204
    clock.sleep(1)
    assert brevo.get("/contacts").status_code == 200


def test_everything_else_shares_100_calls_an_hour(brevo, account, clock):
    account.plan = "general"
    for _ in range(100):
        brevo.get("/account")
    clock.sleep(600)
    refused = brevo.post("/orders/status/batch", json={"orders": [brevo_order()]})
    assert (refused.status_code, refused.headers["x-sib-ratelimit-reset"], account.orders) == (
        429,
        "3000",
        {},
    )


def test_the_headers_can_describe_the_hour(brevo, account):
    account.plan, account.header_window = "general", "hour"
    assert brevo.get("/contacts").headers["x-sib-ratelimit-remaining"] == "35999"
