from contextlib import closing

import pytest

from ..shared_clock import SharedClock
from ..world import World


@pytest.fixture
def world(tmp_path):
    with closing(World(tmp_path, clock=SharedClock())) as world:
        yield world
