import gc
import os
from contextlib import closing

import pytest

from . import postgres as postgres_server
from .head_start import share_compiled_sql, skip_waiting_for_the_disk, with_empty_state
from .live import LiveWorld
from .webhook import Webhook
from .world import World


@pytest.fixture(autouse=True)
def _no_settings_from_outside(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("TAJO_", "DAGSTER_", "SHOPIFY_", "BREVO_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DAGSTER_DISABLE_TELEMETRY", "1")


@pytest.fixture(scope="session")
def postgres():
    if postgres_server.binaries() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    with postgres_server.Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """None stands for SQLite under TAJO_HOME."""
    return request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else None


@pytest.fixture
def world(tmp_path):
    with closing(World(with_empty_state(tmp_path))) as world:
        yield world


@pytest.fixture
def each_world(tmp_path, database_url):
    """A world on each database."""
    with closing(World(tmp_path, database_url)) as world:
        yield world


@pytest.fixture
def live(tmp_path):
    """A world on the real clock whose sandbox listens on loopback, for commands and processes."""
    with LiveWorld.serving(tmp_path) as world:
        yield world


@pytest.fixture
def webhook():
    with Webhook() as hook:
        yield hook


def pytest_collection_finish():
    share_compiled_sql()
    skip_waiting_for_the_disk()
    # Otherwise the collector walks every imported library, again and again.
    gc.freeze()
    gc.set_threshold(30_000)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    begun = set()
    for item in items:
        if item.get_closest_marker("long_cases") and not item.get_closest_marker("long"):
            if item.function in begun:
                item.add_marker(pytest.mark.long)
            begun.add(item.function)
        # The state and upgrade tests cover PostgreSQL in every run. Elsewhere it repeats a case of SQLite's.
        is_on_postgresql = (
            getattr(item, "callspec", None) and item.callspec.params.get("database_url") == "postgresql"
        )
        if is_on_postgresql and item.path.parent.name not in ("state", "upgrade"):
            item.add_marker(pytest.mark.long)
    # Long tests go first, so that no core idles at the end. Those of the stack mostly wait for the daemon.
    items.sort(key=lambda item: [item.path.parent.name != name for name in ("stack", "simulation")])
