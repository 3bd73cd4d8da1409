"""One test for each state: held, suspected_stale, quarantined, inspected, and the three ways out."""

import pytest

from tajo_pipelines.engine.run.lease import HeldLease
from tajo_pipelines.errors import Collision, LeaseLost, Refused
from tajo_pipelines.operations import recover
from tajo_pipelines.operations.preview import preview
from tajo_pipelines.operations.publish import publish
from tajo_pipelines.sandbox import faults
from tajo_pipelines.state.sync import runs

from ..world import CONTACTS
from .death import Death, die_during_a_write
from .support import contact_of, last_run, missing, repeated_writes, set_pace, start_with_backlog

UNTIL_INSPECTED = ["suspected_stale", "quarantined", "inspected"]


def examine(world, **after):
    world.clock.advance(**after)
    return recover.examine(world.sync(), world.is_alive)


def decide(world, decision):
    return recover.decide(world.sync(), world.is_alive, decision, actor="Ada", why="Checked it in Brevo")


def path(case):
    return [entry.state for entry in case.trail]


def hold(world, owner="holder"):
    return HeldLease(world.sync(), CONTACTS, owner).acquire(world.is_alive)


def move_to_another_account(world):
    world.variables["BREVO_API_KEY"] = world.sandbox.add_account("other-key").api_key
    world.reload()


def switch_account(world):
    preview(world.sync(), sample=1)
    publish(world.sync(), world.is_alive, switch_account=True)


def die_during_a_create(world):
    ids = start_with_backlog(world, CONTACTS, 2)
    die_during_a_write(world, world.tick)
    return ids


def die_during_an_address_change(world):
    [ada] = start_with_backlog(world, CONTACTS, 1)
    world.tick()
    world.shop.update_customer(ada, email="moved@example.com")
    die_during_a_write(world, world.tick, "PUT")
    examine(world)
    return ada


def test_a_lease_stays_held_while_its_heartbeats_come(each_world):
    lease = hold(each_world)

    for _ in range(5):
        case = examine(each_world, minutes=5)
        lease.rejoin()

    assert (case.state, case.trail) == ("held", [])
    with pytest.raises(Refused, match="needs no decision"):
        decide(each_world, "release")


def test_a_missed_heartbeat_makes_it_suspected_stale_and_the_next_clears_it(each_world):
    lease = hold(each_world)

    assert examine(each_world, minutes=8).state == "suspected_stale"
    with pytest.raises(Collision):
        hold(each_world, "other")
    lease.rejoin()

    case = examine(each_world, minutes=7)
    assert (case.state, case.token, path(case)) == ("held", 1, ["suspected_stale", "held"])
    assert "missed a heartbeat" in case.trail[0].why


def test_quarantine_raises_the_token_bars_publishing_and_outlasts_the_http_timeout(each_world):
    world = each_world
    die_during_a_create(world)

    case = examine(world)

    assert (case.state, case.token, case.trail[-1].why) == ("quarantined", 2, "Its run is dead.")
    assert (last_run(world).status, last_run(world).error_code) == ("failed", "run_died")
    with pytest.raises(Collision, match="being recovered"):
        world.publish(CONTACTS)
    waited = (world.clock.now() - case.trail[-1].at).total_seconds()
    assert examine(world, seconds=30 - waited).state == "quarantined"
    assert examine(world, seconds=2).state != "quarantined"


def test_a_run_that_arrives_during_quarantine_calls_nobody_until_it_is_over(each_world):
    world = each_world
    die_during_a_create(world)
    world.sandbox.log.clear()
    died_at = world.clock.now()

    world.tick(after_minutes=0)

    assert (world.sandbox.log[0].at - died_at).total_seconds() > 30
    assert missing(world) == []


def test_inspection_records_the_evidence(each_world):
    world = each_world
    ids = start_with_backlog(world, CONTACTS, 2, read={"page_size": 1}, budget={"seconds": 9_000})
    set_pace(world, 0.01)
    world.sandbox.fail("shopify", faults.Status(503), times=3)
    with Death(world, lambda events: events.count("brevo POST") == 2):
        world.tick()
    last_write = world.sandbox.writes()[-1]
    examine(world)

    [inspection] = [entry for entry in examine(world, minutes=1).trail if entry.state == "inspected"]

    evidence = recover.Evidence.model_validate(inspection.evidence)
    assert (evidence.run_id, evidence.is_alive) == (world.last_run_id, False)
    assert world.sandbox.log[-2].at <= evidence.last_request_at <= last_write.at
    assert evidence.last_batch == "scheduled batch 1"
    assert [(doubt.record_id, doubt.action) for doubt in evidence.doubts] == [(ids[1], "create")]
    assert "503" in evidence.last_error


def test_an_expired_lease_with_nothing_unfinished_becomes_available(each_world):
    lease = hold(each_world)
    assert examine(each_world, seconds=899).state == "suspected_stale"

    case = examine(each_world, seconds=1)

    assert path(case) == [*UNTIL_INSPECTED, "available"]
    assert (case.trail[1].why, case.trail[2].evidence["is_alive"]) == ("It has expired.", None)
    with pytest.raises(LeaseLost):
        lease.rejoin()


def test_an_ordinary_write_in_doubt_is_resume_pending_and_the_next_run_resumes_by_itself(each_world):
    world = each_world
    die_during_a_create(world)
    examine(world)
    before = examine(world, minutes=1)
    assert path(before) == [*UNTIL_INSPECTED, "resume_pending"]

    world.tick()

    after = examine(world)
    assert (missing(world), repeated_writes(world)) == ([], [])
    assert (after.state, after.evidence.in_doubt) == ("available", 0)
    assert after.trail[:-1] == before.trail
    assert (after.trail[-1].state, after.trail[-1].actor) == ("held", f"run {world.last_run_id}")


def test_resume_pending_keeps_the_connections_until_a_person_releases_it(each_world):
    world = each_world
    die_during_a_create(world)
    examine(world)
    examine(world, minutes=1)
    move_to_another_account(world)

    with pytest.raises(Refused, match="writes in doubt"):
        switch_account(world)
    assert decide(world, "release").state == "available"
    switch_account(world)
    world.tick()

    assert len(world.sandbox.accounts[1].contacts) == 2


@pytest.mark.parametrize(("decision", "state"), [("resume", "resume_pending"), ("release", "available")])
def test_an_address_change_in_doubt_is_in_manual_review_until_a_person_decides(each_world, decision, state):
    world = each_world
    ada = die_during_an_address_change(world)
    world.shop.add_customer()
    world.sandbox.log.clear()

    for attempt in (lambda: world.tick(after_minutes=60 * 24 * 8), world.backfill, world.sweep):
        with pytest.raises(Refused, match="tajo recover acme_contacts"):
            attempt()
    assert world.sandbox.writes() == []
    with pytest.raises(Refused, match="until a person decides"):
        world.publish(CONTACTS)
    assert path(examine(world)) == [*UNTIL_INSPECTED, "manual_review"]

    verdict = decide(world, decision).trail[-1]
    world.tick()

    assert (verdict.state, verdict.actor, verdict.why) == (state, "Ada", "Checked it in Brevo")
    assert verdict.evidence["doubts"] == [{"record_id": ada, "action": "rename", "is_sensitive": True}]
    assert (missing(world), contact_of(world, ada).id) == ([], 1)
    assert [call.method for call in world.sandbox.writes()] == ["POST"]


def test_a_run_that_died_before_it_took_the_lease_is_ended_by_a_later_one(each_world):
    world = each_world
    start_with_backlog(world, CONTACTS, 1)
    with Death(world, lambda events: len(events) == 2):
        world.tick()
    stillborn = last_run(world)
    assert (stillborn.status, examine(world).token) == ("running", 0)

    world.tick(after_minutes=30)

    with world.db.read() as tx:
        assert runs.get(tx, stillborn.run_id, CONTACTS).error_code == "run_died"


def test_five_deaths_in_a_row_pause_the_sync(each_world):
    world = each_world
    start_with_backlog(world, CONTACTS, 6)
    for _ in range(5):
        die_during_a_write(world, world.tick)

    with pytest.raises(Refused, match="last 5 runs failed"):
        world.tick()
