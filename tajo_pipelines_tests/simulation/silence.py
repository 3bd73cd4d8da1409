"""Promise 5: once a change has waited three intervals, a check is red or shows the backlog moving."""

from datetime import timedelta

from tajo_pipelines.health.checks import judge
from tajo_pipelines.state import syncs

from .trace import Broken

_PATIENCE = timedelta(minutes=45)


class Silence:
    """A change waits until a tick reads it, and then until a tick catches up."""

    def __init__(self, world, oracle):
        self._world, self._oracle = world, oracle
        self._ticks_behind = dict.fromkeys(oracle.unread, 0)
        with world.db.read() as tx:
            self._resumed_at = {name: syncs.get(tx, name).published_at for name in oracle.unread}

    def after_resume(self, name):
        """A person has just dealt with it, and its next run is due within an interval."""
        self._ticks_behind[name], self._resumed_at[name] = 0, self._world.clock.now()

    def after_tick(self, name, is_caught_up):
        self._ticks_behind[name] = 0 if is_caught_up else self._ticks_behind[name] + 1

    def check(self):
        """How many syncs had a change waiting."""
        overdue = self._world.clock.now() - _PATIENCE - timedelta(seconds=self._world.shop.index_lag_seconds)
        waiting = [
            name
            for name, unread in self._oracle.unread.items()
            if self._ticks_behind[name] > 3
            or any(max(at, self._resumed_at[name]) < overdue for at in unread.values())
        ]
        for name in waiting:
            verdicts = judge(self._world.sync(name))
            is_moving = any(words in verdicts["delivering"].actual for words in ("backlog", "at work"))
            if not is_moving and all(verdict.passed for verdict in verdicts.values()):
                raise Broken(
                    f"Promise 5: a change to {name} waits, and all is green: {verdicts['delivering']}"
                )
        return len(waiting)
