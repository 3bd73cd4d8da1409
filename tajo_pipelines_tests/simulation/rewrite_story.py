"""One seed of changed rules over an audience, under both readings of Brevo's import, faults and crashes.

People opt out, and contacts are deleted, just as an import is sent.
"""

import random
from collections import Counter

from tajo_pipelines.errors import TajoError
from tajo_pipelines.operations import recover
from tajo_pipelines.operations.doctor import examination

from ..world import CONTACTS, LIST_ID, Crash
from . import weather
from .trace import Broken, Trace

_PEOPLE, _REWRITES, _MOST_TRIES = 14, 3, 30
_READINGS = ("import_lifts_block", "import_undoes_list_unsubscribe", "opt_out_moves_modified_at")
_PREPARED = "owner+tajo-list@example.com"


class RewriteStory:
    def __init__(self, rig, seed):
        self._rng = rng = random.Random(seed)
        self.world = world = rig.world()
        self.trace, self.tally = Trace(world.clock), Counter()
        readings = {name: rng.random() < 0.25 for name in _READINGS}
        vars(world.account).update(readings)
        self._is_safe = not (readings["import_lifts_block"] or readings["import_undoes_list_unsubscribe"])
        self._odds, self._broken, self._fate = 0, None, {}
        world.account.attributes["ROUND"] = "text"
        world.configure(bulk={"min_contacts": 3}, health={"pause_after_failures": 1000})
        self.trace.note(f"seed {seed}: {readings}")

    def play(self):
        world, rng, account = self.world, self._rng, self.world.account
        self._people = [world.shop.customers[world.shop.add_customer()] for _ in range(_PEOPLE)]
        account.add_contact(_PREPARED, list_ids=[LIST_ID])
        account.unsubscribe_from_list(_PREPARED, LIST_ID)
        examination.examine(world.project.host, [world.sync()], live_address="owner@example.com")
        world.tick()
        account.import_rows_per_second, world.sandbox.latency_seconds = rng.choice((1000, 0.1)), 0.2
        for number in range(_REWRITES):
            world.sandbox.chaos = world.sandbox.on_call = None
            world.configure(attributes={"FIRSTNAME": "first_name", "ROUND": {"value": f"round {number}"}})
            world.publish(CONTACTS)
            self._odds = rng.choice((0, 0.05, 0.15))
            world.sandbox.chaos, world.sandbox.on_call = self._before_call, self._after_call
            self._deed()
            self._until_caught_up()
            self._odds = 0
            world.clock.advance(minutes=5)
            self._until_caught_up()
            self._check(f"round {number}")

    def _deed(self):
        world, rng = self.world, self._rng
        person = rng.choice([each for each in self._people if each.id not in self._fate] or [None])
        if person is None:
            return
        self._fate[person.id] = deed = rng.choice(
            ("unsubscribe", "delete_contact", "leave the list", "opt out")
        )
        self.trace.note(f"* {deed}: {person.email}")
        if deed == "opt out":
            world.shop.update_customer(person.id, consent="UNSUBSCRIBED")
        elif deed == "leave the list":
            world.account.unsubscribe_from_list(person.email, LIST_ID)
        else:
            getattr(world.account, deed)(person.email)

    def _until_caught_up(self):
        world = self.world
        for _ in range(_MOST_TRIES):
            self.trace.note("tick")
            try:
                if world.tick().is_caught_up:
                    return
            except (TajoError, Crash) as error:
                self.tally[type(error).__name__] += 1
                self.trace.note(f"ends: {error!r}")
                if recover.examine(world.sync(), world.is_alive).needs_person:
                    recover.decide(
                        world.sync(), world.is_alive, "resume", actor="a person", why="a simulation"
                    )
        raise Broken("No tick caught up.")

    def _check(self, value):
        if self._broken:
            raise Broken(self._broken)
        for person in self._people:
            contact, fate = self.world.account.contact(person.email), self._fate.get(person.id)
            is_reachable = contact and not contact.email_blacklisted and LIST_ID in contact.list_ids
            self.tally["recreated and blocked"] += fate == "delete_contact" and contact is not None
            if bool(is_reachable) == bool(fate) or (not fate and contact.attributes.get("ROUND") != value):
                raise Broken(f"After {fate or 'nothing'} and {value}, Brevo has {contact}")

    def _before_call(self, call):
        if call.path == "/contacts/import":
            self.tally["updating imports"] += 1
            self._deed()
            if not self._is_safe:
                self._broken = "An import updated contacts, though the trial had failed."
        return self._rng.choice(weather.FAULTS[call.service]) if self._rng.random() < self._odds else None

    def _after_call(self, call):
        self.trace.note(call)
        if call.service == "brevo" and self._rng.random() < self._odds:
            raise Crash
