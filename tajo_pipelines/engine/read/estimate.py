"""How long the records read so far will take to deliver, so that a run reads little more than that.

Records are not mapped yet, so it assumes that each changed one needs a write. A run that was behind and found
otherwise leaves a note, and the next run reads further.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime

from pydantic import BaseModel

from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.kind import UpdatesInBulk
from tajo_pipelines.engine.run.budget import Budget
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.shopify.source import Node, updated_at
from tajo_pipelines.state.delivery.records import Outcome, RecordState
from tajo_pipelines.state.schema import Tx
from tajo_pipelines.state.sync.bookmarks import Bookmark

_LEAST_WRITE_SHARE = 0.02
# Even a record that needs no write takes a moment to settle.
_SETTLED_PER_SECOND = 1_000


class BacklogNote(BaseModel):
    """What the last scheduled run learned about the backlog that it left."""

    suits_bulk: bool = True
    write_share: float = 1


_BACKLOG = Bookmark("backlog", BacklogNote)


def leave_note(tx: Tx, sync_name: str, *, is_caught_up: bool, imported: int, write_share: float) -> None:
    if is_caught_up:
        _BACKLOG.drop(tx, sync_name)
    else:
        share = min(1, max(_LEAST_WRITE_SHARE, write_share))
        _BACKLOG.save(tx, sync_name, BacklogNote(suits_bulk=imported > 0, write_share=share))


class Estimate:
    def __init__(
        self, tx: Tx, sync: Sync, connection: Connection, published_at: datetime | None, *, is_scheduled: bool
    ) -> None:
        self._sync = sync
        self._connection = connection
        self._published_at = published_at
        self._note = _BACKLOG.get_or_default(tx, sync.name) if is_scheduled else BacklogNote()
        self._updates_in_bulk = isinstance(kind := sync.kind, UpdatesInBulk) and kind.updates_in_bulk(
            tx, sync.rule, connection.account_id
        )
        self.start_over()

    def start_over(self) -> None:
        """Forget the records counted so far.

        A recheck meets the same records again, and they are delivered only once.
        """
        self.changed = 0
        self.writes = 0
        self.seconds = 0.0

    def add(self, nodes: Sequence[Node], states: Mapping[str, RecordState]) -> None:
        sync, costs, changed = self._sync, [], 0
        for node in nodes:
            state, at = states.get(node["id"]), updated_at(node)
            is_changed = state is None or (at is not None and at > state.updated_at)
            changed += is_changed
            if state is None or is_changed or not self._is_current(state):
                in_bulk = self._note.suits_bulk and (state is None or self._updates_in_bulk)
                costs.append(sync.kind.seconds_to_write(sync.rule, self._connection, node, in_bulk=in_bulk))
        self.changed += changed
        self.writes += sum(cost > 0 for cost in costs)
        self.seconds += sum(costs)

    def fits(self, budget: Budget, records: int) -> bool:
        share = self._note.write_share
        return budget.affords(self.seconds * share + records / _SETTLED_PER_SECOND, self.writes * share)

    def _is_current(self, state: RecordState) -> bool:
        is_under_this_rule = self._published_at is not None and state.read_at > self._published_at
        return is_under_this_rule and state.outcome != Outcome.PENDING
