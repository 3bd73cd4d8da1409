"""The webhook sensor and its job."""

import dagster as dg

from tajo_pipelines.defs.build import definitions_of
from tajo_pipelines.sandbox.faults import Status

from ..world import ORDERS


def requests_of_sensor(world, instance):
    sensor = definitions_of(world.load).resolve_sensor_def("tajo_webhooks_sensor")
    with dg.build_sensor_context(instance=instance) as context:
        return sensor(context).run_requests or []


def a_burst(world):
    world.publish()
    world.tick()
    world.tick(ORDERS)
    for _ in range(5):
        buyer = world.shop.add_customer()
        world.announce("orders/create", world.shop.add_order(buyer))
        world.announce("customers/create", buyer)
    return definitions_of(world.load).resolve_job_def("tajo_webhooks")


def run_what_is_due(world, instance, job, **options):
    """Orders go first, which is the worse order for a new subscriber's."""
    requests = sorted(requests_of_sensor(world, instance), key=lambda r: r.tags["tajo/sync"], reverse=True)
    return [job.execute_in_process(r.run_config, instance, tags=r.tags, **options).success for r in requests]


def test_a_burst_becomes_a_run_for_each_sync_and_orders_follow_their_new_subscribers(world, instance):
    assert requests_of_sensor(world, instance) == []
    job = a_burst(world)

    assert run_what_is_due(world, instance, job) == [True, True]
    assert run_what_is_due(world, instance, job) == [True]

    assert [kind for kind, _ in world.account.automations].count("order") == 5
    assert requests_of_sensor(world, instance) == []


def test_no_second_run_is_launched_while_one_is_on_its_way(world, instance):
    job = a_burst(world)
    first, second = requests_of_sensor(world, instance)
    instance.create_run_for_job(job, run_config=first.run_config, tags=first.tags)
    assert requests_of_sensor(world, instance) == [second]


def test_a_sync_that_fails_fails_the_run_and_holds_up_no_other(world, instance):
    job = a_burst(world)
    world.announce(
        "orders/create", world.shop.add_order(world.shop.customers_by_email["day0@example.com"].id)
    )
    world.sandbox.fail("shopify", Status(401), operation="CustomersByIds")

    assert run_what_is_due(world, instance, job, raise_on_error=False) == [True, False]
    assert len(world.account.orders) == 1
