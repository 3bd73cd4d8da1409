"""What a kind of sync must supply. The engine knows no more about contacts or orders than this."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol, TypeVar

from tajo_pipelines.engine.items import Delivery, Forecast, Item
from tajo_pipelines.errors import TajoError
from tajo_pipelines.rules.sync import SyncRule
from tajo_pipelines.shopify.source import Node, Source

if TYPE_CHECKING:
    from tajo_pipelines.engine.connection import Connection
    from tajo_pipelines.engine.run import Run
    from tajo_pipelines.engine.sweep import Sweep

R = TypeVar("R", bound=SyncRule)
W = TypeVar("W")


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    description: str


class Writer(Protocol[W]):
    """Settles deliveries through the run's journal."""

    def write_together(self, deliveries: Sequence[Delivery[W]]) -> None:
        """Settle those that a bulk endpoint can take, and leave the rest."""

    def write_each(self, deliveries: Sequence[Delivery[W]]) -> None: ...


class Kind(ABC, Generic[R, W]):
    name: ClassVar[str]
    rule_type: type[R]
    source: ClassVar[Source]
    source_columns: ClassVar[tuple[Column, ...]]
    sends_history: ClassVar[bool]
    """Whether the schedule starts from the first record, rather than from its own first run."""
    has_withdrawals: ClassVar[bool]
    zero_record_runs: ClassVar[int]
    schedule_offset_minutes: ClassVar[int]
    automation_warning: ClassVar[str]

    @abstractmethod
    def map(self, rule: R, node: Node) -> Item[W]:
        """Pure."""

    @abstractmethod
    def row(self, node: Node) -> dict[str, Any]:
        """The record as one row of `source_columns`."""

    @abstractmethod
    def target_columns(self, rule: R) -> Sequence[Column]: ...

    @abstractmethod
    def target_problems(self, rule: R, connection: Connection) -> list[TajoError]:
        """What must be put right in Brevo before anything is written."""

    @abstractmethod
    def writer(self, rule: R, run: Run) -> Writer[W]: ...

    @abstractmethod
    def seconds_to_write(self, rule: R, connection: Connection, item: Item[W], *, in_bulk: bool) -> float:
        """An estimate, so that a run reads little more than it can deliver."""

    @abstractmethod
    def forecast(
        self, rule: R, connection: Connection, items: Sequence[Item[W]], read_at: datetime
    ) -> list[Forecast]:
        """Writes nothing, here or in Brevo."""

    @abstractmethod
    def sweep(self, rule: R, sweep: Sweep) -> None:
        """Compare Shopify, record state and Brevo, from where the sweep last stopped."""

    def withdrawals(self, run: Run, items: Sequence[Item[W]]) -> list[Item[W]]:
        """Those that must not wait their turn."""
        return []
