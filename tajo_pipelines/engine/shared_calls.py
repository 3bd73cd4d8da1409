"""When a run may spend Brevo's hourly allowance, and when it may look for a write in doubt.

While the allowance is scarce, records wait for the next round time, so that one call serves many of them.
"""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import TypeVar

from tajo_pipelines.brevo.allowance import next_slot
from tajo_pipelines.brevo.replies import Forbidden
from tajo_pipelines.clock import seconds
from tajo_pipelines.engine.config import SyncConfig
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.errors import Retry
from tajo_pipelines.state.delivery.ledger import Reservation

T = TypeVar("T")

SHARED_CALL_EVERY = timedelta(minutes=10)


def next_call_at(
    connection: Connection,
    *,
    is_bulk: bool,
    waiting_since: datetime | None = None,
    every: timedelta = SHARED_CALL_EVERY,
) -> datetime | None:
    """When the next call may be made. None if that is now.

    Live work that gives `waiting_since` is willing to wait for the first round time after it.
    """
    pacer, now = connection.brevo.pacer, connection.sync.clock.now()
    if wait := pacer.allowance_wait(is_bulk=is_bulk):
        return now + seconds(wait)
    slot = waiting_since and next_slot(waiting_since, every)
    return slot if slot and slot > now and not is_bulk and pacer.is_allowance_scarce() else None


def listed_by(sync: SyncConfig, key: Reservation) -> datetime:
    """When Brevo should list a write that got no answer. Until then, its absence shows nothing."""
    ended_at = key.ended_at or key.reserved_at + seconds(sync.account.timeout_seconds)
    return ended_at + seconds(sync.rule.sweep.order_grace_seconds)


class ReadBack:
    """Asks Brevo what it has. The answer is unknown if the allowance is spent, or Brevo fails or refuses."""

    def __init__(self, what: str) -> None:
        self._what = what
        self.trouble: Retry | Forbidden | None = None
        """The error that made the last answer unknown, if it was one."""

    def ask(self, read: Callable[[], T | None]) -> T | None:
        self.trouble = None
        try:
            return read()
        except (Retry, Forbidden) as error:
            logging.getLogger("tajo_pipelines").warning("%s cannot be read now. %s", self._what, error)
            self.trouble = error
            return None
