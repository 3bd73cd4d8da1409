"""Every row of the consent table. Each case is one customer, and all of them share a shop and its runs."""

from collections import defaultdict
from copy import deepcopy
from dataclasses import dataclass
from itertools import product

import pytest

from ..world import LIST_ID
from .helpers import (
    listed_as,
)

YES, NO, UNASKED = "SUBSCRIBED", "UNSUBSCRIBED", "NOT_SUBSCRIBED"
BARRED = "subscribed_but_blocked"


@dataclass(frozen=True)
class Case:
    steps: tuple
    """A consent state, or something that happens. A run follows each."""
    ends: str
    """open, blocked, absent, or untouched by the last run."""
    brevo_has: str | None = "as the account"
    """At first: nothing, or another tool's contact, open or blocked."""
    reason: str | None = None
    is_email_only: bool = False


CASES = {
    "1 subscribed and absent is created": Case((YES,), "open", brevo_has=None),
    "2 subscribed and mailable is adopted": Case((YES,), "open", brevo_has="open"),
    "2 subscribed and mailable is updated": Case((YES, "edit"), "open"),
    "3 our block after a withdrawal is lifted": Case((YES, NO, YES), "open"),
    "3 our block after a lapse is lifted": Case((YES, UNASKED, YES), "open"),
    "3 our block on another's contact is lifted": Case((NO, YES), "open", brevo_has="open"),
    "4 a block that was there first stays": Case((YES,), "untouched", "blocked", BARRED),
    "4 a block that was there first never becomes ours": Case((NO, YES), "untouched", "blocked", BARRED),
    "4 an opt-out stays": Case((YES, "opt out", "edit"), "untouched", reason=BARRED),
    "4 an opt-out outlasts a new opt-in": Case((YES, "opt out", NO, YES), "untouched", reason=BARRED),
    "2 a block that someone else lifts is forgotten": Case((YES, "unblock", "edit"), "open", "blocked"),
    "4 a deleted contact is not recreated": Case((YES, "delete", "edit"), "absent", reason="contact_deleted"),
    **{
        f"4 {deed} under our block stays": Case(
            (YES, NO, deed, YES), "untouched", reason=BARRED, is_email_only=True
        )
        for deed in ("unsubscribe", "complain", "hard_bounce", "block")
    },
    "5 unsubscribed blocks our contact": Case((YES, NO), "blocked"),
    "5 unsubscribed blocks another's contact": Case((NO,), "blocked", brevo_has="open"),
    **{
        f"6 {state} blocks a contact that we opened": Case((YES, state), "blocked")
        for state in (UNASKED, "PENDING", "REDACTED", "A_STATE_FROM_THE_FUTURE")
    },
    "6 a deleted customer's contact is blocked": Case((YES, "leave"), "blocked"),
    "7 unsubscribed and absent is left out": Case((NO,), "absent", brevo_has=None),
    "7 never asked and absent is left out": Case((UNASKED,), "absent", brevo_has=None),
    "7 pending and absent is left out": Case(("PENDING",), "absent", brevo_has=None),
    "7 never asked leaves another's contact alone": Case((UNASKED,), "untouched", brevo_has="open"),
}
READINGS = {
    "default": {},
    "opposite": {
        "omitted_flag_keeps_block": False,
        "api_block_shows_as_admin": False,
        "opt_out_moves_modified_at": False,
        "blank_clears_attribute": False,
        "sms_reads_back_as_digits": False,
    },
    "cannot lift": {"api_can_lift_block": False},
}
_RUNS = max(len(case.steps) for case in CASES.values())


class Table:
    """Plays every case for one channel. The other channel is never asked about."""

    def __init__(self, world, channel, is_filled, reading):
        self.world, self.channel = world, channel
        vars(world.account).update(READINGS[reading])
        self.addresses = {name: f"case{n}@example.com" for n, name in enumerate(CASES)}
        self.numbers = {name: f"+336123456{n:02}" for n, name in enumerate(CASES)}
        self.ids = {}
        for name, case in CASES.items():
            has = case.brevo_has if case.brevo_has != "as the account" else "open" if is_filled else None
            if has:
                flags = {f"{channel}_blacklisted": has == "blocked"}
                world.account.add_contact(
                    self.addresses[name], list_ids=[LIST_ID] * (case.steps[0] == NO), **flags
                )
        for runs_left in range(_RUNS, 0, -1):
            world.clock.advance(minutes=5)
            for name, case in CASES.items():
                if len(case.steps) >= runs_left:
                    self._take(name, case.steps[-runs_left])
            self.before = deepcopy(world.account.contacts)
            world.sandbox.log.clear()
            world.tick()
        self.reasons = {name: listed_as(world, id_)[1] for name, id_ in self.ids.items()}
        world.sweep()
        self.bodies = defaultdict(list)
        for call in world.sandbox.writes():
            address = call.body.get("email") or world.account.contacts[int(call.path.split("/")[2])].email
            self.bodies[address].append(call.body)

    def _take(self, name, step):
        shop, account, address = self.world.shop, self.world.account, self.addresses[name]
        if name not in self.ids:
            self.ids[name] = shop.add_customer(address, consent=UNASKED, phone=self.numbers[name])
        if step.isupper():
            shop.update_customer(
                self.ids[name], **{"consent" if self.channel == "email" else "sms_consent": step}
            )
        elif step == "edit":
            shop.update_customer(self.ids[name], first_name="Edited")
        elif step == "leave":
            shop.delete_customer(self.ids[name])
        elif step == "unblock":
            setattr(account.contact(address), f"{self.channel}_blacklisted", False)
        else:
            deeds = {
                "delete": "delete_contact",
                "opt out": "unsubscribe" if self.channel == "email" else "stop_sms",
            }
            getattr(account, deeds.get(step, step))(address)


@pytest.fixture(scope="module")
def tables(rig):
    played = {}

    def table(*key):
        played[key] = played.get(key) or Table(rig.world(), *key)
        return played[key]

    return table


@pytest.mark.parametrize(
    ("channel", "account", "reading", "name"),
    [
        # The rows of one table go to one worker, so that it is played once.
        pytest.param(*table, name, marks=pytest.mark.xdist_group("-".join(table).replace(" ", "-")))
        for table in product(("email", "sms"), ("empty", "filled"), READINGS)
        for name, case in CASES.items()
        if table[0] == "email" or not case.is_email_only
    ],
)
def test_each_row_of_the_consent_table_holds(tables, channel, account, reading, name):
    table, case = tables(channel, account == "filled", reading), CASES[name]
    address, flag = table.addresses[name], f"{channel}Blacklisted"
    contact, bodies = table.world.account.contact(address), table.bodies[address]

    if case.reason:
        assert table.reasons[name] == case.reason
    if case.ends == "absent":
        assert contact is None
        assert bodies == []
    elif case.ends == "untouched":
        assert bodies == []
        assert contact == table.before[contact.id]
    elif case.ends == "blocked":
        assert getattr(contact, f"{channel}_blacklisted")
        assert channel == "sms" or LIST_ID not in contact.list_ids
    elif name.startswith("3") and reading == "cannot lift":
        assert getattr(contact, f"{channel}_blacklisted")
        assert table.reasons[name] == BARRED
    else:
        assert not getattr(contact, f"{channel}_blacklisted")
        assert contact.attributes["FIRSTNAME"] == table.world.shop.customers[table.ids[name]].first_name
        assert [body.get(flag) for body in bodies] == [False if name.startswith("3") else None]
        assert (LIST_ID in contact.list_ids) == (channel == "email" or case.steps[0] == NO)
        assert contact.attributes.get("SMS") == (table.numbers[name] if channel == "sms" else None)
        if case.brevo_has is None:
            assert contact.sms_blacklisted if channel == "email" else contact.email_blacklisted
