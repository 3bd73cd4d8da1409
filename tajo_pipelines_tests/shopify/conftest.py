import pytest

from tajo_pipelines.engine.connection import Connection


@pytest.fixture
def connection(world):
    with Connection(world.sync()) as connection:
        yield connection


@pytest.fixture
def reader(connection):
    return connection.reader
