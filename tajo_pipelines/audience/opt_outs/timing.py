"""How far the opt-out lane has read, and when it is due."""

from datetime import datetime, timedelta
from typing import NamedTuple

from tajo_pipelines.engine import publication
from tajo_pipelines.engine.policies import opt_out_scope
from tajo_pipelines.engine.sweep.sweep_progress import LAST_FINISHED
from tajo_pipelines.rules.sync import SyncRule
from tajo_pipelines.state.delivery import due, ledger
from tajo_pipelines.state.people import contacts, seen_opt_outs
from tajo_pipelines.state.schema import Tx
from tajo_pipelines.state.sync import cursors, runs
from tajo_pipelines.state.sync.cursors import Cursor
from tajo_pipelines.state.sync.runs import Lane, Status
from tajo_pipelines.state.sync.syncs import Publication

_SWEEP_SLACK = timedelta(hours=2)

RECENT, EVERYONE = "withdrawals", "everyone's consent"
"""The lane's two cursors, which are stored beside the sync's own."""


def owner_of(published: Publication) -> seen_opt_outs.Owner:
    return seen_opt_outs.Owner(published.account_id or "", published.sync)


class Waiting(NamedTuple):
    """The opt-outs that the lane has seen and not delivered."""

    opt_outs: int
    refused: int
    oldest_at: datetime | None


def waiting(tx: Tx, published: Publication) -> Waiting:
    """The lane also looks again at people whom it knows to be blocked. They are not counted."""
    rows = due.of_cause(tx, opt_out_scope(published.sync), due.Cause.OPT_OUT)
    states = contacts.of_customers(tx, published.account_id or "", [row.record_id for row in rows])
    blocked = {s.customer_id for s in states} - {s.customer_id for s in states if not _is_known_blocked(s)}
    rows = [row for row in rows if row.note or row.record_id not in blocked]
    return Waiting(len(rows), sum(row.note is not None for row in rows), rows[0].queued_at if rows else None)


def _is_known_blocked(state: contacts.ContactState) -> bool:
    return not state.exposed_at and all(
        not channel.is_granted and (channel.held_until or channel.block is contacts.Block.FOREIGN)
        for channel in (state.email, state.sms)
    )


def recent_cursor(tx: Tx, published: Publication) -> Cursor:
    """The lane's cursor. The lane, or the sync itself, has seen every opt-out from before its position."""
    own, scheduled = (cursors.get(tx, published.sync, lane) for lane in (RECENT, Lane.SCHEDULED))
    if scheduled.position and not (own.position and own.position >= scheduled.position):
        return Cursor(position=scheduled.position)
    if own.position:
        return own
    # Publishing a changed rule clears the cursors, and people may have opted out since the last run.
    last = runs.latest(tx, published.sync, lanes=(Lane.SCHEDULED,), statuses=(Status.SUCCEEDED,))
    return Cursor(position=min(filter(None, [published.published_at, *(run.started_at for run in last)])))


def unfinished(tx: Tx, published: Publication) -> list[str]:
    """The customers whose block, lift or rename the sync has begun and not finished.

    A lift or a rename undoes an opt-out that comes just before it, and the sync may never read it back.
    """
    return ledger.doubted_for(tx, published.sync, ("unblock", "rename", "block", "release"))


def has_work(tx: Tx, published: Publication) -> bool:
    """True if an opt-out is waiting, or the sync has rejected or not finished a record that may hold one."""
    owner = owner_of(published)
    return bool(
        due.has_cause(tx, opt_out_scope(published.sync), due.Cause.OPT_OUT)
        or seen_opt_outs.rejected_by_sync(tx, owner, publication.record_scope(published))
        or unfinished(tx, published)
    )


def is_everyone_due(
    tx: Tx, published: Publication, rule: SyncRule, now: datetime, *, is_sync_down: bool
) -> bool:
    """True if the lane should now read every customer's consent.

    Some opt-outs leave `updatedAt` alone. The sweep finds those. Without one, the lane reads everyone.
    A sync is down if it is stopped, or its run has just failed. The lane then waits for none of its reads.
    """
    cursor = cursors.get(tx, published.sync, EVERYONE)
    sweep = LAST_FINISHED.get(tx, published.sync)
    # The first scan after a publish reads every customer anyway, so give it time to do that.
    has_first_scan = not is_sync_down or cursors.get(tx, published.sync, Lane.SCHEDULED).position
    reads = [
        cursor.position,
        sweep.began_at if sweep else None,
        published.published_at if has_first_scan else None,
    ]
    last_at = max(filter(None, reads), default=None)
    day = timedelta(days=1) - timedelta(minutes=rule.interval_minutes)
    limit = day if is_sync_down else timedelta(hours=rule.sweep.every_hours) + _SWEEP_SLACK
    return cursor.scan is not None or last_at is None or now - last_at >= limit
