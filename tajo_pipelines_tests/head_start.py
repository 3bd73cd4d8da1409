"""What speeds up all tests. Most of a small one would go on migrations, compiling SQL and the disk."""

import functools
import secrets
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from tajo_pipelines.clock import SystemClock
from tajo_pipelines.state.database import Database
from tajo_pipelines.state.people import hash_key


def with_empty_state(folder):
    """Give the folder a state that is already migrated, with a hash key of its own."""
    (home := folder / ".tajo").mkdir(mode=0o700)
    (home / "state.db").write_bytes(_empty_state())
    with closing(sqlite3.connect(home / "state.db")) as file, file:
        file.execute(f"update {hash_key.table.name} set key = ?", [secrets.token_hex(32)])
    return folder


@functools.cache
def _empty_state():
    with TemporaryDirectory() as folder:
        with closing(Database(f"sqlite:///{folder}/state.db", SystemClock())) as db, db.read():
            pass
        return Path(folder, "state.db").read_bytes()


class _CompiledSql(sa.util.LRUCache):
    """SQLAlchemy's keys begin with the engine's dialect. Here, dialects of one class share entries."""

    def get(self, key, default=None):
        return super().get((type(key[0]), *key[1:]), default)

    def __setitem__(self, key, compiled):
        super().__setitem__((type(key[0]), *key[1:]), compiled)


def share_compiled_sql():
    shared = _CompiledSql(2_000)
    sa.event.listen(sa.Engine, "engine_connect", lambda made: made.execution_options(compiled_cache=shared))


def skip_waiting_for_the_disk():
    """Only a power cut can lose what SQLite has not flushed. A killed process loses nothing."""

    @sa.event.listens_for(sa.Engine, "connect")
    def configure(connection, _record):
        if isinstance(connection, sqlite3.Connection):
            # A test may have spoilt the file, and the product must be the one to find that.
            with suppress(sqlite3.DatabaseError):
                connection.execute("PRAGMA synchronous=OFF")
