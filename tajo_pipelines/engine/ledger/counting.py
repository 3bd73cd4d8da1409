"""How a settled record enters its day's totals. Each version counts once, however often it is read. Pure."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any

from tajo_pipelines.engine.items import Delivery, Result
from tajo_pipelines.state.delivery.records import Outcome

RECENT = timedelta(hours=6)
"""How long a change counts towards a shop's present volume."""

_DELIVERED, _UNCHANGED = Outcome.DELIVERED.value, Outcome.UNCHANGED.value


def counted_before(delivery: Delivery[Any]) -> str | None:
    state = delivery.state
    return state.counted_as if state and state.updated_at == delivery.item.updated_at else None


def counted_after(delivery: Delivery[Any], result: Result) -> str | None:
    """The label under which the version is now counted: its outcome, and the reason if it was filtered."""
    before, state = counted_before(delivery), delivery.state
    if result.outcome in (Outcome.PENDING, Outcome.STALE) or result.is_put_off:
        return before
    if result.outcome is Outcome.UNCHANGED:
        # The write may have been found later by a search, or have been made before totals were kept.
        is_same = state is not None and state.updated_at == delivery.item.updated_at
        was_delivered = before == _DELIVERED or (is_same and state and state.outcome == _DELIVERED)
        return _DELIVERED if was_delivered else _UNCHANGED
    return f"filtered: {result.reason}" if result.outcome is Outcome.FILTERED else result.outcome.value


def changes_to_totals(settled: Iterable[tuple[Delivery[Any], Result]]) -> dict[tuple[date, str], int]:
    """Work out how these results change each day's totals.

    A version moves to its new label. But a write stays counted, so `delivered` is the number of writes.
    """
    changes: Counter[tuple[date, str]] = Counter()
    for delivery, result in settled:
        before, after = counted_before(delivery), counted_after(delivery, result)
        if after and (after != before or result.outcome is Outcome.DELIVERED):
            day = delivery.item.updated_at.date()
            changes[day, after] += 1
            if before and before != _DELIVERED:
                changes[day, before] -= 1
    return changes


def is_recent_change(delivery: Delivery[Any], result: Result) -> bool:
    is_new = counted_before(delivery) is None and counted_after(delivery, result) is not None
    return is_new and delivery.read_at - delivery.item.updated_at < RECENT
