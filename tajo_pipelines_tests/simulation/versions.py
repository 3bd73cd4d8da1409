"""Promise 2: no older version follows a newer one, and no version of an order is stored twice."""

from datetime import datetime, timedelta

from .trace import Broken, orders_in

_GRACE_SECONDS = 300


class Versions:
    def __init__(self, account, trace):
        self._account, self._trace = account, trace
        self._newest_sent = {}
        self._confirmed = {}  # by name: the order as it was sent
        self._recorded = []  # the sends whose reply a run had the chance to record

    def settle(self, run):
        """The run has gone on after its last reply, so it has had its chance to record it."""
        self._confirmed |= {_name(order): order for order in run.unsettled}
        self._recorded += run.unsettled
        run.unsettled = []

    def backup(self):
        return len(self._recorded)

    def go_back_to(self, backup):
        """State has lost the replies since then. Tajo must find those orders in Brevo, if it shows them."""
        self._account.catch_up()
        hidden = [entry.order for entry in self._account.unstored_orders]
        for order in self._recorded[backup:]:
            if _is_among(order, hidden):
                self._recorded = [other for other in self._recorded if other is not order]
                self._confirmed.pop(_name(order), None)

    def attempt(self, call):
        """Once another version may have landed, going back to the confirmed one is no repeat."""
        for order in orders_in(call):
            if not self._is_confirmed(order):
                self._confirmed.pop(_name(order), None)

    def check(self, run, call):
        for row in call.body.get("jsonBody", [call.body]):
            if name := row.get("attributes", {}).get("FIRSTNAME"):
                person, edit = name.split()
                self._check_not_older(person, int(edit))
        for order in orders_in(call):
            self._check_order(run, call, order)

    def _is_confirmed(self, order):
        confirmed = self._confirmed.get(_name(order), {})
        return confirmed | {"updatedAt": None} == order | {"updatedAt": None}

    def _check_order(self, run, call, order):
        name = _name(order)
        self._check_not_older(name, order["updatedAt"])
        if self._is_confirmed(order):
            raise Broken(f"Promise 2: order {name} was confirmed, and sent again.")
        if call.answered and call.status < 300:
            run.unsettled.append(order)
        is_young = run.began_at - datetime.fromisoformat(order["createdAt"]) < timedelta(hours=24)
        is_live = run.job in ("tick", "webhooks") and is_young and order["status"] != "voided"
        if call.body.get("historical") is not True and not is_live:
            raise Broken(f"Order {name} is history, but was sent in a way that fires automations.")

    def check_entries(self):
        """At the end: no version of an order is stored twice, and no order fired its automations twice."""
        last, fired = {}, {}
        for entry in self._account.order_entries:
            id_, name = entry.order["id"], _name(entry.order)
            if id_ in last and _version(last[id_]) == _version(entry):
                self._require_unseen(last[id_], f"order {name} is stored twice as {_version(entry)}")
            if entry.is_live and id_ in fired:
                self._require_unseen(fired[id_], f"order {name} fired its automations twice")
            last[id_] = entry
            fired |= {id_: entry} if entry.is_live else {}

    def _require_unseen(self, first, what):
        """Brevo takes no idempotency key. So a send is repeated if neither its reply nor a list showed it."""
        if self._account.order_storage_seconds <= _GRACE_SECONDS or _is_among(first.order, self._recorded):
            raise Broken(f"Promise 2: {what}.")
        self._trace.excuse("an order without a reply was stored late, and sent again")

    def _check_not_older(self, what, version):
        if version < self._newest_sent.setdefault(what, version):
            raise Broken(f"Promise 2: version {version} of {what} was sent after {self._newest_sent[what]}.")
        self._newest_sent[what] = version


def _name(order):
    return order["metaInfo"]["order_name"]


def _version(entry):
    return entry.order["updatedAt"], entry.order["status"], entry.order["amount"]


def _is_among(order, sends):
    """By identity: the sandbox stores the very body that the request log holds."""
    return any(order is other for other in sends)
