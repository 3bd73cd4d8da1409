"""What tajo.yaml says about a contacts sync."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, ValidationInfo, field_validator
from pydantic_core import PydanticCustomError

from tajo_pipelines.kinds.conditions import Condition, Exclusions, exclusions_named, fields_in
from tajo_pipelines.kinds.contacts.attributes.rule import Attribute, AttributeSource
from tajo_pipelines.kinds.fields import FIELDS
from tajo_pipelines.rules.connections import (
    AnyCase,
    Count,
    Pause,
    Seconds,
    Section,
    ShortSection,
    one_or_more,
)
from tajo_pipelines.rules.sync import SyncRule

# Brevo treats these as identifiers: writing one can rename, merge or expose a contact.
_IDENTIFIERS = {"EMAIL", "EXT_ID", "WHATSAPP", "LANDLINE_NUMBER"}


class ListRule(ShortSection):
    id: Count
    """A Brevo list."""
    when: Condition
    """Subscribers who match are on it."""


class BulkSettings(Section):
    enabled: bool = True
    min_contacts: Count = 1_000
    """Use Brevo's bulk import when a run has at least this many new contacts."""
    lost_reply_seconds: Pause = 600
    """How long to leave an import alone when we never learned its process id."""
    give_up_seconds: Seconds = 3_600
    """How long to wait for an import before writing its rows one by one."""


class ContactsRule(SyncRule):
    fixed_terms = (*SyncRule.fixed_terms, "list_id", "attributes")
    optional_terms = ("consent_conflict", "lists", "exclude")
    shared_terms = (*SyncRule.shared_terms, "consent_conflict")

    kind: Literal["contacts"]
    list_id: Count
    """The Brevo list that subscribers join."""
    lists: Annotated[tuple[ListRule, ...], one_or_more(ListRule)] = ()
    """More lists, each for the subscribers who match its condition. They leave when they stop matching."""
    exclude: Exclusions = ()
    """Whoever matches any of these is never created, and is taken off this sync's lists."""
    attributes: dict[str, Attribute] = Field(default_factory=dict)
    """Brevo attribute: a source field, or a metafield, a value or a Python function."""
    consent_conflict: Annotated[Literal["shopify", "newest"], AnyCase] = "shopify"
    """With `newest`, an opt-out in Shopify does not block someone who signed up in Brevo after it."""
    bulk: BulkSettings = BulkSettings()

    @field_validator("attributes")
    @classmethod
    def _attribute_names(cls, typed: dict[str, AttributeSource]) -> dict[str, AttributeSource]:
        attributes: dict[str, AttributeSource] = {}
        for name, source in ((name.upper(), source) for name, source in typed.items()):
            if not re.fullmatch(r"[\w-]{1,50}", name):
                raise ValueError("name each attribute as Brevo does, with letters, digits and underscores")
            if name in attributes:
                raise ValueError(f"{name} is given twice, in different cases. Keep one")
            if name in _IDENTIFIERS:
                raise ValueError(f"{name} identifies a contact in Brevo and cannot be mapped. Remove it")
            if name == "SMS" and source.field != "phone":
                raise ValueError("SMS can only hold the phone. Write `SMS: phone`")
            attributes[name] = source
        return dict(sorted(attributes.items()))

    @field_validator("lists")
    @classmethod
    def _each_list_once(cls, typed: tuple[ListRule, ...], info: ValidationInfo) -> tuple[ListRule, ...]:
        named = {info.data.get("list_id"): "is `list_id`, which every subscriber joins. Name another list"}
        for number, entry in enumerate(typed):
            if entry.id in named:
                problem = PydanticCustomError(
                    "list_twice", "list {id} {why}", {"id": entry.id, "why": named[entry.id]}
                )
                raise ValidationError.from_exception_data(
                    "lists", [{"type": problem, "loc": (number, "id"), "input": entry.id}]
                )
            named[entry.id] = (
                "is named twice. Keep one entry; a field can take several values, of which any may match"
            )
        return tuple(sorted(typed, key=lambda entry: entry.id))

    @cached_property
    def conditional_list_ids(self) -> frozenset[int]:
        return frozenset(entry.id for entry in self.lists)

    @cached_property
    def has_values_to_fit(self) -> bool:
        """True if the form of some value depends on its attribute's type in Brevo."""
        return any(source.field in (None, "tags") for source in self.attributes.values())

    @cached_property
    def metafields(self) -> list[str]:
        return sorted({source.metafield for source in self.attributes.values() if source.metafield})

    @cached_property
    def fields(self) -> frozenset[str]:
        """The source fields that it uses. For a function, those are the ones that its module names."""
        sources = self.attributes.values()
        code = " ".join(source.function.source for source in sources if source.function)
        in_code = set(re.findall(r"\w+", code)) & FIELDS.keys()
        mapped = {source.field for source in sources if source.field}
        return frozenset(in_code | mapped | fields_in(list(self.conditions.values())))

    @property
    def conditions(self) -> dict[str, Condition]:
        """By the name that a preview gives each."""
        return {f"list {entry.id}: {entry.when}": entry.when for entry in self.lists} | exclusions_named(
            self.exclude
        )

    def terms(self) -> dict[str, Any]:
        """The terms, with the source of each function's module, so that an edit there makes a draft."""
        functions = (source.function for source in self.attributes.values())
        modules = {f.name.partition(":")[0]: f.source_hash for f in functions if f}
        return super().terms() | ({"python": modules} if modules else {})

    def clashes(self, sibling: Self) -> Iterator[tuple[str, str]]:
        yield from super().clashes(sibling)
        shared = {self.list_id, *self.conditional_list_ids} & {sibling.list_id, *sibling.conditional_list_ids}
        is_plain = shared == {self.list_id} == {sibling.list_id} and self.exclude == sibling.exclude
        if shared and not is_plain:
            key = "list_id" if self.list_id in shared else "lists"
            yield (
                key,
                f"another sync fills list {min(shared)} too, and each would undo the other. "
                "Keep it in one sync.",
            )
