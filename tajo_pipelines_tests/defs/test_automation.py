"""Schedules and sensors, ticked by hand on the fake clock."""

from datetime import UTC, datetime

import dagster as dg
import pytest

from tajo_pipelines.defs.build import definitions_of
from tajo_pipelines.health import pause
from tajo_pipelines.operations import reconcile, running
from tajo_pipelines.state.runs import Lane

from ..health.failing import fail_runs
from ..world import CONTACTS, ORDERS


@pytest.fixture
def sense(world, instance):
    """Tick a sensor, and return the verdicts that it reports."""
    cursors = {}

    def tick(name):
        sensor = definitions_of(world.load).resolve_sensor_def(f"tajo_{name}")
        with dg.build_sensor_context(instance=instance, cursor=cursors.get(name)) as context:
            result = sensor(context)
        assert "Judged 2 of 2" in result.skip_reason.skip_message
        cursors[name] = result.cursor
        return {(event.asset_key.path[0], event.check_name): event for event in result.asset_events}

    return tick


@pytest.fixture
def schedule(world, instance):
    def tick(job):
        definition = definitions_of(world.load).resolve_schedule_def(f"{job}_schedule")
        # Left to the garbage collector, a context would make a closed instance current in some later test.
        with dg.build_schedule_context(instance=instance) as context:
            return definition(context)

    return tick


def test_the_schedule_launches_only_a_published_sync_that_is_not_paused(world, schedule):
    assert "never been published" in schedule("sync_acme_contacts").skip_message

    world.publish()
    assert schedule("sync_acme_contacts").tags["dagster/asset_partition_range_start"] == str(world.days[0])

    pause.by_hand(world.sync(), "Ops")
    assert "is paused" in schedule("sync_acme_contacts").skip_message


def test_a_sweep_is_launched_once_a_day(world, schedule):
    world.publish()
    assert isinstance(schedule("sweep_acme_contacts"), dg.RunRequest)

    world.sweep()
    world.clock.advance(hours=23)
    assert isinstance(schedule("sweep_acme_contacts"), dg.SkipReason)
    world.clock.advance(hours=1)
    assert isinstance(schedule("sweep_acme_contacts"), dg.RunRequest)


def test_the_failure_sensor_shows_the_last_error_once_and_as_text(world, sense):
    world.publish()
    sense("run_failure")
    fail_runs(world, 5)
    pause.by_hand(world.sync(ORDERS), "Ops", "[see](x) *this*")

    verdicts = sense("run_failure")

    assert "Shopify refused" in verdicts[CONTACTS, "sync_running"].description
    assert r"\[see\](x) \*this\*" in verdicts[ORDERS, "sync_running"].description
    assert sense("run_failure") == {}


def test_the_failure_sensor_pings_the_heartbeat_until_a_rule_is_edited(world, sense, webhook):
    webhook.listen_to(world)
    world.publish()
    sense("run_failure")
    world.configure(list_id=8)
    sense("run_failure")

    assert (webhook.pings, webhook.titles) == (1, ["Error: acme_contacts: rule_published"])


def test_the_freshness_sensor_alerts_at_minute_13_on_the_sync_that_never_ran(world, sense, webhook):
    webhook.listen_to(world)
    world.publish()
    world.tick(CONTACTS, after_minutes=0)
    sense("freshness")
    world.clock.advance(minutes=12)
    assert sense("freshness") == {}

    world.clock.advance(minutes=1)
    verdicts = sense("freshness")

    assert (verdicts[CONTACTS, "fresh"].passed, verdicts[ORDERS, "fresh"].passed) == (True, False)
    assert webhook.titles == ["Error: acme_orders: fresh"]


def test_the_zero_records_sensor_warns_after_ten_empty_runs(world, sense):
    world.publish()
    for _ in range(11):
        world.tick()

    verdict = sense("zero_records")[CONTACTS, "records_arriving"]

    assert (verdict.passed, verdict.severity) == (False, dg.AssetCheckSeverity.WARN)


def started_run(world, instance):
    job = definitions_of(world.load).resolve_job_def("sync_acme_contacts")
    return instance.create_run_for_job(job, status=dg.DagsterRunStatus.STARTED, tags=job.run_tags).run_id


def test_the_lease_sensor_recovers_an_expired_lease_and_fails_its_run(world, instance, sense):
    world.publish()
    run_id = started_run(world, instance)
    running.begin(world.sync(), run_id, Lane.SCHEDULED, world.is_alive)
    world.clock.advance(minutes=10)
    assert not sense("stale_leases")[CONTACTS, "lease_sound"].passed
    assert not instance.get_run_by_id(run_id).is_finished

    world.clock.advance(minutes=6)
    assert sense("stale_leases")[CONTACTS, "lease_sound"].passed
    assert instance.get_run_by_id(run_id).is_failure


def test_the_lease_sensor_fails_a_run_that_died_before_taking_the_lease(world, instance, sense):
    run_id = started_run(world, instance)
    world.clock.time = datetime.now(UTC)
    sense("stale_leases")
    assert not instance.get_run_by_id(run_id).is_finished

    world.clock.advance(minutes=16)
    sense("stale_leases")
    assert instance.get_run_by_id(run_id).is_failure


def test_a_run_that_dagster_knows_is_dead_is_recovered_before_its_lease_expires(world, instance, sense):
    world.publish()
    run_id = started_run(world, instance)
    running.begin(world.sync(), run_id, Lane.SCHEDULED, world.is_alive)
    instance.report_run_failed(instance.get_run_by_id(run_id))

    sense("stale_leases")

    assert world.tick(after_minutes=0).outcomes["delivered"] == 6


def test_the_lease_sensor_recovers_a_killed_sweep_that_only_reported(world, instance, sense):
    world.publish()
    run_id = started_run(world, instance)
    reconcile.begin(world.sync(), f"{run_id}:sweep", world.is_alive, repair=False)
    world.clock.advance(minutes=16)

    sense("stale_leases")

    assert instance.get_run_by_id(run_id).is_failure
    assert world.sweep(repair=False).finished_at
