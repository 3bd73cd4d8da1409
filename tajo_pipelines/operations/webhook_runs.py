"""The inbox between ticks: reading again what webhooks named, and erasing whom Shopify asks to."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from pydantic import BaseModel

from tajo_pipelines.engine import lifecycle
from tajo_pipelines.engine.config import opt_out_scope
from tajo_pipelines.engine.delivery import deliver
from tajo_pipelines.engine.inbox_work import InboxWork
from tajo_pipelines.engine.lifecycle import ActiveRun
from tajo_pipelines.engine.recovery import Liveness
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.errors import BudgetSpent, LeaseLost, Refused, Stop, TajoError
from tajo_pipelines.operations import erase_person, erase_request, opt_outs
from tajo_pipelines.operations.erase import erase
from tajo_pipelines.state import bookmarks, cursors, inbox, leases, syncs
from tajo_pipelines.state.inbox import Task
from tajo_pipelines.state.leases import FREE
from tajo_pipelines.state.runs import Lane
from tajo_pipelines.state.schema import Tx
from tajo_pipelines.state.syncs import PausedBy

# Wait after a failure. The inbox is still full then, and would otherwise start a run every few seconds.
_WAIT_AFTER_FAILURE = timedelta(minutes=5)
_MOST_ERASURES = 20
_FAILURE = "webhooks failed"


class _Failure(BaseModel):
    at: datetime


def is_due(sync: Sync) -> bool:
    """Whether a run could get any of this sync's inbox done now."""
    with sync.db.read() as tx:
        failure = bookmarks.get(tx, sync.name, _FAILURE, _Failure)
        if failure and abs(sync.clock.now() - failure.at) < _WAIT_AFTER_FAILURE:
            return False
        can_erase = _is_free(tx, sync.name) and bool(_erasures(tx, sync))
        return can_erase or _can_read(tx, sync) or _can_check_consent(tx, sync)


def deliver_inbox(
    sync: Sync, run_id: str, is_alive: Liveness, log: logging.Logger = opt_outs.LOG
) -> ActiveRun | None:
    """The run, once it has ended. None if the sync cannot run now; its opt-outs have then used their lane."""
    with _backing_off(sync):
        with sync.db.read() as tx:
            can_read = _can_read(tx, sync)
        if can_read:
            with suppress(Refused):
                return _read_again(sync, run_id, is_alive, log)
        with sync.db.read() as tx:
            can_check, is_stopped = _can_check_consent(tx, sync), opt_outs.is_stopped(tx, sync)
        if can_check:
            done = opt_outs.run_pass(sync.host, sync.name, run_id, is_alive, is_stopped=is_stopped, log=log)
            if done and done.error:
                raise done.error
    return None


def erase_redacted(sync: Sync, every: Iterable[Sync], is_alive: Liveness) -> int:
    """Erase the customers in this sync's inbox, and say how many. One that is not finished stays there."""
    with sync.db.read() as tx:
        entries = _erasures(tx, sync)
    place = (sync.rule.shop, sync.rule.brevo_account)
    theirs = [other for other in every if (other.rule.shop, other.rule.brevo_account) == place]
    with _backing_off(sync):
        for entry in entries:
            if unfinished := erase(erase_person.find_redacted(theirs, entry.record_id), is_alive).unfinished:
                whom = erase_request.in_words(entry.record_id)
                cause = f"The erasure of {whom} is not finished. {unfinished[0]}"
                raise Stop(
                    "erasure_unfinished", cause, "No sync sends them meanwhile, and it is tried again."
                )
            with sync.db.write() as tx:
                inbox.remove(tx, [entry])
    return len(entries)


def _read_again(sync: Sync, run_id: str, is_alive: Liveness, log: logging.Logger) -> ActiveRun:
    run = lifecycle.begin(sync, f"{run_id}:webhooks", Lane.WEBHOOKS, sync.gate, is_alive)
    run.log = log
    run.lease.beat_in_background()
    with run.ending_on_error():
        with opt_outs.taking_turns(run, is_alive) as turns, suppress(BudgetSpent):
            run.attempts.call(run.connect).require_scopes()
            deliver(run, sync.kind, InboxWork(run, sync).until_empty, turns)
        run.report.count_rest_as_pending()
        run.finish()
    return run


@contextmanager
def _backing_off(sync: Sync) -> Iterator[None]:
    try:
        yield
    except LeaseLost:
        raise  # such a run must change no state
    except Exception:
        with suppress(TajoError), sync.db.write() as tx:
            bookmarks.save(tx, sync.name, _FAILURE, _Failure(at=sync.clock.now()))
        raise


def _can_read(tx: Tx, sync: Sync) -> bool:
    """Whether the sync may read its inbox.

    Before the schedule's first run, we cannot tell which orders are new.
    """
    if not inbox.oldest(tx, sync.name, Task.READ, 1) or opt_outs.is_stopped(tx, sync):
        return False
    has_begun = sync.kind.sends_history or cursors.get(tx, sync.name, Lane.SCHEDULED).began_at is not None
    return has_begun and _is_free(tx, sync.name)


def _can_check_consent(tx: Tx, sync: Sync) -> bool:
    has_news = bool(inbox.oldest(tx, sync.name, Task.READ, 1, only_unchecked=True))
    return has_news and opt_outs.has_lane(syncs.get(tx, sync.name)) and _is_free(tx, opt_out_scope(sync.name))


def _erasures(tx: Tx, sync: Sync) -> list[inbox.Entry]:
    """The erasures that may be done now. `tajo pause` stops every write, so it holds these back too."""
    entries = inbox.oldest(tx, sync.name, Task.ERASE, _MOST_ERASURES)
    return [] if entries and syncs.get(tx, sync.name).paused_by == PausedBy.PERSON else entries


def _is_free(tx: Tx, lease_name: str) -> bool:
    return leases.get(tx, lease_name).state in FREE
