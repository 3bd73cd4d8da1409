"""Which changes webhooks have announced. Polling finds the rest, and counts them for a check."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from pydantic import BaseModel

from tajo_pipelines.engine.ledger.outcomes import changed_since_state
from tajo_pipelines.shopify.source import Node
from tajo_pipelines.state.delivery import due
from tajo_pipelines.state.delivery.records import RecordState
from tajo_pipelines.state.schema import Tx
from tajo_pipelines.state.sync.bookmarks import Bookmark

# A younger change may have its webhook on the way.
_GRACE = timedelta(minutes=2)


class Heard(BaseModel, frozen=True):
    """When the first and the latest webhook arrived, of those that runs have dealt with."""

    first_at: datetime
    last_at: datetime


HEARD = Bookmark("webhooks", Heard)


def note_heard(tx: Tx, sync_name: str, times: Sequence[datetime]) -> None:
    if times:
        before = HEARD.get(tx, sync_name)
        all_times = [*times, *((before.first_at, before.last_at) if before else ())]
        HEARD.save(tx, sync_name, Heard(first_at=min(all_times), last_at=max(all_times)))


def count_missed(
    tx: Tx, sync_name: str, nodes: Sequence[Node], states: Mapping[str, RecordState], read_at: datetime
) -> int:
    if not (nodes and (so_far := HEARD.get(tx, sync_name))):
        return 0
    new = [
        node["id"]
        for node, at in changed_since_state(nodes, states)
        if so_far.first_at < at < read_at - _GRACE
    ]
    return len(set(new) - due.among(tx, sync_name, due.Cause.WEBHOOK, new))
