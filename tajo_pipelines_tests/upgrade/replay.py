"""Putting a world where a release left it: the same shop and account, and that release's own state.

`record.py` played the story with the released product. Here it is played again with no product at all, and
the writes that Brevo got then are replayed.
"""

import json
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path
from uuid import uuid4

import httpx
import sqlalchemy as sa


def run_sql(world, database_url, script):
    if database_url:
        with sa.create_engine(database_url, poolclass=sa.NullPool).begin() as connection:
            connection.connection.cursor().execute(script)
    else:
        (world.folder / ".tajo").mkdir(exist_ok=True)
        with closing(sqlite3.connect(world.folder / ".tajo" / "state.db")) as connection:
            connection.executescript(script)


def as_released(world, database_url, story, version):
    """Gives what the story gives."""
    fixture = Path(__file__).with_name(f"state_{version}")
    steps = iter(json.loads((fixture / "brevo_writes.json").read_text()))
    brevo = httpx.Client(
        base_url="https://api.brevo.com/v3",
        headers={"api-key": world.account.api_key},
        transport=world.transport,
    )

    def replay(*_):
        step = next(steps)
        world.sandbox.heal()
        for at, method, path, params, body in step["writes"]:
            world.clock.time = datetime.fromisoformat(at)
            brevo.request(method, path, params=params, json=body).raise_for_status()
        world.clock.time = datetime.fromisoformat(step["ended_at"])

    played = story.play(world, replay)
    run_sql(world, database_url, (fixture / ("postgresql.sql" if database_url else "sqlite.sql")).read_text())
    world.sandbox.log.clear()
    world.new_run_id = lambda: str(uuid4())  # the state already has run-1
    return played
