"""Typos made while Dagster runs: its definitions are from before them."""

import dagster as dg
import pytest

from tajo_pipelines.defs.build import definitions_of
from tajo_pipelines.sandbox import webhook as signed
from tajo_pipelines.webhooks.listener import Listener, senders

from ..cli.test_typos import misspell_the_name, remove_the_sync
from ..contacts.helpers import is_shut
from ..world import CONTACTS

ADDRESS = "day0@example.com"


def leave_a_quote_open(world):
    (world.folder / ".env").write_text('A=1\nB="hidden\n')


def mistype_the_year(world):
    world.configure(start_date=f"{world.days[0].year + 36}-01-01")


TYPOS = [leave_a_quote_open, misspell_the_name, remove_the_sync, mistype_the_year]


@pytest.fixture
def defs(world, webhook):
    world.rules["shops"]["acme"]["webhook_secret_env"] = "SHOPIFY_WEBHOOK_SECRET"
    webhook.listen_to(world)
    world.publish()
    world.tick()
    world.customer = world.shop.customers_by_email[ADDRESS].id
    return definitions_of(world.load)


def sense(defs, instance, name):
    """Tick a sensor, and run what it asks for."""
    sensor = defs.resolve_sensor_def(name)
    with dg.build_sensor_context(instance=instance) as context:
        result = sensor(context)
    for request in result.run_requests or []:
        defs.resolve_job_def(sensor.job_name).execute_in_process(request.run_config, instance)
    return result


@pytest.mark.long_cases
@pytest.mark.parametrize("typo", TYPOS)
@pytest.mark.long
def test_the_sensors_turn_a_check_red_alert_once_and_deliver_opt_outs(world, instance, defs, webhook, typo):
    rules = world.config.read_text()
    typo(world)
    world.shop.update_customer(world.customer, consent="UNSUBSCRIBED")
    world.clock.advance(minutes=1)

    events = sense(defs, instance, "tajo_run_failure").asset_events
    for name in ("tajo_opt_outs_sensor", "tajo_run_failure", "tajo_stale_leases", "tajo_zero_records"):
        sense(defs, instance, name)
    with dg.build_schedule_context(instance=instance) as context:
        assert defs.resolve_schedule_def(f"sync_{CONTACTS}_schedule")(context).skip_message

    assert any(event.asset_key.path[0] == CONTACTS and not event.passed for event in events)
    assert (is_shut(world, ADDRESS), webhook.pings) == (True, 0)
    world.config.write_text(rules)
    (world.folder / ".env").unlink(missing_ok=True)
    sense(defs, instance, "tajo_run_failure")
    words = [title.split(": ")[0] for title in webhook.titles if CONTACTS in title]
    assert (words, webhook.pings) == (["Error", "Cleared"], 1)


@pytest.mark.long
@pytest.mark.parametrize("typo", TYPOS)
def test_a_webhook_brings_an_opt_out_that_polling_cannot_see(world, instance, defs, typo):
    typo(world)
    world.clock.advance(hours=1)
    sense(defs, instance, "tajo_opt_outs_sensor")
    world.shop.update_customer(world.customer, consent="UNSUBSCRIBED", touch=False)
    topic = "customers/update"
    sent = signed(world.shop, topic, world.customer)
    with world.load() as project:
        listener = Listener(project.host, lambda: senders(list(project.with_missing().values())))
        assert (
            listener.take(sent.body, sent.headers["X-Shopify-Hmac-SHA256"], topic, world.shop.domain) == 200
        )

    sense(defs, instance, "tajo_webhooks_sensor")

    assert is_shut(world, ADDRESS)
