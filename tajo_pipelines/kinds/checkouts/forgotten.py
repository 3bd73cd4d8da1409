"""Finding the reminders that Brevo has and state has no record of, as after a restore.

Only a checkout that is known to have had its reminder is watched for an order, and gets `checkout_recovered`.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial

from tajo_pipelines.engine.mapping import NO_TIME
from tajo_pipelines.engine.writer import Answer, WriterContext
from tajo_pipelines.kinds.checkouts.mapping import ABANDONED
from tajo_pipelines.kinds.events.already_sent import keys_since
from tajo_pipelines.shopify.ids import full_id, is_short_id
from tajo_pipelines.state.delivery.records import Outcome, RecordState
from tajo_pipelines.state.sync import gaps

# After a longer pause than this, a tick is missing from state.
_PAUSE_IN_INTERVALS = 1.5


def find_forgotten_reminders(context: WriterContext) -> Iterator[Answer]:
    """If state has a gap, record each reminder that was sent in it. If this run cannot, a later one does."""
    sync, now = context.connection.sync, context.connection.sync.clock.now()
    pause = _PAUSE_IN_INTERVALS * timedelta(minutes=sync.rule.interval_minutes)
    with context.lease.write() as tx:
        since = gaps.note_run(tx, sync.name, now, context.connection.shop.read_at, longest_pause=pause).since
    if since is None or (keys := keys_since(context.connection, [ABANDONED], since)) is None:
        return
    about = {key: key.removeprefix(f"{ABANDONED}-") for key in keys if key.startswith(f"{ABANDONED}-")}
    sent = {full_id("AbandonedCheckout", id_): key for key, id_ in about.items() if is_short_id(id_)}
    known = context.connection.record_states(list(sent))
    forgotten = [id_ for id_ in sent if id_ not in known or known[id_].written_at is None]
    learned = [_as_sent(id_, sent[id_], known.get(id_), now) for id_ in forgotten]
    yield Answer(learned=learned, read_again=forgotten, saves=[partial(gaps.close, sync=sync.name)])


def _as_sent(record_id: str, key: str, state: RecordState | None, now: datetime) -> RecordState:
    return (state or RecordState(record_id, NO_TIME, NO_TIME, Outcome.UNCHANGED))._replace(
        outcome=Outcome.UNCHANGED, reason="confirmed", content_hash=key, written_at=now
    )
