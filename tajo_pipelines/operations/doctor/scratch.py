"""A throw-away database, to pace calls to Brevo when the project's own cannot be used."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from tempfile import TemporaryDirectory

from tajo_pipelines.clock import Clock
from tajo_pipelines.state.database import Database


@contextmanager
def scratch_database(clock: Clock) -> Iterator[Database]:
    with TemporaryDirectory() as folder, closing(Database(f"sqlite:///{folder}/state.db", clock)) as db:
        yield db
