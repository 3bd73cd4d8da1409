"""Promise 7: an opt-out in Shopify reaches Brevo at the next tick, whatever else is wrong with the sync.

It holds while both services answer and no person has paused the sync. An opt-out that polling cannot see
has a day instead.
"""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

from ..world import CONTACTS, LIST_ID
from .trace import Broken

# A day, and the two hours for which a running sync's sweep may be late.
_DAILY_READ = timedelta(hours=26)
_REOPENED = "someone made a contact mailable after its opt-out"
OVERLAP = timedelta(minutes=10)
"""How far each scan reaches back before the last one."""


@dataclass
class OptOut:
    """One change of a customer who is unsubscribed. Any of them shows the opt-out to a scan."""

    at: datetime
    address: str
    due_at: datetime
    hidden_by: str | None = None

    def hide(self, why, now):
        self.hidden_by, self.due_at = why, now + _DAILY_READ


def only_blocks(call):
    if call.method != "PUT":
        return False
    flags = [call.body.get(flag) for flag in ("emailBlacklisted", "smsBlacklisted")]
    return set(call.body) <= {"emailBlacklisted", "smsBlacklisted", "unlinkListIds"} and False not in flags


def index_lag(world):
    """Timestamps are rounded down, so this has a second to spare."""
    return timedelta(seconds=world.shop.index_lag_seconds + 1)


class WaitingOptOuts:
    def __init__(self, world, trace, audience):
        self._world, self._trace, self._audience = world, trace, audience
        self._waiting = {}  # by customer
        self._is_reopened = defaultdict(dict)  # by customer, and each address since they unsubscribed
        self._seen_by_lane = {}

    def customer_changed(self, customer, *, is_silent, is_gone):
        earlier = [o for o in self._waiting.pop(customer.id, ()) if o.address == customer.email]
        if is_gone or customer.consent != "UNSUBSCRIBED":
            self._is_reopened.pop(customer.id, None)
        elif customer.email:
            now = self._world.clock.now()
            opt_out = OptOut(now, customer.email, now + index_lag(self._world))
            if self._is_reopened[customer.id].setdefault(customer.email, False):
                opt_out.hide(_REOPENED, now)
            elif is_silent:
                opt_out.hide("an opt-out left updatedAt alone", now)
            self._waiting[customer.id] = [*earlier, opt_out]

    def contact_added(self, contact):
        """Someone made it, unblocked it or listed it after the opt-out, which changes nothing in Shopify."""
        for by_address in self._is_reopened.values():
            if contact.email in by_address:
                by_address[contact.email] = True
        for opt_out in self._all():
            if opt_out.address == contact.email:
                opt_out.hide(_REOPENED, self._world.clock.now())

    def scan_began(self):
        """The next scan will not reach back to a change that is this old and still not in the index."""
        now = self._world.clock.now()
        for opt_out in self._all():
            if not opt_out.hidden_by and opt_out.at + OVERLAP <= now <= opt_out.due_at:
                opt_out.hide("the index showed an opt-out over ten minutes late", now)

    def dropped(self, ids):
        for opt_out in (o for id_ in ids for o in self._waiting.get(id_, ())):
            opt_out.hide("a page left an opt-out out", self._world.clock.now())

    def after_run(self, run, *, is_nested, is_held_by_person):
        """True if it was a tick that had to deliver the opt-outs."""
        if run.met_fault or run.is_dead or run.state_when_replaced is not None:
            return False
        self._seen_by_lane |= run.lane_saw
        is_due = run.sync == CONTACTS and run.job == "tick" and not (is_nested or is_held_by_person)
        if is_due:
            self._check_delivered(run)
        return is_due

    def check_not_undone(self, run, customer_id):
        """An unblock or a rename must not rest on data that is older than an opt-out the lane has seen."""
        if self._seen_by_lane.get(customer_id, -1) > run.read_at_step[customer_id]:
            raise Broken(f"Promise 7: older data undid the opt-out of {customer_id}.")

    def _all(self):
        return [opt_out for opt_outs in self._waiting.values() for opt_out in opt_outs]

    def _check_delivered(self, run):
        for customer_id, opt_outs in self._waiting.items():
            first = min(opt_outs, key=lambda opt_out: opt_out.due_at)
            contact = self._world.account.contact(first.address)
            if not contact or (contact.email_blacklisted and LIST_ID not in contact.list_ids):
                continue
            opted_out_at = self._world.shop.customers[customer_id].consent_updated_at
            if contact.created_at >= run.began_at or self._audience.may_be_spared(contact, opted_out_at):
                continue
            if first.due_at <= run.began_at:
                raise Broken(f"Promise 7: {first} has waited past a tick. Brevo has {contact}")
            if first.hidden_by:
                self._trace.excuse(first.hidden_by)
