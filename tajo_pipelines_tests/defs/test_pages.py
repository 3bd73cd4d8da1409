"""What the pages of an asset, a day and a run say is true."""

import dagster as dg
import pytest
from dagster._core.definitions.job_base import InMemoryJob
from dagster._core.execution.api import execute_run

from tajo_pipelines.defs.build import definitions_of
from tajo_pipelines.defs.runs import launch, run_tags
from tajo_pipelines.engine import policies
from tajo_pipelines.engine.windows import Request
from tajo_pipelines.sandbox.faults import Status

from ..world import CHECKOUTS, ORDERS, PRODUCTS
from .conftest import TARGET
from .looking import shown_for, totals_of


def spec(world, key):
    return definitions_of(world.load).resolve_asset_graph().get(dg.AssetKey(key.split("/")))


def statuses(world, instance):
    days = [str(day) for day in world.days]
    found = instance.get_status_by_partition(
        TARGET, days, spec(world, "acme_contacts/brevo/contacts").partitions_def
    )
    return [found[day] and found[day].value for day in days]


def plotted(instance, day):
    record = instance.fetch_materializations(dg.AssetRecordsFilter(TARGET, [str(day)]), limit=1).records[0]
    return {name: entry.value for name, entry in record.asset_materialization.metadata.items()}


def test_descriptions_follow_the_rule(world):
    world.add_sync(CHECKOUTS)
    world.add_sync(PRODUCTS)
    assert "order_paid" not in spec(world, "acme_orders/brevo/orders").description
    world.configure(ORDERS, events=["paid"], interval_minutes=1)

    assert all(
        "`order_paid`" in spec(world, f"acme_orders/{side}/orders").description
        for side in ("shopify", "brevo")
    )
    checkouts = spec(world, "acme_checkouts/brevo/checkouts").description
    assert "subscribed to email" in checkouts
    assert "sends nothing" in checkouts
    columns = spec(world, "acme_products/brevo/products").metadata["dagster/column_schema"].columns
    assert "category.name" in [column.name for column in columns]
    assert (
        definitions_of(world.load)
        .resolve_schedule_def("sync_acme_orders_schedule")
        .description.startswith("Every minute,")
    )
    assert spec(world, "acme_orders/brevo/orders").freshness_policy


@pytest.mark.long
def test_a_day_gives_each_reason_its_next_step_and_first_ids_and_a_retry_moves_the_plot(world, instance):
    world.account.refused_emails.add("day1@example.com")
    number = world.shop.customers_by_email["day1@example.com"].id.rpartition("/")[2]
    world.publish()
    launch.tick(world.sync())

    for reasons in (
        plotted(instance, world.days[1])["reasons"],
        plotted(instance, world.days[5])["this run's reasons"],
    ):
        assert f"https://acme.myshopify.com/admin/customers/{number}" in reasons
        assert "What to do:" in reasons
    world.account.refused_emails.clear()
    world.sweep()
    launch.tick(world.sync())

    after = plotted(instance, world.days[1])
    assert (after["delivered"], after["rejected"], "reasons" in after) == (1, 0, False)
    assert (after["dagster/partition_row_count"], after["dagster/row_count"]) == (1, 6)


@pytest.mark.long
def test_a_backfill_says_nothing_of_the_present(world, instance):
    world.publish()
    launch.backfill(world.sync(), Request((world.days[0], world.days[1])))

    shown = shown_for(instance, world.days[1])
    assert shown["finished its days"]
    assert not {"caught up", "changes are now delivered up to"} & shown.keys()


@pytest.mark.long
def test_a_changed_rule_counts_no_customer_twice(world, instance):
    world.publish()
    launch.tick(world.sync())
    world.configure(attributes={"FIRSTNAME": "last_name"})
    world.publish()
    launch.tick(world.sync())

    assert [totals_of(instance, day) for day in world.days] == [(1, 1, 0, 0, 0)] * 6


@pytest.mark.long
def test_variants_are_counted_apart_from_products(world, instance):
    world.add_sync(PRODUCTS)
    world.shop.add_product(at=world.clock.ago(hours=1), variants=3)
    world.publish()
    launch.tick(world.sync(PRODUCTS))

    shown = shown_for(instance, world.days[5], dg.AssetKey([PRODUCTS, "brevo", "products"]))
    assert (shown["read"], shown["delivered"], shown["variants delivered"]) == (1, 1, 3)


@pytest.mark.long
def test_a_backfill_that_fails_keeps_the_days_that_it_finished(world, instance):
    world.configure(read={"page_size": 2}, bulk={"enabled": False})
    world.publish()
    world.sandbox.fail("brevo", Status(402), times=None, method="POST", after=4)

    _, error = launch.backfill(world.sync(), Request((world.days[0], world.days[5])))

    assert error
    assert statuses(world, instance)[:3] == ["MATERIALIZED"] * 3
    assert statuses(world, instance)[-1] == "FAILED"
    assert plotted(instance, world.days[0])["delivered"] == 1


@pytest.mark.long
def test_a_backfill_that_collides_leaves_a_filled_day_filled(world, instance):
    world.publish()
    days = Request((world.days[0], world.days[1]))
    launch.backfill(world.sync(), days)
    other = world.hold(policy=policies.BACKFILL)

    _, error = launch.backfill(world.sync(), days)
    other.close()

    assert error.code == "collision"
    assert statuses(world, instance)[:2] == ["MATERIALIZED"] * 2
    assert plotted(instance, world.days[0])["delivered"] == 1


@pytest.mark.long
def test_a_re_execution_of_a_quiet_run_is_not_quiet(world, instance):
    world.publish()
    launch.tick(world.sync())
    parent = instance.get_run_by_id(launch.tick(world.sync())[0].run_id)
    job = definitions_of(world.load).resolve_job_def(parent.job_name)
    assert parent.tags[run_tags.QUIET_TAG] == "true"
    world.shop.add_customer()

    run = instance.create_run_for_job(
        job, tags=parent.tags, parent_run_id=parent.run_id, root_run_id=parent.run_id
    )
    execute_run(InMemoryJob(job), run, instance)

    tags = instance.get_run_by_id(run.run_id).tags
    assert (tags[run_tags.QUIET_TAG], tags["tajo/acme_contacts"]) == ("false", "1 delivered, 1 unchanged")
