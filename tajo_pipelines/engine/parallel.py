"""Several requests in flight, which is what it takes to reach Brevo's rate limit."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from tajo_pipelines.errors import Retry

T = TypeVar("T")
R = TypeVar("R")

# Go on past a few failures, so that one bad record holds up no other. Then stop, so that an outage does not
# cost a call for every record.
_TOLERATED_FAILURES = 3


def in_parallel(
    work: Callable[[T], R], tasks: Sequence[T], threads: int, stopping: threading.Event | None = None
) -> list[R]:
    """Run the tasks, and return their results in order.

    On an error, it waits for the running tasks and then raises the most serious one.
    """
    results: dict[int, R] = {}
    errors: list[Exception] = []
    stopping = stopping or threading.Event()
    queue = iter(range(len(tasks)))

    def drain() -> None:
        for index in queue:
            is_grave = any(not isinstance(error, Retry) for error in errors)
            if is_grave or len(errors) >= _TOLERATED_FAILURES or stopping.is_set():
                return
            try:
                results[index] = work(tasks[index])
            except Exception as error:  # noqa: BLE001 - raised below
                errors.append(error)

    if min(threads, len(tasks)) <= 1:
        drain()
    else:
        with ThreadPoolExecutor(threads, thread_name_prefix="brevo") as pool:
            try:
                for future in [pool.submit(drain) for _ in range(min(threads, len(tasks)))]:
                    future.result()
            except BaseException:
                stopping.set()
                raise
    if errors:
        raise min(errors, key=lambda error: isinstance(error, Retry))
    return [results[index] for index in range(len(tasks))]
