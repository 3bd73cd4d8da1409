"""A customer's attribute values, from source fields, metafields, constants and the user's functions."""

import json
import math
from collections.abc import Collection
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any

from tajo_pipelines.audience.desired import Value
from tajo_pipelines.customer import Customer
from tajo_pipelines.errors import Rejected
from tajo_pipelines.kinds.contacts.rule import ContactsRule
from tajo_pipelines.kinds.fields import FIELDS, Values, split_tags
from tajo_pipelines.rules.functions import Function
from tajo_pipelines.shopify.customers import Metafield
from tajo_pipelines.shopify.source import Node


def attribute_values(rule: ContactsRule, node: Node, values: Values) -> dict[str, Value | None]:
    """None is a blank. Raises `Rejected` if a function fails."""
    found: dict[str, Value | None] = {}
    for name, source in rule.attributes.items():
        if source.field:
            found[name] = values(source.field)
        elif source.metafield:
            found[name] = _metafield_value(
                source.metafield, node[f"metafield{rule.metafields.index(source.metafield)}"]
            )
        elif source.function:
            found[name] = _result_of(source.function, _customer(values, rule.fields))
        else:
            found[name] = source.value
        # The customer has ordered, so Shopify must be hiding an old order. Keep Brevo's value.
        if source.field == "last_order_date" and found[name] is None and values("orders_count"):
            del found[name]
    return found


def _metafield_value(name: str, node: Node | None) -> Value | None:
    """Shopify gives every value as text. A type that is not named here stays text."""
    if node is None:
        return None
    metafield = Metafield.model_validate(node)
    try:
        match metafield.type:
            case "number_integer" | "number_decimal":
                return _plain(float(metafield.value))
            case "boolean":
                return metafield.value == "true"
            case "date_time":
                return _plain(datetime.fromisoformat(metafield.value))
            case type_ if type_.startswith("list."):
                return _plain([str(entry) for entry in json.loads(metafield.value)])
    except (TypeError, ValueError):
        raise Rejected("wrong_type", f"The metafield {name} does not hold what its type says.") from None
    return _plain(metafield.value)


def _result_of(function: Function, customer: Customer) -> Value | None:
    """Call the user's function.

    An error names the line and the type, but never a value, which may be personal.
    """
    try:
        result = function.call(customer)
    except _NotRead as error:
        cause = (
            f"{function.name} read `{error}` at {function.where(error)}, "
            "which is fetched only if its module names it."
        )
        raise Rejected("function_failed", cause) from None
    except (Exception, SystemExit) as error:  # noqa: BLE001 - it must hold up no other record
        cause = f"{function.name} raised {type(error).__name__} at {function.where(error)}."
        raise Rejected("function_failed", cause) from None
    try:
        return _plain(result)
    except (TypeError, OverflowError):
        cause = (
            f"{function.name} at {function.where()} returned a {type(result).__name__} that no "
            "attribute can hold (TypeError)."
        )
        raise Rejected("wrong_type", cause) from None


def _plain(value: object) -> Value | None:
    """The value as JSON can hold it. Raises `TypeError` if Brevo has no type for it."""
    match value:
        case None | bool():
            return value
        case str():
            return str.strip(value) or None
        case int() | float() | Decimal() if math.isfinite(value):
            return float(value)
        case datetime():
            return str((value.astimezone(UTC) if value.tzinfo else value).date())
        case date():
            return str(value)
        case list() | tuple() | set() | frozenset() if all(isinstance(entry, str) for entry in value):
            return sorted({entry.strip() for entry in value} - {""}) or None
    raise TypeError


class _NotRead(BaseException):
    """Not an `Exception`, so that the user's function cannot catch it and return a wrong value."""


class _Fetched(Customer):
    """A customer with only some fields fetched.

    Reading another field fails, because None would look like a blank.
    """

    def __getattribute__(self, name: str) -> Any:
        if (value := super().__getattribute__(name)) is _NotRead:
            raise _NotRead(name)
        return value

    def __repr__(self) -> str:
        return f"Customer(customer_id={self.customer_id!r}, ...)"


def _customer(values: Values, used: Collection[str]) -> Customer:
    given: dict[str, Any] = {}
    for name, field in FIELDS.items():
        value: Any = _NotRead if field.part and name not in used else values(name)
        given[name] = (
            date.fromisoformat(value) if field.brevo_type == "date" and isinstance(value, str) else value
        )
    given["tags"] = tuple(split_tags(given["tags"]))
    return _Fetched(**given)
