"""Trouble that lasts until a person ends it. Each stops the contacts sync, or part of it."""

from tajo_pipelines.health import pause
from tajo_pipelines.sandbox import faults

from ..world import CONTACTS, LIST_ID
from .people import ADDRESSES
from .waiting import only_blocks

NAMES = (
    "draft",
    "draft",
    "attribute deleted",
    "out of credits",
    "failing contact",
    "paused by a person",
    "throttled",
)


class Stoppages:
    def __init__(self, world, rng, trace):
        self._world, self._rng, self._trace = world, rng, trace
        self._failing = None
        self.current = None

    def begin(self):
        world = self._world
        self.current = self._rng.choice(NAMES)
        self._trace.note(f"Trouble begins: {self.current}.")
        if self.current == "draft":
            world.account.lists[LIST_ID + 1] = "Another list"
            world.configure(CONTACTS, list_id=LIST_ID + 1)
        elif self.current == "attribute deleted":
            del world.account.attributes["LASTNAME"]
        elif self.current == "failing contact":
            self._failing = self._rng.choice(ADDRESSES)
        elif self.current == "paused by a person":
            pause.by_hand(world.sync(), "A person")

    def end(self):
        if self.current:
            self._trace.note(f"Trouble ends: {self.current}.")
            self._world.configure(CONTACTS, list_id=LIST_ID)
            self._world.account.attributes["LASTNAME"] = "text"
            self.current = self._failing = None

    def fault_for(self, call):
        if self.current == "throttled" and call.service == "brevo":
            return faults.Status(429)
        if (
            call.service != "brevo"
            or call.method in ("GET", "DELETE")
            or not call.path.startswith("/contacts")
        ):
            return None
        if self.current == "out of credits" and call.method == "POST":
            return faults.Status(402, {"code": "not_enough_credits", "message": "Not enough credits"})
        if self._failing and not only_blocks(call):
            contact = call.method == "PUT" and self._world.account.contacts.get(
                int(call.path.rpartition("/")[2])
            )
            if self._failing == (contact.email if contact else call.body.get("email")):
                return faults.Status(500)
        return None
