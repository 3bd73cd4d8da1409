"""The four parts of `sale-day`, and the targets of each."""

import gc
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.evidence import Figures
from benchmarks.rig import Rig
from benchmarks.sale_day import fake_clock, figures, real_daemon, year
from benchmarks.sale_day.shop import OLD_ORDERS
from benchmarks.targets import Target
from benchmarks.tools import Job, Tool

_INTERVAL = 15 * 60
# Its launch, and a quarter of an hour's orders at Brevo's five a second.
_ONE_RUN = 120
_SOON = [Target(figures.LIVE_95, "<=", 30), Target(figures.LIVE_LONGEST, "<=", _INTERVAL)]
_ONCE = [Target(figures.LOST, "<=", 0), Target(figures.TWICE, "<=", 0)]
_SETTLED = [Target(figures.REFUND, "<=", _INTERVAL), Target(figures.DOUBT, "<=", _INTERVAL)]
_BULK = [
    Target(figures.BACKFILL_SHARE, ">=", 50, needs_full_size=True),
    Target(figures.REPAIRS, ">=", 85, needs_full_size=True),
]
# Without webhooks, a refund is not even read until the next tick.
_BY_NEXT_TICK = [
    Target(figure, "<=", _INTERVAL + _ONE_RUN)
    for figure in (figures.LIVE_LONGEST, figures.REFUND, figures.DOUBT)
]
TARGETS = {
    "webhooks": [*_SOON, *_SETTLED, *_ONCE, *_BULK],
    "polling": [*_BY_NEXT_TICK, *_ONCE, *_BULK],
    "daemon": [*_SOON, *_SETTLED, *_ONCE],
    "year": [Target(year.MEGABYTES, "<=", 300, needs_full_size=True)],
}


@dataclass(frozen=True)
class SaleDay:
    parts: Sequence[str] = tuple(TARGETS)
    hours: float = 6
    minutes: float = 10

    @property
    def targets(self) -> list[Target]:
        return [
            replace(each, figure=f"{part}: {each.figure}") for part in self.parts for each in TARGETS[part]
        ]

    def __call__(self, rig: Rig, tool: Tool, job: Job, size: int) -> Figures:
        """`size` is the number of old orders. Everything else is scaled with it."""
        # Unlike the other trials, this one runs Tajo in its own process, and for long.
        gc.enable()
        found = {}
        for part in self.parts:
            (folder := rig.folder / part).mkdir()
            found |= {
                f"{part}: {name}": value
                for name, value in self._play(part, folder, size / OLD_ORDERS).items()
            }
        return found

    def _play(self, part: str, folder: Path, scale: float) -> Figures:
        if part == "year":
            return year.measure(folder, scale)
        if part == "daemon":
            return real_daemon.play(folder, scale, self.minutes)
        return fake_clock.play(folder, scale, self.hours, has_webhooks=part == "webhooks")
