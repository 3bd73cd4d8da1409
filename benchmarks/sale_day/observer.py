"""Notes, call by call, what the sandbox's final state cannot show. The log then keeps no bodies."""

import threading
from datetime import datetime

from benchmarks.sale_day.traffic import SALE_PRICE, Traffic
from tajo_pipelines.sandbox import Call
from tajo_pipelines_tests.world import World

_OWN_LIMITS = ("/orders/status", "/products", "/events")


class Observer:
    def __init__(self, world: World, traffic: Traffic) -> None:
        self.blocked_at: dict[str, datetime] = {}
        self.in_doubt: dict[str, datetime] = {}
        """Live orders whose reply was lost, and when. Brevo has each of them."""
        self.doubt_seconds: list[float] = []
        """From a lost reply until Tajo saw the order in Brevo's list, or sent it again."""
        self.joined_at: dict[str, datetime] = {}
        self.repriced_at: dict[str, datetime] = {}
        self.allowance_calls: list[tuple[datetime, str]] = []
        """Each with the name of its thread. On the fake clock, that is the run's name."""
        self._world, self._traffic, self._lock = world, traffic, threading.Lock()
        world.sandbox.on_call, world.sandbox.keep_bodies = self._note, False

    def _note(self, call: Call) -> None:
        if call.service != "brevo" or not call.applied:
            return
        with self._lock:
            if call.path.startswith("/contacts"):
                if call.method != "GET":
                    self._note_blocks(call)
            elif not (call.method == "POST" and call.path in _OWN_LIMITS):
                self.allowance_calls.append((call.at, threading.current_thread().name))
            if call.path.startswith("/orders") and call.status < 300:
                self._note_doubts(call)
            if (call.method, call.path) == ("POST", "/products") and call.status < 300:
                if call.body.get("categories"):
                    self.joined_at.setdefault(call.body["id"], call.at)
                if call.body.get("price") == float(SALE_PRICE):
                    self.repriced_at.setdefault(call.body["id"], call.at)

    def _note_blocks(self, call: Call) -> None:
        for customer in set(self._traffic.opted_out) - self.blocked_at.keys():
            if self._world.account.contact(self._world.shop.customers[customer].email).email_blacklisted:
                self.blocked_at[customer] = call.at

    def _note_doubts(self, call: Call) -> None:
        is_single = call.path == "/orders/status"
        if call.answered:
            orders = [call.body] if is_single else (call.body or call.reply).get("orders", ())
            for order in orders:
                if lost_at := self.in_doubt.pop(order["id"], None):
                    self.doubt_seconds.append((call.at - lost_at).total_seconds())
        elif is_single:
            self.in_doubt.setdefault(call.body["id"], call.at)
