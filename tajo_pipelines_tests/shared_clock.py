"""Fake time for several runs at once. Each run is a thread, and they take turns in a fixed order."""

import heapq
import itertools
import threading
from datetime import timedelta

from .world import Crash, FakeClock


class SharedClock(FakeClock):
    """Only one thread runs at a time. When it sleeps, the thread that is due next goes on.

    The thread that made the clock takes turns too. Work takes no time: only sleeping does.
    """

    def __init__(self, *time):
        super().__init__(*time)
        self.is_in_transaction = lambda: False
        """While it is true, a sleep keeps the turn, because the next thread would wait for the database."""
        self._running = threading.current_thread()
        self._sleepers = []
        self._order = itertools.count()
        self._is_stopping = False

    def start(self, name, work, after_seconds=0):
        """Give `work` a thread. It begins once the caller sleeps, and must catch its own errors."""

        def take_turns():
            turn.acquire()
            try:
                if not self._is_stopping:
                    work()
            except Crash:
                pass
            finally:
                self._hand_over()

        thread = threading.Thread(target=take_turns, name=name, daemon=True)
        turn = self._queue(thread, self.time + timedelta(seconds=after_seconds))
        thread.start()

    def sleep(self, seconds):
        if threading.current_thread() is not self._running:
            if not self._sleepers:
                # One run alone, with several requests in flight.
                FakeClock.advance(self, seconds=seconds)
                return
            raise RuntimeError("This thread has no turn on the clock. Set requests_in_flight to 1.")
        if self._is_stopping:
            raise Crash
        due = self.time + timedelta(seconds=seconds)
        if not self._sleepers or due < self._sleepers[0][0] or self.is_in_transaction():
            self.time = due
            return
        self._wait_until(due)
        if self._is_stopping:
            raise Crash

    def advance(self, **span):
        if seconds := timedelta(**span).total_seconds():
            self.sleep(seconds)

    def stop(self):
        """End every other thread as the death of its process would. The time stays as it is."""
        self._is_stopping = True
        while self._sleepers:
            self._wait_until(max(due for due, *_ in self._sleepers))
        self._is_stopping = False

    def _wait_until(self, due):
        turn = self._queue(self._running, due)
        self._hand_over()
        turn.acquire()

    def _queue(self, thread, due):
        turn = threading.Lock()
        turn.acquire()
        heapq.heappush(self._sleepers, (due, next(self._order), thread, turn))
        return turn

    def _hand_over(self):
        due, _, self._running, turn = heapq.heappop(self._sleepers)
        if not self._is_stopping:
            self.time = max(self.time, due)
        turn.release()
