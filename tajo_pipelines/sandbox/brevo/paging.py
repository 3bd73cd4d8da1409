"""Limit-and-offset paging, and the query parameters that go with it."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Generic, TypeVar

from ..exchange import Params
from .errors import Refusal
from .values import parse_time

Item = TypeVar("Item")


def integers(params: Params, name: str) -> list[int]:
    values = params.get(name, [])
    try:
        return [int(value) for value in ([values] if isinstance(values, str) else values)]
    except ValueError:
        raise Refusal(f"{name} must be a whole number") from None


def since(params: Params, name: str) -> datetime | None:
    return parse_time(params[name], name) if name in params else None


def page_of(items: Sequence[Item], params: Params, *, default: int, most: int) -> list[Item]:
    """`items` are oldest first; Brevo's default is newest first."""
    limit, offset = (integers(params, "limit") or [default])[0], (integers(params, "offset") or [0])[0]
    if not 0 <= limit <= most or offset < 0:
        raise Refusal(f"limit must be between 0 and {most}, and offset at least 0", "out_of_range")
    sort = params.get("sort", "desc")
    if sort not in ("asc", "desc"):
        raise Refusal("sort must be asc or desc")
    places = range(len(items))[:: 1 if sort == "asc" else -1]
    return [items[place] for place in places[offset : offset + limit]]


class Listing(Generic[Item]):
    """Remembers what a filter matched, so that each further page does not search the whole account."""

    def __init__(self) -> None:
        self._filter: Params | None = None
        self._matches: list[Item] = []

    def invalidate(self) -> None:
        self._filter = None

    def matches(self, params: Params, search: Callable[[], list[Item]]) -> list[Item]:
        wanted = {name: value for name, value in params.items() if name != "offset"}
        # A first page always searches, and so sees records that a test changed by hand.
        if wanted != self._filter or params.get("offset", "0") == "0":
            self._filter, self._matches = wanted, search()
        return self._matches
