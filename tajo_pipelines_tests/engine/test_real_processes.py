"""The real `tajo tick`, stopped by a signal while the sandbox holds back one of its replies."""

import os
import signal
import threading
from contextlib import contextmanager, suppress

import pytest

from tajo_pipelines.errors import Refused
from tajo_pipelines.operations import recover
from tajo_pipelines.state.sync import leases

from ..live import LiveWorld, wait_for
from ..world import CONTACTS, ORDERS
from .death import dump
from .support import add_customers, contact_of, missing, nth_write, once, repeated_writes

pytestmark = pytest.mark.slow

SHORT_LEASE = {"ttl_seconds": 6, "heartbeat_seconds": 1}


@pytest.fixture
def each_live(tmp_path, database_url):
    with LiveWorld.serving(tmp_path) as world:
        # Dagster's own storage stays on SQLite, where it is quicker to create.
        world.variables |= {"TAJO_STATE_DATABASE_URL": database_url} if database_url else {}
        yield world


def prepare(world, name, **settings):
    world.rules["brevo_accounts"]["main"]["requests_in_flight"] = 1
    world.configure(name, **settings)
    world.publish(name)
    world.tick(name)
    world.sandbox.log.clear()


@contextmanager
def worker_held_at_write(world, name, number):
    has_arrived, may_go_on = threading.Event(), threading.Event()
    once(world, nth_write(world, number), lambda: (has_arrived.set(), may_go_on.wait()))
    with world.spawn("tick", name) as worker:
        try:
            wait_for(lambda: has_arrived.is_set() or worker.poll() is not None)
            assert has_arrived.is_set(), worker.stdout.read()
            yield worker, may_go_on
        finally:
            may_go_on.set()
            with suppress(ProcessLookupError):
                worker.kill()


def recovered(world, name):
    """Nobody is told of the death: the lease has to expire. A short timeout shortens the quarantine."""
    account = world.rules["brevo_accounts"]["main"]
    account["timeout_seconds"] = 0.1
    world.reload()
    ends = ("available", "resume_pending", "manual_review")
    wait_for(lambda: recover.examine(world.sync(name), world.is_alive).state in ends)
    del account["timeout_seconds"]
    world.reload()
    return recover.examine(world.sync(name), world.is_alive)


def kill_at_write(world, name, number):
    with worker_held_at_write(world, name, number) as (worker, _):
        worker.send_signal(signal.SIGKILL)
        assert worker.wait() == -signal.SIGKILL
    return recovered(world, name)


def test_a_worker_killed_while_it_creates_contacts_is_resumed_with_no_repeat(live):
    add_customers(live, 1)
    prepare(live, CONTACTS, lease=SHORT_LEASE)
    for _ in range(5):
        live.shop.add_customer()

    assert kill_at_write(live, CONTACTS, 3).state == "resume_pending"
    live.tick()

    assert (missing(live), len(live.sandbox.writes())) == ([], 5)


@pytest.mark.long
def test_a_worker_killed_while_it_sends_orders_repeats_none(live):
    buyer = live.shop.add_customer("ada@example.com")
    live.account.add_contact("ada@example.com")
    prepare(live, ORDERS, lease=SHORT_LEASE)
    for _ in range(5):
        live.shop.add_order(buyer)

    assert kill_at_write(live, ORDERS, 3).state == "resume_pending"
    live.tick(ORDERS)

    assert (missing(live, ORDERS), len(live.sandbox.writes())) == ([], 5)


@pytest.mark.long
def test_a_worker_killed_during_an_address_change_waits_for_a_decision(live):
    [ada] = add_customers(live, 1)
    prepare(live, CONTACTS, lease=SHORT_LEASE)
    live.shop.update_customer(ada, email="moved@example.com")

    assert kill_at_write(live, CONTACTS, 1).state == "manual_review"
    live.shop.add_customer()
    with pytest.raises(Refused, match="tajo recover"):
        live.tick()
    assert len(live.sandbox.writes()) == 1
    recover.decide(live.sync(), live.is_alive, "resume", actor="Ada", why="The address is right")
    live.tick()

    assert (missing(live), contact_of(live, ada).id, len(live.sandbox.writes())) == ([], 1, 2)


@pytest.mark.long
def test_a_worker_frozen_past_its_lease_changes_no_state_and_reports_the_lost_run_slot(each_live):
    world = each_live
    prepare(world, CONTACTS, lease=SHORT_LEASE)
    ids = [world.shop.add_customer() for _ in range(4)]

    with worker_held_at_write(world, CONTACTS, 2) as (worker, may_go_on):
        # Frozen in the middle of a heartbeat, it would keep SQLite's one write lock.
        with world.db.write() as tx:
            leases.lock(tx, CONTACTS)
            worker.send_signal(signal.SIGSTOP)
            os.waitpid(worker.pid, os.WUNTRACED)
        may_go_on.set()
        recovered(world, CONTACTS)
        for id_ in ids:
            world.shop.update_customer(id_, first_name="Newer")
        world.tick()
        state, calls = dump(world), world.sandbox.calls("brevo")

        worker.send_signal(signal.SIGCONT)
        said = " ".join(worker.communicate()[0].split())

    assert worker.returncode == 1
    assert "The run lost its run slot partway through and stopped to avoid writing twice." in said
    # The account's pace is not fenced, so that a late call still counts against the rate limit.
    assert dump(world) | {"tajo_paces": []} == state | {"tajo_paces": []}
    assert world.sandbox.calls("brevo") == calls
    assert (missing(world), repeated_writes(world)) == ([], [])
