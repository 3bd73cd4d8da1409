"""How much a run has used, and how much it may still do."""

import math
import threading
from collections import Counter
from datetime import datetime

from tajo_pipelines.clock import Clock
from tajo_pipelines.errors import BudgetSpent
from tajo_pipelines.rules.sync import BudgetSettings


class Budget:
    def __init__(self, settings: BudgetSettings, is_timed: bool, started_at: datetime, clock: Clock) -> None:
        self._seconds = settings.seconds if is_timed else math.inf
        self._requests = settings.requests or math.inf
        self._writes = settings.writes or math.inf
        self._started_at = started_at
        self._clock = clock
        self._lock = threading.Lock()
        self.calls: Counter[str] = Counter()
        self.writes = 0
        """Records written. A record counts once, however many calls it takes."""
        self.waited_seconds = 0.0
        """Spent between attempts, which is not working time."""

    @property
    def seconds_left(self) -> float:
        elapsed = (self._clock.now() - self._started_at).total_seconds()
        return self._seconds - elapsed + self.waited_seconds

    @property
    def requests_left(self) -> float:
        with self._lock:
            return self._requests - self.calls.total()

    @property
    def writes_left(self) -> float:
        return self._writes - self.writes

    @property
    def spent_unit(self) -> str | None:
        left = {"seconds": self.seconds_left, "requests": self.requests_left, "writes": self.writes_left}
        return next((unit for unit, amount in left.items() if amount <= 0), None)

    def affords(self, seconds: float, writes: float) -> bool:
        return seconds < self.seconds_left and writes < min(self.requests_left, self.writes_left)

    def count_call(self, name: str) -> None:
        with self._lock:
            self.calls[name] += 1

    def count_writes(self, records: int) -> None:
        with self._lock:
            self.writes += records

    def require_reads_left(self) -> None:
        """Raise if the budget of seconds or requests is used up.

        Work that only reads may go on after the last write.
        """
        if (unit := self.spent_unit) in ("seconds", "requests"):
            raise spent(str(unit))


def spent(unit: str) -> BudgetSpent:
    return BudgetSpent(
        "budget_spent",
        f"The run used up its budget of {unit} before it was done.",
        "Start it again to go on from there, or raise `budget` in tajo.yaml.",
    )
