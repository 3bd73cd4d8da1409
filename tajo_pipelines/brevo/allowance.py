"""Sharing out Brevo's hourly allowance, which is one small limit for most of its endpoints. Pure.

Live work may use all of it. Bulk work is sure of half, and takes more only at a pace that leaves live work
its share of every coming minute.
"""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from tajo_pipelines.state.service.allowance import Call

HOUR = timedelta(hours=1, seconds=1)
# Shares of the allowance.
_BULK_AT_LEAST, _BULK_AT_MOST, _KEPT_FOR_LIVE, _NEARLY_ALL, _SCARCE_FROM = 0.52, 0.85, 0.42, 0.97, 0.2
# Each kind may make this many bulk calls an hour past those shares, so that one kind's backlog cannot starve
# another.
_CALLS_FOR_EACH_KIND = 3


def free_at(calls: Sequence[Call], limit: float, now: datetime, *, bulk_of: str | None) -> datetime:
    """When there is room for another call. `calls` are the last hour's, and `bulk_of` is for bulk work."""
    bulk = [call for call in calls if call.is_bulk]
    if bulk_of is None or sum(call.spender == bulk_of for call in bulk) < _CALLS_FOR_EACH_KIND:
        return _room_at(calls, limit, now)
    sure = max(_room_at(bulk, limit * _BULK_AT_LEAST, now), _room_at(calls, limit * _NEARLY_ALL, now))
    spare = max(_room_at(bulk, limit * _BULK_AT_MOST, now), _spare_at(calls, limit, now))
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


def _spare_at(calls: Sequence[Call], limit: float, now: datetime) -> datetime:
    """When one more call would still leave room for live work until each earlier call is an hour old."""
    times = [now]
    for count, call in enumerate(reversed(calls), start=2):
        left = max(0, limit * _NEARLY_ALL - count)
        times.append(call.at + HOUR - HOUR * left / (limit * _KEPT_FOR_LIVE))
    return max(times)
