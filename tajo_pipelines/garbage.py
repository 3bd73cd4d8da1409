"""Running Python's garbage collector less often. By default it takes a fifth of a command's time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# New objects between two collections. At 200,000, memory grew with the size of the shop.
_THRESHOLD = 50_000


@contextmanager
def collected_rarely() -> Iterator[None]:
    before = gc.get_threshold()
    gc.set_threshold(max(before[0], _THRESHOLD))
    try:
        yield
    finally:
        gc.set_threshold(*before)
