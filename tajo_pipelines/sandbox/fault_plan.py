"""Which call meets which fault."""

from collections.abc import Callable
from dataclasses import dataclass

from .exchange import Call
from .faults import Fault


@dataclass(slots=True)
class PlannedFault:
    fault: Fault
    matches: Callable[[Call], bool]
    skip: int
    times: int | None


class FaultPlan:
    def __init__(self) -> None:
        self.planned: list[PlannedFault] = []

    def take(self, call: Call) -> Fault | None:
        """Spend the earliest planned fault that is due on this call."""
        for entry in self.planned:
            if entry.times == 0 or not entry.matches(call):
                continue
            if entry.skip:
                entry.skip -= 1
                continue
            if entry.times is not None:
                entry.times -= 1
            return entry.fault
        return None
