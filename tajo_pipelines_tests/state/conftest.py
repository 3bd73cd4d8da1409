from contextlib import closing

import pytest

from tajo_pipelines.state.database import Database

from ..world import FakeClock


@pytest.fixture
def url(tmp_path, database_url):
    return database_url or f"sqlite:///{tmp_path}/state.db"


@pytest.fixture
def db(url):
    with closing(Database(url, FakeClock())) as db:
        yield db
