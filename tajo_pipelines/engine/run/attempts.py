"""Trying again after a temporary error. All of a run's work shares one count of attempts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import ParamSpec, TypeVar

from tajo_pipelines.errors import GaveUp, Retry

P = ParamSpec("P")
T = TypeVar("T")


class Attempts:
    def __init__(
        self,
        waits: Sequence[float],
        on_retry: Callable[[float, Retry], None],
        sleep: Callable[[float], None],
        number: int = 1,
    ) -> None:
        self._waits = waits
        self._on_retry = on_retry
        self._sleep = sleep
        self.number = number
        self.total = len(waits) + 1

    def begin_next(self, error: Retry) -> float:
        """Count another attempt, and return the seconds to wait before it. Gives up if none is left."""
        if self.number >= self.total:
            cause = f"{error.cause} That was attempt {self.number} of {self.total}."
            raise GaveUp(error.code, cause, error.fix) from None
        self.number += 1
        self._on_retry(wait := self._waits[self.number - 2], error)
        return wait

    def wait_for_next(self, error: Retry) -> None:
        self._sleep(self.begin_next(error))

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
