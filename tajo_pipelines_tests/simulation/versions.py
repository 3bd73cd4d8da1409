"""Promise 2: no older version follows a newer one, and no confirmed order is sent again."""

from datetime import datetime, timedelta

from .trace import Broken, orders_in


class Versions:
    def __init__(self):
        self._newest_sent = {}
        self._confirmed_orders = {}

    def settle(self, run):
        """The run has gone on after its last reply, so it has had its chance to record it."""
        self._confirmed_orders |= run.unsettled
        run.unsettled = []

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
        if self._confirmed_orders.pop(name, None) == content:
            raise Broken(f"Promise 2: order {name} was confirmed, and sent again.")
        if call.answered and call.status < 300:
            run.unsettled.append((name, content))
        is_young = run.began_at - datetime.fromisoformat(order["createdAt"]) < timedelta(hours=24)
        if call.body.get("historical") is not True and not (run.job == "tick" and is_young):
            raise Broken(f"Order {name} is history, but was sent in a way that fires automations.")

    def _check_not_older(self, what, version):
        if version < self._newest_sent.setdefault(what, version):
            raise Broken(f"Promise 2: version {version} of {what} was sent after {self._newest_sent[what]}.")
        self._newest_sent[what] = version
