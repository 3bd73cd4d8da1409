"""What the delivery loop needs of a kind, or of the opt-out lane."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.items import Item
from tajo_pipelines.engine.writer import Writer, WriterContext
from tajo_pipelines.errors import Stop, TajoError
from tajo_pipelines.rules.sync import SyncRule
from tajo_pipelines.shopify.source import Node

R = TypeVar("R", bound=SyncRule)
D = TypeVar("D")


class Flow(ABC, Generic[R, D]):
    """How a Shopify record becomes writes to Brevo. `R` is the rule, and `D` what Brevo should hold."""

    is_appended: ClassVar[bool] = False
    """Brevo keeps every write as an entry of its own, so a repeat does harm.

    A confirmed payload is then never sent again, even by a repair. A write stays in doubt until the writer
    has looked for it in Brevo.
    """

    @abstractmethod
    def map(self, rule: R, node: Node) -> Item[D]:
        """Pure. If it raises, that one record is rejected."""

    def fit(self, rule: R, connection: Connection, item: Item[D]) -> Item[D]:
        """Adapt a mapped item to how Brevo is set up. Raising `Rejected` rejects only this record."""
        return item

    def with_parts(self, rule: R, connection: Connection, items: Sequence[Item[D]]) -> list[Item[D]]:
        """The items and whatever else they give rise to, such as variants or events, in sending order.

        Each part is a record of its own from here on, with its own state and outcome.
        """
        return list(items)

    @abstractmethod
    def writers(self, rule: R, context: WriterContext) -> Mapping[str, Writer[Any]]:
        """By `Item.route`. An earlier writer's records go before a later one's."""

    def target_problems(self, rule: R, connection: Connection) -> list[TajoError]:
        """What must be put right in Brevo before anything is written."""
        return []


def require_target(flow: Flow[Any, Any], connection: Connection) -> None:
    """Raise unless Brevo is set up for the rule. Brevo silently drops unknown attributes."""
    if problems := flow.target_problems(connection.sync.rule, connection):
        raise Stop(problems[0].code, " ".join(map(str, problems)))
