"""Sharing out Brevo's hourly allowance, which is one small limit for most of its endpoints. Pure.

Live work may use all of it. Bulk work is sure of half, and otherwise takes what live work is likely to leave.
"""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from tajo_pipelines.state.service.allowance import Call

HOUR = timedelta(hours=1, seconds=1)
_LATELY = timedelta(minutes=15)
# Shares of the allowance.
_BULK_AT_LEAST, _BULK_AT_MOST, _NEARLY_ALL, _SCARCE_FROM = 0.55, 0.85, 0.97, 0.2
# Each kind may make this many bulk calls an hour past those shares, so that one kind's backlog cannot starve
# another.
_CALLS_FOR_EACH_KIND = 3


def free_at(calls: Sequence[Call], limit: float, now: datetime, *, bulk_of: str | None) -> datetime:
    """When there is room for another call. `calls` are the last hour's, and `bulk_of` is for bulk work."""
    bulk = [call for call in calls if call.is_bulk]
    if bulk_of is None or sum(call.spender == bulk_of for call in bulk) < _CALLS_FOR_EACH_KIND:
        return _room_at(calls, limit, now)
    live_demand = (HOUR // _LATELY) * sum(not call.is_bulk and call.at > now - _LATELY for call in calls)
    sure = max(_room_at(bulk, limit * _BULK_AT_LEAST, now), _room_at(calls, limit * _NEARLY_ALL, now))
    spare = max(_room_at(bulk, limit - live_demand, now), _room_at(calls, limit * _BULK_AT_MOST, now))
    return min(sure, spare)


def is_scarce(calls: Sequence[Call], limit: float) -> bool:
    """True if live work should wait a few minutes, so that one call serves many records."""
    return len(calls) >= limit * _SCARCE_FROM


def next_slot(moment: datetime, every: timedelta) -> datetime:
    """The first round time after that moment. Records that wait for it become due together."""
    step = every.total_seconds()
    return datetime.fromtimestamp((moment.timestamp() // step + 1) * step, UTC)


def _room_at(calls: Sequence[Call], most: float, now: datetime) -> datetime:
    room = max(1, int(most))
    return calls[-room].at + HOUR if len(calls) >= room else now
