"""The webhooks of one seed: lost, repeated, late and forged, as well as on time."""

import random

from tajo_pipelines.webhooks import queue_runs

from ..world import CONTACTS, ORDERS

_TOPICS = ("customers/update", "customers/delete", "customers/redact", "orders/updated", "shop/update")


class Post:
    def __init__(self, world, seed, trace, tally):
        # A generator of its own, so that a seed's people do the same whatever becomes of their webhooks.
        self._rng = random.Random(f"webhooks {seed}")
        self._world, self._trace, self._tally = world, trace, tally
        self._loss = self._rng.choice((1, 1, 0.3, 0))
        self._seen, self._on_the_way = {}, []
        trace.note(f"Of the webhooks, {self._loss:.0%} are lost.")

    def deliver(self):
        """Gives the syncs that now have work."""
        world, rng = self._world, self._rng
        now = {id_: repr(record) for id_, record in (world.shop.customers | world.shop.orders).items()}
        changed = sorted(id_ for id_ in now.keys() | self._seen.keys() if now.get(id_) != self._seen.get(id_))
        self._seen = now
        self._on_the_way += [
            id_ for id_ in changed if rng.random() >= self._loss for _ in range(rng.choice((1, 1, 2)))
        ]
        rng.shuffle(self._on_the_way)
        arriving = rng.choice((len(self._on_the_way), len(self._on_the_way) // 2))
        for id_ in self._on_the_way[:arriving]:
            self._trace.note(f"A webhook names {id_}.")
            self._tally["webhooks"] += 1
            assert world.announce("orders/updated" if "Order" in id_ else "customers/update", id_) == 200
            if rng.random() < 0.3:
                # The same signed body under another header, and then one that is not signed at all.
                assert world.announce(rng.choice(_TOPICS), id_) == 200
                assert world.announce("customers/delete", id_, secret="forged") == 401
        del self._on_the_way[:arriving]
        return [name for name in (CONTACTS, ORDERS) if arriving and queue_runs.is_due(world.sync(name))]
