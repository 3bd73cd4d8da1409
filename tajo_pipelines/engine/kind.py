"""What a kind of sync declares. Nothing outside a kind's folder knows more about it than this."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from tajo_pipelines.brevo.permissions import Permission
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.explainer import Explainer
from tajo_pipelines.engine.findings import Notes
from tajo_pipelines.engine.flow import Flow
from tajo_pipelines.engine.items import Chunk, Forecaster, Item
from tajo_pipelines.engine.live_test import LiveTestContext
from tajo_pipelines.engine.reason_messages import ReasonMessage
from tajo_pipelines.engine.sweep import COMMON_DIFFERENCES, Difference, Sweep
from tajo_pipelines.rules.sync import SyncRule
from tajo_pipelines.shopify.source import Node, Source
from tajo_pipelines.shopify.webhooks import Topic
from tajo_pipelines.state.records import RecordState
from tajo_pipelines.state.schema import Tx

R = TypeVar("R", bound=SyncRule)
D = TypeVar("D")


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    description: str
    origin: str = ""
    """The Shopify field that feeds it."""


@dataclass(frozen=True)
class Effort:
    seconds: float
    route: str
    """How many records go which way, such as "300 one by one"."""


class Kind(Flow[R, D]):
    name: ClassVar[str]
    rule_type: type[R]
    source_columns: ClassVar[tuple[Column, ...]]
    sends_history: ClassVar[bool]
    """Whether the schedule starts from the first record, rather than from its own first run."""
    automation_warning: ClassVar[str]
    holds: ClassVar[str] = ""
    """What its Brevo asset holds, in a sentence for someone who has not read the manual."""
    has_opt_outs: ClassVar[bool] = False
    """Whether it makes people mailable, and so has an opt-out lane. Its records must be customers."""
    is_about_people: ClassVar[bool] = True
    """If so, an erasure waits for its runs and purges its staged reads."""
    zero_record_runs: ClassVar[int] = 0
    """How many empty runs in a row are worth a warning. 0 is never."""
    quiet_is_normal: ClassVar[str] = "a shop can go a long time without any"
    """Why empty runs are no warning, if `zero_record_runs` is 0."""
    has_usual_volume: ClassVar[bool] = True
    """Whether far fewer changes than in earlier weeks are worth a warning."""
    schedule_offset_minutes: ClassVar[int] = 0
    reasons: ClassVar[Mapping[str, ReasonMessage]] = {}
    """Its own reason codes, beside the engine's."""
    named_in_preview: ClassVar[tuple[str, ...]] = ()
    """The reasons for which a preview names each record, and does not just count them."""
    differences: ClassVar[tuple[Difference, ...]] = COMMON_DIFFERENCES
    webhook_topics: ClassVar[Mapping[str, Topic]] = {}
    explainer: ClassVar[type[Explainer]] = Explainer

    @abstractmethod
    def source(self, rule: R) -> Source:
        """What to ask Shopify for."""

    @abstractmethod
    def row(self, node: Node) -> dict[str, Any]:
        """The record as one row of `source_columns`."""

    @abstractmethod
    def target_columns(self, rule: R) -> Sequence[Column]: ...

    @abstractmethod
    def seconds_to_write(self, rule: R, connection: Connection, node: Node, *, in_bulk: bool) -> float:
        """Estimate how long the record takes to write, from Brevo's rate limit. The node may be malformed."""

    @abstractmethod
    def forecaster(self, rule: R, connection: Connection) -> Forecaster[D]:
        """Says what delivering each item would do. It writes nothing, here or in Brevo."""

    @abstractmethod
    def sweep(self, rule: R, sweep: Sweep) -> Iterator[Chunk]:
        """Compare Shopify, state and Brevo from where the sweep last stopped, and yield the repairs."""

    def map_gone(self, rule: R, connection: Connection, states: Sequence[RecordState]) -> list[Item[D]]:
        """What Brevo should hold for records that Shopify has deleted. Nothing, if Brevo cannot be told."""
        return []

    def absence_in_words(self, field: str) -> str:
        """What follows "12 of 30" when that many records lack this field of their `Item`."""
        return f"records have lost their {field}"

    def updates_in_bulk(self, tx: Tx, rule: R, account_id: str) -> bool:
        """Whether records that Brevo has already can take its bulk route too."""
        return False

    def time_to_publish(self, rule: R, connection: Connection, actions: Mapping[str, float]) -> Effort | None:
        """How long it takes to write so many records of each forecast action."""
        return None

    def list_ids(self, terms: Mapping[str, Any]) -> frozenset[int]:
        """The Brevo lists that a rule with these terms fills. An opt-out takes a person off them."""
        return frozenset()

    def attribute_types(self, rule: R) -> Mapping[str, str]:
        """The contact attributes that the rule writes, for a rehearsal.

        A type that the rule does not give is text.
        """
        return {}

    def metafield_types(self, rule: R) -> Mapping[str, str]:
        """The same for the customer metafields that it reads."""
        return {}

    def note_published(self, tx: Tx, rule: R, connection: Connection) -> None:
        """Record anything that the kind needs to know about when a changed rule was published."""

    def fix_target(self, rule: R, connection: Connection, notes: Notes) -> None:
        """Create in Brevo what the rule needs, for `tajo doctor --fix`."""

    def conditions(self, rule: R) -> Mapping[str, Callable[[Node], bool]]:
        """The rule's conditions, by the name under which a preview counts the records that match each."""
        return {}

    def permissions(self, rule: R) -> Sequence[Permission]:
        """What `tajo doctor` tests the Brevo key for."""
        return ()

    def live_test(self, rule: R | None, context: LiveTestContext) -> None:
        """Its trials for `tajo doctor --live-test`. The rule is None if no sync of this kind was chosen."""

    def address_of(self, node: Node) -> str | None:
        """The email address that the record would go to, for `tajo preview --csv`.

        The node may be malformed.
        """
        return None

    def person_of(self, desired: D) -> Any:
        """The `DesiredContact` that a record needs in Brevo, for a kind whose records can be held back."""
        return None

    def preview_notes(self, rule: R, published: Mapping[str, Any] | None) -> list[str]:
        """What a person should know before this rule replaces the one with the `published` terms."""
        return []
