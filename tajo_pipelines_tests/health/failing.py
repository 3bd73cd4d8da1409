import pytest

from tajo_pipelines.errors import Stop
from tajo_pipelines.health.watch import after_run
from tajo_pipelines.sandbox.faults import Status

from ..world import CONTACTS


def fail_runs(world, count, name=CONTACTS):
    """Scheduled runs against a dead token, which is then mended."""
    world.sandbox.fail("shopify", Status(401), times=None)
    for _ in range(count):
        with pytest.raises(Stop):
            world.tick(name)
        after_run(world.sync(name))
    world.sandbox.heal()
