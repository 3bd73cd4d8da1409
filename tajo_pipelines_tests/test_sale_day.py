"""A small `sale-day`, so that a change which breaks that benchmark shows at once. Nothing here is timed."""

import gc

import pytest

from benchmarks.sale_day import fake_clock, figures, year

pytestmark = pytest.mark.long


@pytest.fixture(autouse=True)
def unfrozen():
    yield
    gc.unfreeze()


def test_a_small_sale_loses_nothing_and_sends_nothing_twice(tmp_path):
    found = fake_clock.play(tmp_path, scale=0.02, hours=0.5, has_webhooks=True)
    assert found["live orders"] >= 10
    assert (found[figures.LOST], found[figures.TWICE]) == (0, 0)


def test_a_sweep_drops_most_of_a_year_of_records(tmp_path):
    found = year.measure(tmp_path, scale=0.005)
    assert 0 < found["record rows after the sweep"] < found["record rows before the sweep"] / 3
