"""How the hourly allowance is shared between live and bulk work."""

from datetime import UTC, datetime, timedelta

import pytest

from tajo_pipelines.brevo.allowance import HOUR, free_at
from tajo_pipelines.state.service.allowance import Call

START = datetime(2026, 6, 15, tzinfo=UTC)


def play(live_an_hour, live_from_minute):
    """Three hours of a backfill that takes all it may. Gives its calls, and how many live ones waited."""
    calls, waited, next_live_at = [], 0, START + timedelta(minutes=live_from_minute)
    for now in (START + timedelta(seconds=10 * n) for n in range(3 * 360)):
        recent = [call for call in calls if call.at > now - HOUR]
        is_live = now >= next_live_at
        if free_at(recent, 100, now, bulk_of=None if is_live else "orders") <= now:
            calls.append(Call(now, "orders", not is_live))
        else:
            waited += is_live
        next_live_at += HOUR / live_an_hour * is_live
    return sum(call.is_bulk for call in calls), waited


@pytest.mark.parametrize("live_from_minute", [0, 12, 40, 70])
def test_a_backfill_gets_half_and_a_sale_that_begins_at_any_moment_never_waits(live_from_minute):
    bulk, waited = play(40, live_from_minute)
    assert (bulk >= 150, waited) == (True, 0)


def test_a_backfill_in_a_quiet_shop_gets_most_of_it():
    bulk, _ = play(1, 0)
    assert 240 <= bulk <= 255
