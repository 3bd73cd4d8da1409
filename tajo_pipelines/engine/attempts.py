"""Trying again after a temporary error. All of a run's work shares one count of attempts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import ParamSpec, TypeVar

from tajo_pipelines.errors import GaveUp, Retry

P = ParamSpec("P")
T = TypeVar("T")


class Attempts:
    def __init__(self, waits: Sequence[float], wait: Callable[[float, Retry], None], number: int = 1) -> None:
        self._waits = waits
        self._wait = wait
        self.number = number
        self.total = len(waits) + 1

    def wait_for_next(self, error: Retry) -> None:
        """Sleep until the next attempt, or give up if this was the last."""
        if self.number >= self.total:
            cause = f"{error.cause} That was attempt {self.number} of {self.total}."
            raise GaveUp(error.code, cause, error.fix) from None
        self.number += 1
        self._wait(self._waits[self.number - 2], error)

    def call(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Do work that is safe to repeat."""
        while True:
            try:
                return work(*args, **kwargs)
            except Retry as error:
                self.wait_for_next(error)

    def each(self, resume: Callable[[], Iterable[T]]) -> Iterator[T]:
        """Iterate over the work, with retries.

        Each call of `resume` must go on from where the last one stopped.
        """
        while True:
            try:
                yield from resume()
            except Retry as error:
                self.wait_for_next(error)
            else:
                return
