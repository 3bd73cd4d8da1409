"""Killing a run inside this process, at a chosen moment."""

from contextlib import ExitStack

import sqlalchemy as sa

from tajo_pipelines.state.schema import metadata

from ..world import Crash


def dump(world):
    """Every committed row of the state."""
    with world.db.read() as tx:
        tables = metadata.tables.values()
        return {t.name: tx.exec_driver_sql(f"SELECT * FROM {t.name}").all() for t in tables}


class Death:
    """Watches a run's commits and calls, and kills it just before the first for which `is_due(events)`.

    From then on every commit and call fails, so that no `finally` can do what a dead process could not.
    """

    def __init__(self, world, is_due=lambda events: False):
        self.events = []
        self.has_struck = False
        self._world = world
        self._is_due = is_due
        self._listeners = ExitStack()

    def __enter__(self):
        engine = self._world.db.engine
        sa.event.listen(engine, "commit", self._commit)
        self._listeners.callback(sa.event.remove, engine, "commit", self._commit)
        self._world.sandbox.chaos = lambda call: self._before(f"{call.service} {call.method}")
        return self

    def __exit__(self, kind, *_):
        world = self._world
        self._listeners.close()
        world.sandbox.chaos = None
        if self.has_struck:
            world.dead_runs.add(world.last_run_id)
            assert self._remains == (dump(world), len(world.sandbox.log)), "the dead run went on"
        return kind is Crash

    def _commit(self, connection):
        try:
            self._before("commit")
        except Crash:
            connection.connection.rollback()
            raise

    def _before(self, event):
        if not self.has_struck and self._is_due(self.events):
            self.has_struck = True
            self._remains = (dump(self._world), len(self._world.sandbox.log))
        if self.has_struck:
            raise Crash
        self.events.append(event)


def die_during_a_write(world, run, method="POST"):
    """Brevo applies the run's first such write, and the run never hears."""
    with Death(world, lambda events: f"brevo {method}" in events) as death:
        run()
    assert death.has_struck
