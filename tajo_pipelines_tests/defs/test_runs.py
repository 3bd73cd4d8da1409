"""The jobs in this process, as the commands and the UI launch them."""

import dagster as dg
import pytest

from tajo_pipelines.defs import private
from tajo_pipelines.defs.build import definitions_of
from tajo_pipelines.defs.runs import launch, run_tags
from tajo_pipelines.engine.windows import Request
from tajo_pipelines.health.activity import rule_published
from tajo_pipelines.health.watch import watch
from tajo_pipelines.sandbox.faults import BlankPage, Status

from ..engine.support import missing, nth_write, once
from ..orders.shopping import fired
from ..orders.shopping import in_brevo as in_brevo_order
from ..world import CONTACTS, ORDERS
from .conftest import SOURCE, TARGET
from .looking import latest_check, marked, shown_for


def in_brevo(world):
    return sorted(int(contact.email[3]) for contact in world.account.contacts.values())


def execute(world, instance, tags, **options):
    job = definitions_of(world.load).resolve_job_def("sync_acme_contacts")
    return job.execute_in_process(instance=instance, tags=tags, raise_on_error=False, **options)


def failure_of(result):
    return result.get_step_failure_events()[0].step_failure_data.user_failure_data.description


def test_a_tick_fills_its_days_and_shows_counts_lane_cursor_and_calls(world, instance):
    world.publish()

    run, error = launch.tick(world.sync())

    assert error is None
    assert marked(world, instance) == marked(world, instance, SOURCE) == in_brevo(world) == [0, 1, 2, 3, 4, 5]
    shown = shown_for(instance, world.days[5])
    assert (shown["lane"], shown["this run"]) == ("scheduled", "Read 6: 6 delivered.")
    assert shown["changes were delivered up to"] == "none"
    assert shown["changes are now delivered up to"] == f"{world.days[5]}T12:00:00Z"
    assert shown["Brevo writes"] == len(world.sandbox.writes())
    assert shown["Shopify calls"] == len(world.sandbox.calls("shopify"))
    assert "Settled: 6 delivered." in [entry.user_message for entry in instance.all_logs(run.run_id)]
    assert instance.get_run_by_id(run.run_id).tags["tajo/acme_contacts"] == "6 delivered"
    check = latest_check(instance, TARGET, "counts_add_up")
    [latest] = instance.fetch_materializations(TARGET, limit=1).records
    assert (check.passed, check.target_materialization_data.storage_id) == (True, latest.storage_id)


@pytest.mark.long
def test_a_tick_that_stops_at_its_budget_marks_only_the_days_it_covered(world, instance):
    world.configure(budget={"writes": 3}, read={"page_size": 1})
    world.publish()

    launch.tick(world.sync())
    assert (in_brevo(world), marked(world, instance)) == ([0, 1, 2], [0, 1])

    for _ in range(2):
        launch.tick(world.sync())
    assert marked(world, instance) == [0, 1, 2, 3, 4, 5]


@pytest.mark.long
def test_a_backfill_marks_its_range_and_a_test_batch_does_not(world, instance):
    world.publish()

    launch.backfill(world.sync(), Request((world.days[4], world.days[5]), limit=1))
    assert (in_brevo(world), marked(world, instance)) == ([4], [])

    launch.backfill(world.sync(), Request((world.days[1], world.days[2])))
    assert (in_brevo(world), marked(world, instance)) == ([1, 2, 4], [1, 2])


@pytest.mark.long
def test_the_first_orders_tick_shows_that_it_ran_and_claims_no_day(world, instance):
    world.publish()

    assert launch.tick(world.sync(ORDERS))[1] is None
    key = dg.AssetKey([ORDERS, "brevo", "orders"])
    assert marked(world, instance, key) == []
    shown = instance.get_latest_materialization_event(key).asset_materialization.metadata
    assert "until you backfill it" in shown["note"].value
    assert "changed since" in launch.sweep(world.sync(ORDERS), repair=True).note


@pytest.mark.long
def test_a_copy_of_a_scheduled_run_is_on_the_manual_lane(world, instance):
    world.publish()
    tags = run_tags.scheduled_tags(world.sync()) | {run_tags.TICK_TAG: "another run's id"}

    result = execute(world, instance, tags)

    assert (result.success, instance.get_run_by_id(result.run_id).tags["tajo/lane"]) == (True, "manual")
    assert world.tick().cursor_before is None


def test_a_re_execution_of_a_daemon_tick_is_a_persons():
    tags = {run_tags.LANE_TAG: "scheduled", private.DAEMON_TICK_TAG: "2026-06-15T12:00:00+00:00"}

    assert run_tags.is_scheduled(dg.DagsterRun("job", tags=tags))
    assert not run_tags.is_scheduled(dg.DagsterRun("job", tags=tags, parent_run_id="a", root_run_id="a"))


@pytest.mark.long
def test_on_a_held_lease_a_tick_is_skipped_and_a_backfill_fails(world, instance):
    world.publish()
    world.hold(CONTACTS, "holder")

    skipped, no_error = launch.tick(world.sync())
    _, error = launch.backfill(world.sync(), Request((world.days[0], world.days[5])))

    assert (skipped.status, no_error, error.code) == ("skipped", None, "collision")
    assert world.sandbox.writes() == marked(world, instance) == []
    assert instance.get_run_by_id(skipped.run_id).tags["tajo/acme_contacts"].startswith("skipped")


@pytest.mark.long
def test_the_brevo_asset_alone_reads_its_days_and_delivers_them(world, instance):
    world.publish()

    result = execute(world, instance, {}, partition_key=str(world.days[1]), asset_selection=[TARGET])

    assert (result.success, in_brevo(world), marked(world, instance)) == (True, [1], [1])


@pytest.mark.long
@pytest.mark.parametrize(("ends_after", "is_delivered"), [(100, True), (3_600, False)])
def test_a_backfill_waits_a_bounded_time_for_a_tick_to_end(world, ends_after, is_delivered):
    world.publish()
    tick, began_at = world.hold(CONTACTS, "tick"), world.clock.now()

    def sleep(seconds):
        world.clock.advance(seconds=seconds)
        if (world.clock.now() - began_at).total_seconds() >= ends_after:
            tick.finish()

    world.clock.sleep = sleep
    _, error = launch.backfill(world.sync(), Request((world.days[0], world.days[0])))

    assert (in_brevo(world), error and error.code) == (([0], None) if is_delivered else ([], "collision"))
    assert (world.clock.now() - began_at).total_seconds() < 800


@pytest.mark.long
@pytest.mark.parametrize("edit", ["list_id: 8", "lst_id: 7"])
def test_a_rule_that_is_edited_during_a_run_gives_no_all_clear(world, instance, webhook, edit):
    webhook.listen_to(world)
    world.publish()
    sync = world.sync()

    def edit_and_notice():
        world.config.write_text(world.config.read_text().replace("list_id: 7", edit))
        watch(world.load().sync(CONTACTS), [rule_published])

    once(world, nth_write(world, 1), edit_and_notice)
    launch.tick(sync)

    assert webhook.titles == ["Error: acme_contacts: rule_published"]
    assert not latest_check(instance, TARGET, "rule_published").passed


@pytest.mark.long
def test_an_unreadable_scan_fails_the_run_and_its_blocking_check(world, instance):
    world.publish()
    world.sandbox.fail("shopify", BlankPage(), operation="CustomersPage", times=None)

    _, error = launch.tick(world.sync())

    assert error.code == "unreadable"
    assert not latest_check(instance, SOURCE, "read_complete").passed
    assert marked(world, instance, SOURCE) == marked(world, instance) == []


@pytest.mark.long
def test_a_run_makes_five_attempts_and_dagster_adds_none(world, instance):
    world.publish()
    world.sandbox.fail("brevo", Status(503), method="POST", times=None)

    run, error = launch.tick(world.sync())

    assert (run.report.attempts, run.report.waited_seconds, error.code) == (5, 900, "brevo_unavailable")
    assert "attempt 5 of 5" in latest_check(instance, TARGET, "sync_running").description


@pytest.mark.long
def test_a_run_that_loses_its_lease_says_so_on_its_page(world, instance):
    world.publish()
    world.sandbox.on_call = lambda call: (
        call.method == "POST" and call.service == "brevo" and world.clock.advance(hours=1)
    )

    result = execute(world, instance, {}, partition_key=str(world.days[0]))

    assert (
        failure_of(result) == "The run lost its run slot partway through and stopped to avoid writing twice."
    )


@pytest.mark.long
def test_one_run_can_hold_every_sync_and_sweep(world, instance):
    world.shop.add_order(world.shop.customers_by_email["day2@example.com"].id, at=world.clock.ago(days=3))
    world.publish()

    job = definitions_of(world.load).resolve_implicit_global_asset_job_def()
    result = job.execute_in_process(instance=instance, partition_key=str(world.days[2]))

    assert len(result.get_asset_materialization_events()) == 10
    assert len(world.account.orders) == 1
    assert in_brevo(world) == [0, 1, 2, 3, 4, 5]


def test_checks_alone_take_no_lease_and_make_no_call(world, instance):
    world.publish()
    world.hold(CONTACTS, "holder")
    only_checks = dg.define_asset_job("checks", dg.AssetSelection.checks(dg.AssetCheckKey(TARGET, "fresh")))
    definitions = dg.Definitions.merge(definitions_of(world.load), dg.Definitions(jobs=[only_checks]))

    result = definitions.resolve_job_def("checks").execute_in_process(instance=instance)

    assert [(e.check_name, e.passed) for e in result.get_asset_check_evaluations()] == [("fresh", True)]
    assert world.sandbox.log == []


@pytest.mark.long
@pytest.mark.parametrize("repair", [True, False])
def test_the_sweep_job_writes_only_when_asked_to_repair(world, instance, repair):
    world.publish()

    progress = launch.sweep(world.sync(), repair=repair)

    assert progress.differences["missing"].found == 6
    assert len(in_brevo(world)) == 6 * repair
    assert latest_check(instance, TARGET, "brevo_matches").passed == repair


def test_a_failed_read_complete_check_keeps_the_read_from_brevo(world, instance):
    world.publish()
    graph = definitions_of(world.load).resolve_job_def("sync_acme_contacts").graph

    inputs = graph.dependency_structure.input_to_upstream_outputs_for_node(TARGET.to_python_identifier())

    assert "acme_contacts__read_checks" in {out.node_name for outs in inputs.values() for out in outs}


@pytest.mark.long
def test_a_bad_record_is_rejected_alone_in_a_real_run(world, instance):
    bad = world.shop.add_customer(locale=None, at=world.clock.ago(hours=2))
    world.publish()

    run, error = launch.tick(world.sync())

    assert (error, run.report.reasons["rejected: malformed_record"]) == (None, 1)
    assert missing(world) == [bad]


@pytest.mark.long
def test_an_order_goes_live_and_its_refund_follows_in_real_runs(world, instance):
    world.publish()
    launch.tick(world.sync())
    launch.tick(world.sync(ORDERS))
    world.clock.advance(minutes=1)
    order = world.shop.add_order(world.shop.customers_by_email["day0@example.com"].id)
    launch.tick(world.sync(ORDERS))
    world.clock.advance(minutes=1)
    world.shop.update_order(order, refunded="25.00", financial_status="REFUNDED")
    launch.tick(world.sync(ORDERS))

    assert (in_brevo_order(world, order)["amount"], len(fired(world))) == (0, 1)
