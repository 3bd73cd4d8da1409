"""Writes a fixture of the upgrade tests. It must run on the release whose state it records.

Copy this folder into a checkout of that release (1d20ab9 for state 0001, c371299 for 0007), and run there:

    python -m tajo_pipelines_tests.upgrade.record 0007 OUTPUT_FOLDER

The first argument names the story, such as 0007 or 0007_stopped.
"""

import json
import re
import sqlite3
import sys
import tempfile
from contextlib import closing, suppress
from importlib import import_module
from pathlib import Path

from tajo_pipelines.errors import TajoError

from ..operations.erasing import erased
from ..postgres import Postgres
from ..world import World


def play(world, story):
    """For each thing that the product did, its writes to Brevo and the time at which it ended."""
    steps = []

    def product(action, *arguments):
        world.sandbox.log.clear()
        with suppress(TajoError):
            erased(world, *arguments) if action == "erase" else getattr(world, action)(*arguments)
        applied = [call for call in world.sandbox.writes() if call.applied]
        writes = [[c.at.isoformat(), c.method, c.path, c.params, c.body] for c in applied]
        steps.append({"action": action, "writes": writes, "ended_at": world.clock.now().isoformat()})

    story.play(world, product)
    return steps


def main(version, output):
    story = import_module(f".story_{version}", __package__)
    with tempfile.TemporaryDirectory() as folder, closing(World(Path(folder))) as world:
        steps = play(world, story)
        with closing(sqlite3.connect(world.db.engine.url.database)) as state:
            (output / "sqlite.sql").write_text("\n".join(state.iterdump()) + "\n")
    with tempfile.TemporaryDirectory() as folder, Postgres() as server:
        url = server.new_database()
        with closing(World(Path(folder), url)) as world:
            assert play(world, story) == steps
        dump = server._call("pg_dump", "--inserts", "--no-owner", url.replace("+psycopg2", "")).decode()
        # Only the statements: comments, session settings and psql's own commands vary with the version.
        (output / "postgresql.sql").write_text(
            re.sub(r"(?m)^(--|\\|SET |SELECT .*set_config|$).*\n", "", dump)
        )
    (output / "brevo_writes.json").write_text("[\n" + ",\n".join(map(json.dumps, steps)) + "\n]\n")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
