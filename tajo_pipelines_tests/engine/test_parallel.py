import threading

import pytest

from tajo_pipelines.engine.parallel import in_parallel
from tajo_pipelines.errors import LeaseLost, Retry


def test_tasks_are_in_flight_together_and_their_results_keep_their_order():
    together = threading.Barrier(4, timeout=120)

    def work(number):
        together.wait()
        return number * 2

    assert in_parallel(work, range(8), threads=4) == [0, 2, 4, 6, 8, 10, 12, 14]


def test_the_gravest_error_is_the_one_raised():
    together = threading.Barrier(3, timeout=120)

    def work(error):
        together.wait()
        raise error

    with pytest.raises(LeaseLost):
        in_parallel(work, [Retry("a", "a"), LeaseLost(), Retry("b", "b")], threads=3)


@pytest.mark.parametrize(
    ("error", "failing", "tried"),
    [(Retry("blip", "blip"), {1}, 10), (Retry("down", "down"), range(10), 3), (LeaseLost(), {1}, 2)],
    ids=["one failing record holds up no other", "an outage is not met for each", "a stop stops"],
)
def test_what_is_still_tried_after_an_error(error, failing, tried):
    started = []

    def work(number):
        started.append(number)
        if number in failing:
            raise error

    with pytest.raises(type(error)):
        in_parallel(work, range(10), threads=1)

    assert started == list(range(tried))
