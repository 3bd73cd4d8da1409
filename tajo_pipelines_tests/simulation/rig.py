"""One database for many seeds. Migrating it and compiling its SQL would cost more than a seed does."""

import sqlite3
import tempfile
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import sqlalchemy as sa

from tajo_pipelines.project import Project
from tajo_pipelines.state.database import Database
from tajo_pipelines.state.people import hash_key

from ..shared_clock import SharedClock
from ..world import CHECKOUTS, CONTACTS, EVERY_EVENT, ORDERS, PRODUCTS, Crash, World

_MEMORY = Path("/dev/shm")
# What any process may write without a lease: they describe the Brevo account, not a sync.
_UNFENCED = ("tajo_paces", "tajo_allowance", "tajo_identities")


class Rig:
    def __init__(self, folder):
        self._folder = folder
        self._clock = SharedClock()
        self._start = self._clock.time
        self.db = World(folder, clock=self._clock).db
        with self.db.write() as tx:
            # Rows are sorted by hash here and there, so a replay needs the same key.
            tx.execute(hash_key.table.update().values(key="00" * 32))
        self.before_commit = lambda: None
        sa.event.listen(self.db.engine, "commit", self._on_commit)
        self._file = sqlite3.connect(self.db.engine.url.database, isolation_level=None)
        self._blank = self._copy()
        self._published = {}

    def world(self, *, require_double_opt_in=False, buyers="consenting", **contacts_rule):
        """A fresh world in which both syncs are published, and the orders schedule has just begun."""
        strictness = {"require_double_opt_in": require_double_opt_in}
        terms = {CONTACTS: strictness | contacts_rule, ORDERS: strictness | {"buyers": buyers}}
        return self._started(terms)

    def commerce_world(self, idle_minutes):
        """The same with all four kinds, and every event on."""
        checkouts = {"abandoned_after_minutes": idle_minutes}
        return self._started(
            {CONTACTS: {}, ORDERS: {"events": EVERY_EVENT}, PRODUCTS: {}, CHECKOUTS: checkouts}
        )

    def event_world(self):
        """The same with contacts, orders and one event."""
        return self._started({CONTACTS: {}, ORDERS: {"events": ["paid"]}})

    def _started(self, terms):
        if (key := repr(terms)) not in self._published:
            world = self._restored(self._blank, terms)
            world.publish()
            world.new_run_id = lambda: "the first"
            for name in sorted(terms.keys() & {ORDERS, CHECKOUTS}):
                world.tick(name, after_minutes=0)
            self._published[key] = self._copy()
        return self._restored(self._published[key], terms)

    def lose_state(self, world):
        """Give the world an empty state, with another hash key."""
        self._blank.backup(self._file)
        self._file.execute(f"update {hash_key.table.name} set key = ?", ["11" * 32])
        world.use(self._reopened())

    def put_back(self, world, backup):
        with closing(sqlite3.connect(backup)) as copy:
            copy.backup(self._file)
        world.use(self._reopened())

    def _reopened(self):
        """The database as a new process finds it. Only the compiled SQL is shared."""
        db = Database(str(self.db.engine.url), self._clock)
        db.engine = self.db.engine
        return db

    def fenced_state(self):
        tables = self._file.execute("select name from sqlite_master where type = 'table'").fetchall()
        return {
            name: self._file.execute(f"select * from {name}").fetchall()
            for (name,) in tables
            if name not in _UNFENCED
        }

    def close(self):
        self.db.close()
        for connection in (self._file, self._blank, *self._published.values()):
            connection.close()

    def _on_commit(self, connection):
        try:
            self.before_commit()
        except Crash:
            connection.connection.rollback()
            raise

    def _copy(self):
        copy = sqlite3.connect(":memory:")
        self._file.backup(copy)
        return copy

    def _restored(self, copy, terms):
        self.before_commit = lambda: None
        copy.backup(self._file)
        self._clock.time = self._start
        world = _RiggedWorld(self._folder, self._clock, self.db)
        for name, keys in terms.items():
            if name not in world.rules["syncs"]:
                world.add_sync(name)
            world.rules["syncs"][name] |= keys
        if "lists" in terms[CONTACTS]:
            world.account.lists |= {entry["id"]: "By condition" for entry in terms[CONTACTS]["lists"]}
            world.account.attributes["TAGS"] = "multiple-choice"
        return world


class _RiggedWorld(World):
    def __init__(self, folder, clock, db):
        self._db = db
        super().__init__(folder, clock=clock)

    def use(self, db):
        self._db = db
        self.close()

    def load(self):
        super().reload()
        project = super().load()
        host = replace(project.host, db=self._db)
        return Project(host, {name: replace(sync, host=host) for name, sync in project.syncs.items()})

    def reload(self):
        self.close()

    def close(self):
        self._project = None


@contextmanager
def rig():
    with (
        tempfile.TemporaryDirectory(dir=_MEMORY if _MEMORY.is_dir() else None) as folder,
        closing(Rig(Path(folder))) as built,
    ):
        yield built
