"""A bound on one of Tajo's figures."""

import operator
from collections.abc import Mapping
from dataclasses import dataclass

from benchmarks.evidence import Figures

_RELATIONS = {"<": operator.lt, "<=": operator.le, ">=": operator.ge}


@dataclass(frozen=True)
class Target:
    figure: str
    relation: str
    bound: float
    against: str | None = None
    """The bound is on the ratio to this tool's figure."""
    needs_full_size: bool = False

    def __str__(self) -> str:
        return f"{self.figure} {self.relation} {self.bound:,g}" + (
            f" x {self.against}" if self.against else ""
        )

    def value(self, medians: Mapping[str, Figures]) -> float:
        return medians["Tajo"][self.figure] / (medians[self.against][self.figure] if self.against else 1)

    def is_met(self, medians: Mapping[str, Figures]) -> bool:
        return bool(_RELATIONS[self.relation](self.value(medians), self.bound))
