"""How much a run may still do."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from tajo_pipelines.clock import Clock
from tajo_pipelines.errors import BudgetSpent
from tajo_pipelines.rules.sync import BudgetSettings
from tajo_pipelines.state.runs import Report


class Budget:
    def __init__(
        self, settings: BudgetSettings, is_timed: bool, started_at: datetime, report: Report, clock: Clock
    ) -> None:
        self._seconds = settings.seconds if is_timed else math.inf
        self._requests = settings.requests or math.inf
        self._writes = settings.writes or math.inf
        self._started_at = started_at
        self._report = report
        self._clock = clock
        self._is_stretched = False

    @property
    def is_limited(self) -> bool:
        return min(self._seconds, self._requests, self._writes) < math.inf

    @property
    def seconds_left(self) -> float:
        elapsed = (self._clock.now() - self._started_at).total_seconds()
        return self._seconds - elapsed + self._report.waited_seconds

    @property
    def requests_left(self) -> float:
        return self._requests - self._report.calls.total()

    @property
    def writes_left(self) -> float:
        return self._writes - self._report.writes

    def affords(self, seconds: float, writes: int) -> bool:
        return seconds < self.seconds_left and writes < min(self.requests_left, self.writes_left)

    def check(self, *, seconds: float = 0, writes: int = 0) -> None:
        """Called between records, so that none is cut off halfway."""
        for unit, is_spent in (
            ("seconds", seconds >= self.seconds_left and not self._is_stretched),
            ("requests", self.requests_left <= 0 and not self._is_stretched),
            ("writes", writes > self.writes_left),
        ):
            if is_spent:
                raise spent(unit)

    @contextmanager
    def stretched(self) -> Iterator[None]:
        """For a little work that must happen even if reading took all the seconds or requests."""
        was_stretched, self._is_stretched = self._is_stretched, True
        try:
            yield
        finally:
            self._is_stretched = was_stretched


def spent(unit: str) -> BudgetSpent:
    return BudgetSpent(
        "budget_spent",
        f"The run used up its budget of {unit} before it was done.",
        "Start it again to go on from there, or raise `budget` in tajo.yaml.",
    )
