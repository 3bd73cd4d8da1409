"""Promise 2: no older version follows a newer one, and no version of an order is stored twice."""

from datetime import datetime, timedelta

from .trace import Broken, orders_in

_GRACE_SECONDS = 300


class Versions:
    def __init__(self, account):
        self._account = account
        self._newest_sent = {}
        self._confirmed_orders = {}
        self._ever_confirmed = set()

    def settle(self, run):
        """The run has gone on after its last reply, so it has had its chance to record it."""
        self._confirmed_orders |= run.unsettled
        self._ever_confirmed |= self._confirmed_orders.keys()
        run.unsettled = []

    def may_pass_for_unsent(self, order_name):
        """No send of it was answered, and Brevo shows orders only after Tajo has stopped looking."""
        return not self._is_stored_in_time and order_name not in self._ever_confirmed

    def buyer_changed(self, order):
        """The order is now a guest's. That is a change, even if it comes to the same address."""
        self._confirmed_orders.pop(order.name, None)

    def attempt(self, call):
        """Once another version may have landed, going back to the confirmed one is no repeat."""
        for order in orders_in(call):
            name = order["metaInfo"]["order_name"]
            if self._confirmed_orders.get(name) != order | {"updatedAt": None}:
                self._confirmed_orders.pop(name, None)

    def check(self, run, call):
        for row in call.body.get("jsonBody", [call.body]):
            if name := row.get("attributes", {}).get("FIRSTNAME"):
                person, edit = name.split()
                self._check_not_older(person, int(edit))
        for order in orders_in(call):
            self._check_order(run, call, order)

    def _check_order(self, run, call, order):
        name, content = order["metaInfo"]["order_name"], order | {"updatedAt": None}
        self._check_not_older(name, order["updatedAt"])
        if self._confirmed_orders.pop(name, None) == content and self._is_stored_in_time:
            raise Broken(f"Promise 2: order {name} was confirmed, and sent again.")
        if call.answered and call.status < 300:
            run.unsettled.append((name, content))
        is_young = run.began_at - datetime.fromisoformat(order["createdAt"]) < timedelta(hours=24)
        is_live = run.job in ("tick", "webhooks") and is_young and order["status"] != "voided"
        if call.body.get("historical") is not True and not is_live:
            raise Broken(f"Order {name} is history, but was sent in a way that fires automations.")

    @property
    def _is_stored_in_time(self):
        return self._account.order_storage_seconds <= _GRACE_SECONDS

    def check_entries(self):
        """At the end: no version of an order is stored twice, and no order fired its automations twice."""
        if not self._is_stored_in_time:
            return
        last = {}
        for order in (entry.order for entry in self._account.order_entries):
            version = (order["updatedAt"], order["status"], order["amount"])
            if last.get(order["id"]) == version:
                raise Broken(
                    f"Promise 2: order {order['metaInfo']['order_name']} is stored twice as {version}."
                )
            last[order["id"]] = version
        fired = [id_ for trigger, id_ in self._account.automations if trigger == "order"]
        if len(fired) != len(set(fired)):
            raise Broken("Promise 2: an order fired its automations twice.")

    def _check_not_older(self, what, version):
        if version < self._newest_sent.setdefault(what, version):
            raise Broken(f"Promise 2: version {version} of {what} was sent after {self._newest_sent[what]}.")
        self._newest_sent[what] = version
