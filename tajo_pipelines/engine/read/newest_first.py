"""Letting new changes overtake a backlog. A scan goes oldest first, so a sign-up would wait for all."""

from datetime import datetime, timedelta
from itertools import islice, takewhile

from tajo_pipelines.engine.ledger.outcomes import changed_since_state
from tajo_pipelines.engine.run.lifecycle import ActiveRun
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.shopify import search
from tajo_pipelines.shopify.source import Node, updated_at
from tajo_pipelines.state.delivery import due
from tajo_pipelines.state.delivery.due import Cause, Due, Priority
from tajo_pipelines.state.sync import cursors, runs
from tajo_pipelines.state.sync.runs import Lane

# About two minutes of single writes. More changes than this are a backlog themselves.
_MOST_RECORDS = 1_000
_LOOKS_PER_INTERVAL = 3


class NewestFirst:
    """Queues the newest changes.

    It moves no cursor, so the scan meets them again and finds them unchanged.
    """

    def __init__(self, run: ActiveRun, sync: Sync, backlog: int) -> None:
        self._run = run
        self._sync = sync
        self._backlog = backlog
        self._interval = timedelta(minutes=sync.rule.interval_minutes)
        self._looked_at: datetime | None = None

    def queue(self) -> None:
        run, now = self._run, self._sync.clock.now()
        if self._looked_at and now - self._looked_at < self._interval / _LOOKS_PER_INTERVAL:
            return
        nodes = self._read(self._since(now))
        known = run.connect().record_states([node["id"] for node in nodes])
        rows = [
            Due(self._sync.name, Cause.NEW_CHANGE, node["id"], Priority.LIVE, min(at, now), now)
            for node, at in changed_since_state(nodes, known)
        ]
        with run.lease.write() as tx:
            due.add(tx, rows)
        self._looked_at = now

    def _since(self, now: datetime) -> datetime:
        """How far back to read.

        Usually that is two intervals. If the backlog itself is that recent, as after a bulk edit, read only
        what came after it.
        """
        with self._sync.db.read() as tx:
            cursor = cursors.get(tx, self._sync.name, Lane.SCHEDULED)
            ticks = runs.latest(tx, self._sync.name, 3, lanes=(Lane.SCHEDULED,))
        lately = max(filter(None, (now - 2 * self._interval - self._sync.rule.overlap, cursor.began_at)))
        count = self._run.connect().reader.count(search.updated_between(lately, None)).count
        if count <= min(_MOST_RECORDS, self._backlog / 4):
            return lately
        behind = [tick.started_at for tick in takewhile(lambda tick: not tick.report.is_caught_up, ticks)]
        return max(lately, min([self._run.connect().shop.read_at, *behind]) + timedelta(seconds=1))

    def _read(self, since: datetime) -> list[Node]:
        newest = self._run.connect().reader.each(search.updated_between(since, None), reverse=True)
        # Shopify may widen the filter to whole days.
        recent = takewhile(lambda node: (updated_at(node) or since) >= since, newest)
        return list(islice(recent, _MOST_RECORDS))
