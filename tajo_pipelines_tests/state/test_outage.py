"""A state database that is full, read-only or gone, and then works again."""

import sqlite3
import tempfile
from contextlib import closing, contextmanager, suppress

import dagster as dg
import pytest
import sqlalchemy as sa

from tajo_pipelines.defs.build import definitions_of
from tajo_pipelines.errors import BadInput, TajoError
from tajo_pipelines.health import pause, state_outage
from tajo_pipelines.state.database import Database

from ..engine.support import missing
from ..live import LiveWorld
from ..world import CONTACTS

ALERTS = ["Error: state database", "Cleared: state database"]


@contextmanager
def on_each_connection(statement_for):
    """The database itself refuses, in every connection that any project opens meanwhile."""

    def limit(connection, _record, _proxy):
        if statement := statement_for(connection):
            connection.cursor().execute(statement)
            connection.commit()

    sa.event.listen(sa.pool.Pool, "checkout", limit)
    try:
        yield
    finally:
        sa.event.remove(sa.pool.Pool, "checkout", limit)


def is_state(connection):
    return connection.execute("PRAGMA database_list").fetchone()[2].endswith("state.db")


def run_sql(world, statement):
    with closing(Database(world.project.host.environment.state_url, world.clock)) as db, db.write() as tx:
        tx.exec_driver_sql(statement)


@contextmanager
def full(world, spare_pages=0):
    """PostgreSQL has no quota, so triggers raise its error for a full disk on any large row."""
    if "TAJO_DATABASE_URL" in world.variables:
        refuse = "IF octet_length(NEW::text) > 4000 THEN RAISE disk_full; END IF; RETURN NEW;"
        run_sql(world, f"CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN {refuse} END'")
        for table in ("tajo_staging", "tajo_bookmarks"):
            run_sql(
                world, f"CREATE TRIGGER t BEFORE INSERT ON {table} FOR EACH ROW EXECUTE FUNCTION refuse()"
            )
        yield
        run_sql(world, "DROP FUNCTION refuse CASCADE")
    else:
        with closing(sqlite3.connect(world.folder / ".tajo/state.db")) as file:
            file.execute("VACUUM")
            pages = file.execute("PRAGMA page_count").fetchone()[0] + spare_pages
        with on_each_connection(lambda each: is_state(each) and f"PRAGMA max_page_count = {pages}"):
            yield
    world.close()


@contextmanager
def read_only(world):
    def statement_for(connection):
        if isinstance(connection, sqlite3.Connection):
            return is_state(connection) and "PRAGMA query_only = ON"
        return "SET default_transaction_read_only = on"

    with on_each_connection(statement_for):
        yield
    world.close()


@contextmanager
def gone(world):
    world.close()
    before = dict(world.variables)
    file = world.folder / ".tajo/state.db"
    if url := before.get("TAJO_DATABASE_URL"):
        world.variables["TAJO_DATABASE_URL"] = f"{url}_gone"
        yield
    else:
        whole = file.read_bytes()
        file.write_bytes(b"not a database" * 100)
        yield
        world.close()
        file.write_bytes(whole)
    world.variables = before
    world.close()


def try_to_tick(world):
    with suppress(TajoError):
        world.tick()


@pytest.mark.long
def test_a_sync_that_a_full_database_paused_resumes_by_itself(each_world):
    world = each_world
    world.configure(health={"resume_after_outage": True})
    world.publish(CONTACTS)
    world.shop.seed(customers=120, plain=True)
    with full(world, spare_pages=6):
        for _ in range(5):
            try_to_tick(world)
        assert pause.enforce(world.sync())

    world.tick()

    assert missing(world) == []


def test_so_does_one_whose_run_could_not_store_its_ending(each_world):
    world = each_world
    world.configure(health={"resume_after_outage": True, "pause_after_failures": 1})
    world.publish(CONTACTS)
    world.shop.add_customer()
    outage = read_only(world)

    def begin_outage(call):
        world.sandbox.on_call = None
        outage.__enter__()

    world.sandbox.on_call = begin_outage
    try_to_tick(world)
    state_outage.watch(world.project.host)
    outage.__exit__(None, None, None)
    state_outage.watch(world.project.host)
    try_to_tick(world)
    assert pause.enforce(world.sync())

    world.tick()

    assert missing(world) == []


@pytest.mark.long_cases
@pytest.mark.parametrize("outage", [full, read_only, gone])
@pytest.mark.long
def test_the_sensor_sends_one_alert_without_state_and_one_all_clear(each_world, webhook, outage):
    world = each_world
    webhook.listen_to(world)
    world.publish()
    sensor = definitions_of(world.load).resolve_sensor_def("tajo_run_failure")

    def sense():
        with (
            dg.instance_for_test() as instance,
            dg.build_sensor_context(instance=instance) as context,
            suppress(TajoError),
        ):
            sensor(context)

    with outage(world):
        sense()
        sense()
        assert (webhook.titles, webhook.pings) == (ALERTS[:1], 0)
    sense()
    sense()

    assert (webhook.titles, webhook.pings) == (ALERTS, 2)


@pytest.mark.long
def test_so_does_tajo_tick_and_status_is_red(tmp_path, database_url, webhook):
    with LiveWorld.serving(tmp_path) as live:
        live.variables |= {"TAJO_STATE_DATABASE_URL": database_url or ""}
        webhook.listen_to(live)
        live.publish()
        with read_only(live):
            endings = [live.tajo(*command) for command in [("tick", CONTACTS)] * 2 + [("status",)]]

        assert [(e.code, "state database is not available" in e.err) for e in endings] == [(1, True)] * 3
        assert live.tajo("tick", CONTACTS).code == 0
    assert webhook.titles == ALERTS


def test_an_alert_that_could_not_be_sent_is_tried_again(world, webhook):
    webhook.listen_to(world)
    world.publish()
    with read_only(world):
        for webhook.is_down in (True, False, False):
            state_outage.watch(world.project.host)

    assert webhook.titles == ALERTS[:1]


@pytest.mark.parametrize("has_temporary_folder", [True, False])
def test_it_alerts_once_even_if_its_home_cannot_be_written(world, webhook, monkeypatch, has_temporary_folder):
    webhook.listen_to(world)
    blocked = world.folder / "a file"
    blocked.touch()
    world.variables["TAJO_HOME"] = str(blocked / "home")
    monkeypatch.setattr(tempfile, "tempdir", str(world.folder if has_temporary_folder else blocked))
    for _ in range(3):
        assert isinstance(state_outage.watch(world.project.host), BadInput)
    blocked.unlink()

    state_outage.watch(world.project.host)

    assert webhook.titles == ALERTS
