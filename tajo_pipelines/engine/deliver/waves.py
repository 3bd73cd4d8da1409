"""Sending a round's writes in waves: one transaction reserves a wave, and one settles it."""

import itertools
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from tajo_pipelines.engine.deliver.backlog import Backlog
from tajo_pipelines.engine.failures import FailingRecords
from tajo_pipelines.engine.items import Result
from tajo_pipelines.engine.ledger.transactions import Ledger, Sent
from tajo_pipelines.engine.parallel import in_parallel
from tajo_pipelines.engine.run.lifecycle import ActiveRun
from tajo_pipelines.engine.writer import KEPT_CHANGING, Answer, Write
from tajo_pipelines.errors import InDoubt, Retry, TajoError

# A write that has not been sent by then is planned again, because its look-up is out of date.
_PLAN_LIFETIME = timedelta(seconds=60)
_MOST_OVERTAKEN = 10


class WaveSender:
    def __init__(
        self,
        run: ActiveRun,
        send: Callable[[Write], Answer],
        ledger: Ledger,
        backlog: Backlog,
        failing: FailingRecords,
        show_progress: Callable[[int], None],
    ) -> None:
        self._run = run
        self._send = send
        self._ledger = ledger
        self._backlog = backlog
        self._failing = failing
        self._show_progress = show_progress
        self._overtaken: Counter[str] = Counter()
        self._expires_at: datetime | None = None

    def send(self, writes: Sequence[Write]) -> None:
        """Send the writes in their order, several at a time. Those that are not sent stay in the backlog."""
        self._expires_at = None
        for shares_wave, adjacent in itertools.groupby(writes, lambda write: write.shares_wave):
            group = list(adjacent)
            self._in_flight(self._send_wave, [group] if shares_wave else [[write] for write in group])

    def show_progress(self, answered_in_wave: int = 0) -> None:
        self._show_progress(self._backlog.received - len(self._backlog.todo) + answered_in_wave)

    def _send_wave(self, wave: Sequence[Write]) -> None:
        if not any(map(self._may_start, wave)):
            return
        reserved = self._ledger.reserve(wave)
        self._note_overtaken(wave, reserved)
        # If the settling fails too, the next attempt must know that these may have been written.
        self._backlog.update(replace(d, is_in_doubt=True) for write in reserved for d in write.deliveries)
        sent = [Sent(write) for write in reserved]
        answered = itertools.count(1)

        def send_one(number: int) -> None:
            write = reserved[number]
            if not self._may_start(write):
                return
            sent[number] = Sent(write, was_called=True, is_in_doubt=True)
            try:
                sent[number] = Sent(write, self._call(write), was_called=True)
            except TajoError as error:
                # Any other error of ours means that the call had no effect.
                sent[number] = Sent(write, was_called=True, is_in_doubt=isinstance(error, InDoubt))
                raise
            if write.shares_wave and not write.is_preparation:
                self.show_progress(next(answered))

        try:
            self._in_flight(send_one, range(len(reserved)))
        finally:
            self._backlog.update(self._ledger.settle(sent))
            new = [d for s in sent if s.was_called for d in s.write.deliveries if not d.is_started]
            self._run.budget.count_writes(len(new))
        self.show_progress()

    def _call(self, write: Write) -> Answer:
        self._expires_at = self._expires_at or self._run.sync.clock.now() + _PLAN_LIFETIME
        self._backlog.has_progress = True
        try:
            answer = self._send(write)
        except Retry as error:
            if len(write.deliveries) == 1 or write.is_preparation:
                error.record_ids = tuple(delivery.record_id for delivery in write.deliveries)
                self._failing.note_failure(error, self._run.attempts.number)
            raise
        self._failing.note_write_answered()
        return answer

    def _may_start(self, write: Write) -> bool:
        run = self._run
        if self._expires_at and run.sync.clock.now() > self._expires_at:
            return False
        is_new = not any(delivery.is_started for delivery in write.deliveries)
        return not (is_new and self._backlog.has_progress and run.budget.spent_unit)

    def _note_overtaken(self, wave: Sequence[Write], reserved: Sequence[Write]) -> None:
        """A write is planned again if another run has changed the state behind it, but not for ever."""
        claimed = set(map(id, reserved))
        lost = {d.record_id: d for write in wave if id(write) not in claimed for d in write.deliveries}
        self._overtaken.update(list(lost))
        hopeless = {
            id_: Result.rejected(KEPT_CHANGING) for id_ in lost if self._overtaken[id_] >= _MOST_OVERTAKEN
        }
        self._backlog.update(self._ledger.settle_without_call(lost, Answer(hopeless)))

    def _in_flight(self, work: Callable[[Any], None], tasks: Sequence[Any]) -> None:
        in_parallel(work, tasks, self._run.sync.account.requests_in_flight, self._run.guard.stopping)
