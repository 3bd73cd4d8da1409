"""Record state has the last word on whether to write. Pure."""

from datetime import datetime
from typing import Any

from tajo_pipelines.engine.items import Delivery, Result
from tajo_pipelines.state.records import Outcome, RecordState

_IN_BREVO = (Outcome.DELIVERED, Outcome.UNCHANGED)


def is_older(delivery: Delivery[Any]) -> bool:
    # The read time breaks ties, because some changes leave `updated_at` alone. Both are whole seconds,
    # and where they cannot tell which came last, the withdrawal stands until the record is read again.
    item, state = delivery.item, delivery.state
    version = (item.updated_at, delivery.read_at, item.is_withdrawal)
    return state is not None and version < (state.updated_at, state.read_at, state.is_withdrawal)


def judge(delivery: Delivery[Any]) -> Result | None:
    """The outcome, if it can be told without calling Brevo."""
    item, state = delivery.item, delivery.state
    if is_older(delivery):
        return Result(Outcome.STALE)
    if item.filtered:
        return Result(Outcome.FILTERED, item.filtered)
    if state is None or delivery.is_in_doubt or delivery.is_forced:
        return None
    if item.payload_hash == state.confirmed_hash:
        return Result(Outcome.UNCHANGED, state.reason if state.outcome in _IN_BREVO else None)
    if item.payload_hash == state.settled_hash:
        return Result(Outcome(state.outcome), state.reason, state.detail)
    return None


def state_after(delivery: Delivery[Any], result: Result, now: datetime) -> RecordState:
    item, before = delivery.item, delivery.state
    confirmed, written_at, receipt = (
        (before.confirmed_hash, before.written_at, before.receipt) if before else (None, None, None)
    )
    if result.outcome is Outcome.DELIVERED:
        confirmed, written_at, receipt = item.payload_hash, now, result.receipt
    elif result.outcome is Outcome.UNCHANGED:
        confirmed = item.payload_hash
    elif delivery.is_in_doubt or delivery.is_forced or _brevo_decided(delivery, result):
        # Brevo may no longer hold what we last confirmed.
        confirmed, receipt = None, None
    is_settled = result.outcome is not Outcome.PENDING and not result.is_put_off
    return RecordState(
        record_id=item.record_id,
        updated_at=item.updated_at,
        read_at=delivery.read_at,
        outcome=result.outcome.value,
        reason=result.reason,
        detail=result.detail,
        is_withdrawal=item.is_withdrawal,
        settled_hash=item.payload_hash if is_settled else None,
        confirmed_hash=confirmed,
        written_at=written_at,
        receipt=receipt,
    )


def is_broken(new_rejections: int, writes: int, threshold: int) -> bool:
    """So many refusals say more about the sync than about the records."""
    return new_rejections >= threshold and new_rejections * 2 > writes


def _brevo_decided(delivery: Delivery[Any], result: Result) -> bool:
    return result.outcome is Outcome.FILTERED and not delivery.item.filtered and not result.is_put_off
