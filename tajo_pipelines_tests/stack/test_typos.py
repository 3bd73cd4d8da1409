"""Typos made while `tajo up` runs."""

import pytest

from ..cli.test_typos import leave_a_quote_open, misspell_the_name
from ..contacts.helpers import is_shut
from ..live import BIN, wait_for
from ..world import CONTACTS
from .test_daemon import stack  # noqa: F401 - a fixture


@pytest.mark.slow
@pytest.mark.long
def test_an_open_quote_and_a_misspelt_name_each_alert_and_hold_back_no_opt_out(live, stack, webhook):  # noqa: F811
    bram = live.shop.add_customer("bram@example.com")
    live.tick()
    stack.start([BIN / "tajo", "up", "--port", str(stack.port)], live.folder, live.environ)
    wait_for(lambda: webhook.pings)

    leave_a_quote_open(live)
    assert ".env:2:" in wait_for(lambda: webhook.alerts)[0]["message"]
    live.shop.update_customer(live.ada, consent="UNSUBSCRIBED")
    wait_for(lambda: is_shut(live, "ada@example.com"))

    misspell_the_name(live)
    (live.folder / ".env").unlink()
    wait_for(lambda: any(f"correct it to {CONTACTS}" in alert["message"] for alert in webhook.alerts))
    live.shop.update_customer(bram, consent="UNSUBSCRIBED")
    wait_for(lambda: is_shut(live, "bram@example.com"))
