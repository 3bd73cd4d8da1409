"""The second half of promise 3: a block that is not ours is never lifted, and it follows the person.

Brevo has no conditional write, and records no author of a block. So the promise has these limits, and
no others:

1. An opt-out that lands between a run's last read of a contact and its rename or lift is undone for a
   moment. The next tick must block it again. Where an omitted flag lifts a block, any update can do
   this, and nothing reads it back.
2. An SMS stop leaves no event, so it is lost if it falls under a block of ours, or in the gap of limit 1.
3. An admin's block within two minutes of a block that we sent cannot be told from ours.
4. An opt-out does not follow the person if the contact is deleted, or if it is a stop in that gap.
5. State that is lost takes with it which contact was whose, and which blocks it had lifted.
"""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

from .trace import Broken

FLAGS = {"email": "emailBlacklisted", "sms": "smsBlacklisted"}
# Two minutes, and the time between deciding on a block and sending it.
_SAME_MOMENT = timedelta(minutes=2, seconds=30)


def is_blocked(contact, channel):
    return contact.email_blacklisted if channel == "email" else contact.sms_blacklisted


@dataclass
class OptOut:
    contact_id: int
    channel: str
    deed: str
    step: int
    at: datetime
    person: str | None = None
    """The last name of the customer whose contact it was."""
    is_traceless: bool = False


class OptOuts:
    def __init__(self, account, trace):
        self._account, self._trace = account, trace
        self._all = []
        self._blocks_sent = defaultdict(list)
        self._sms_claimed = set()

    def add(self, contact, channel, deed, person=None):
        opt_out = OptOut(contact.id, channel, deed, self._trace.step, self._account.clock.now(), person)
        if deed == "stop_sms":
            opt_out.is_traceless = contact.sms_blacklisted or contact.id in self._sms_claimed
        self._all.append(opt_out)
        self._excuse_admins(contact.id)

    def contact_deleted(self, contact):
        self._all = [opt_out for opt_out in self._all if opt_out.contact_id != contact.id]

    def lifted(self, contact, holders):
        """Someone else has lifted its email block, which ends the opt-outs of whoever has had its address."""
        self._all = [o for o in self._all if (o.contact_id, o.channel) != (contact.id, "email")]
        for opt_out in (o for o in self._all if o.channel == "email"):
            opt_out.person = None if opt_out.person in holders else opt_out.person

    def backup(self):
        return set(self._sms_claimed)

    def go_back_to(self, sms_claimed, still_linked):
        """Limit 5. `still_linked` has the contacts that were the same customer's then."""
        for o in self._all:
            o.person = o.person if o.contact_id in still_linked else None
            is_undone = not is_blocked(self._account.contacts[o.contact_id], o.channel)
            o.is_traceless |= is_undone or (o.deed == "stop_sms" and o.contact_id in sms_claimed)
        self._sms_claimed |= sms_claimed

    def claim_sms(self, contact_id):
        """As far as we know, it is under a block of ours."""
        self._sms_claimed.add(contact_id)

    def note_write(self, run, contact_id, body):
        """For every write that is sent, whether or not it lands."""
        if any(body.get(flag) for flag in FLAGS.values()):
            self._blocks_sent[contact_id].append(self._account.clock.now())
            self._excuse_admins(contact_id)
        if body.get(FLAGS["sms"]):
            self.claim_sms(contact_id)
        is_read_back = "EMAIL" in body.get("attributes", ()) or any(
            body.get(f) is False for f in FLAGS.values()
        )
        for opt_out in self._in_gap(run, contact_id):
            is_kept = self._account.omitted_flag_keeps_block
            if opt_out.channel == "sms":
                opt_out.person = None
                opt_out.is_traceless |= FLAGS["sms"] in body or not is_kept
            else:
                opt_out.is_traceless |= not (is_kept or is_read_back or body.get(FLAGS["email"]))

    def check_lift(self, run, body, contact, channel):
        in_gap = self._in_gap(run, contact.id)
        for opt_out in self._binding(channel):
            if opt_out.contact_id == contact.id and opt_out not in in_gap:
                raise Broken(f"Promise 3: a block that is not ours was lifted: {opt_out}")
        if channel == "sms" and FLAGS["sms"] in body:
            self._sms_claimed.discard(contact.id)

    def is_undone_by_omission(self, run, body, contact, channel):
        """Limit 1, where an omitted flag lifts a block."""
        is_omitted = FLAGS[channel] not in body and not self._account.omitted_flag_keeps_block
        return is_omitted and any(o.channel == channel for o in self._in_gap(run, contact.id))

    def check_person(self, run, person, channel):
        for opt_out in self._binding(channel):
            if opt_out.person == person and opt_out not in self._in_gap(run, opt_out.contact_id):
                raise Broken(f"Promise 3: {person} was made reachable by {channel} after {opt_out}")

    def check_blocked_again(self):
        """Limit 1, after a tick that met no fault, and at the end. It needs no person."""
        for opt_out in self._all:
            if is_blocked(self._account.contacts[opt_out.contact_id], opt_out.channel):
                continue
            if not opt_out.is_traceless:
                raise Broken(f"Promise 3: an opt-out was undone, and not blocked again: {opt_out}")
            self._trace.excuse(f"an opt-out left no trace, and was undone ({opt_out.deed})")

    def _binding(self, channel):
        return [o for o in self._all if o.channel == channel and not o.is_traceless]

    def _in_gap(self, run, contact_id):
        looked = run.looked.get(contact_id, self._trace.step)
        return [o for o in self._all if o.contact_id == contact_id and o.step > looked]

    def _excuse_admins(self, contact_id):
        for o in self._all:
            if o.contact_id == contact_id and o.deed == "block":
                o.is_traceless |= any(abs(o.at - at) <= _SAME_MOMENT for at in self._blocks_sent[contact_id])
