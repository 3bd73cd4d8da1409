"""A small kind, in one file: it creates a Brevo attribute for each customer's language."""

from typing import Literal

import pytest

from tajo_pipelines.brevo import account
from tajo_pipelines.defs.runs import launch
from tajo_pipelines.engine.items import Forecast, Item, Result, payload_hash
from tajo_pipelines.engine.kind import Column, Description, Kind
from tajo_pipelines.engine.report.reason_messages import ReasonMessage
from tajo_pipelines.engine.sweep.frame import MISSING
from tajo_pipelines.engine.writer import Answer, Plan, Write
from tajo_pipelines.kinds.registry import KINDS
from tajo_pipelines.operations.explain import explain
from tajo_pipelines.operations.preview import preview
from tajo_pipelines.rules.sync import SyncRule
from tajo_pipelines.shopify.source import Source, updated_at
from tajo_pipelines.state.delivery import records
from tajo_pipelines.state.delivery.records import Outcome

NAME = "acme_languages"


class LanguagesRule(SyncRule):
    kind: Literal["languages"]


class LanguagesWriter:
    def __init__(self, brevo):
        self._brevo = brevo

    def plan(self, todo, size):
        return Plan(writes=[Write([delivery], "create") for delivery in todo])

    def send(self, write):
        [delivery] = write.deliveries
        account.create_attribute(self._brevo, delivery.item.desired, "text")
        return Answer({delivery.record_id: Result(Outcome.DELIVERED)})


class Languages(Kind):
    name = "languages"
    rule_type = LanguagesRule
    about = Description(
        source_columns=(Column("id", "text", "Shopify's global id"),),
        sends_history=True,
        automation_warning="It fires no automation.",
        reasons={"english": ReasonMessage("English needs no attribute.")},
    )

    def __init__(self):
        self.mapped = []

    def source(self, rule):
        return Source("customers", "Customer", "id updatedAt locale", ("read_customers",))

    def map(self, rule, node):
        self.mapped.append(node["id"])
        attribute, filtered = node["locale"].upper(), "english" if node["locale"] == "en" else None
        return Item(node["id"], updated_at(node), attribute, payload_hash(attribute), filtered)

    def row(self, node):
        return {"id": node["id"]}

    def target_columns(self, rule):
        return (Column("name", "text", "The attribute"),)

    def writers(self, rule, context):
        return {"": LanguagesWriter(context.connection.brevo)}

    def seconds_to_write(self, rule, connection, node, *, in_bulk):
        return 0.1

    def deciders(self, rule, connection):
        held = account.attribute_types(connection.brevo)

        def decide(item):
            if item.filtered:
                return Forecast("filtered", item.filtered)
            return Forecast("unchanged" if item.desired in held else "send")

        return {"": lambda items, read_at: list(map(decide, items))}

    def sweep(self, rule, sweep):
        def compare():
            held = account.attribute_types(sweep.connection.brevo)
            for items, _ in sweep.walk(None, "ID"):
                lost = [item.record_id for item in items if not item.filtered and item.desired not in held]
                sweep.found(dict.fromkeys(lost, MISSING), lost)

        return {"compare": compare}


@pytest.fixture
def kind(world, monkeypatch):
    monkeypatch.setitem(KINDS, Languages.name, kind := Languages())
    rule = {"kind": "languages", "shop": "acme", "brevo_account": "main", "start_date": "2026-06-15"}
    world.rules["syncs"] = {NAME: rule}
    world.reload()
    return kind


def test_a_new_kind_goes_through_preview_tick_sweep_and_explain(world, kind):
    french, english = (world.shop.add_customer(locale=locale) for locale in ("fr", "en"))
    counts = preview(world.sync(NAME)).counts
    assert {(count.action, count.reason) for count in counts} == {("send", None), ("filtered", "english")}

    world.publish()
    assert launch.tick(world.sync(NAME))[1] is None
    assert "FR" in world.account.attributes

    del world.account.attributes["FR"]
    assert explain(world.sync(NAME), french).stories[0].reason == "drifted"
    assert launch.sweep(world.sync(NAME), repair=True).differences["missing"].repaired == 1
    assert "FR" in world.account.attributes
    assert explain(world.sync(NAME), english).stories[0].why == "English needs no attribute."


def test_a_run_maps_each_record_once(world, kind):
    ids = [world.shop.add_customer(locale=locale) for locale in ("fr", "de", "en")]
    world.publish()
    kind.mapped.clear()

    launch.tick(world.sync(NAME))

    assert sorted(kind.mapped) == sorted(ids)


def test_a_done_delivery_key_stops_the_call_when_record_state_cannot(each_world, monkeypatch):
    world = each_world
    monkeypatch.setitem(KINDS, Languages.name, Languages())
    world.configure(kind="languages")
    for key in ("list_id", "attributes"):
        del world.rules["syncs"]["acme_contacts"][key]
    world.reload()
    world.shop.add_customer(locale="fr")
    world.publish("acme_contacts")
    world.tick()
    with world.db.write() as tx:
        tx.execute(records.table.delete())

    assert world.backfill().outcomes == {"unchanged": 1}
    assert len(world.sandbox.writes()) == 1
