from contextlib import ExitStack

import pytest

from tajo_pipelines.calls import CommandSupervisor
from tajo_pipelines.engine.connection import Connection

from ..world import CONTACTS


class Patient(CommandSupervisor):
    def wait(self, seconds):
        self._clock.sleep(seconds)


@pytest.fixture
def connect():
    """Gives a client as a new process would have it: with a database connection of its own."""
    with ExitStack() as stack:

        def connect(world, name=CONTACTS):
            sync = stack.enter_context(world.load()).sync(name)
            connection = stack.enter_context(Connection(sync, Patient(world.clock)))
            assert connection.account_id
            return connection.brevo

        yield connect


@pytest.fixture
def brevo(world, connect):
    client = connect(world)
    world.sandbox.log.clear()
    return client
