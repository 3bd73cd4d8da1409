"""The oracle is worth what it catches. Each test breaks the product, and requires a seed to say so.

Most look only at seeds in which a service misbehaves in some way, since that must not switch a check off.
"""

from itertools import count, islice

import pytest

from tajo_pipelines.audience.lookup import people
from tajo_pipelines.audience.plan import consent_row, next_step, results
from tajo_pipelines.engine.read import scan
from tajo_pipelines.health.facts import Facts
from tajo_pipelines.kinds.orders import buyers, mapping
from tajo_pipelines.kinds.orders.read_back.unknown_sends import UnknownSends
from tajo_pipelines.operations.erase import erasure
from tajo_pipelines.runs import opt_outs

from ..world import CONTACTS
from .story import Story, play

pytestmark = pytest.mark.long

_MOST_SEEDS = 40


def is_caught(rig, words, among=lambda world: True):
    seeds = (seed for seed in count() if among(Story(rig, seed).world))
    return any(words in str(play(rig, seed)[1]) for seed in islice(seeds, _MOST_SEEDS))


def index_lags(world):
    return world.shop.index_lag_seconds > 600


def has_a_budget(world):
    return world.rules["syncs"][CONTACTS]["budget"]


@pytest.mark.parametrize("among", [index_lags, has_a_budget])
def test_without_the_opt_out_lane_a_seed_breaks_promise_7(rig, monkeypatch, only_play, among):
    only_play("wave of opt-outs")
    monkeypatch.setattr(opt_outs, "has_lane", lambda published: False)

    assert is_caught(rig, "Promise 7", among)


def test_a_scan_that_leaves_a_gap_breaks_promise_5_even_if_the_index_lags(rig, monkeypatch):
    filter_of = scan.Scanner._filter
    monkeypatch.setattr(scan.Scanner, "_recheck", lambda self, scan: None)
    monkeypatch.setattr(
        scan.Scanner, "_filter", lambda self, since: filter_of(self, since and self.scan.began_at)
    )

    assert is_caught(rig, "says it has caught up", index_lags)


def test_checks_that_stay_green_break_promise_5(rig, monkeypatch):
    monkeypatch.setattr(Facts, "running_since", None)

    assert is_caught(rig, "all is green")


def test_an_order_that_is_sent_at_every_read_breaks_promise_2_even_if_storage_is_slow(rig, monkeypatch):
    numbers = count()
    monkeypatch.setattr(mapping, "payload_hash", lambda *parts: str(next(numbers)))
    monkeypatch.setattr(mapping, "fingerprint", lambda *parts: str(next(numbers)))
    monkeypatch.setattr(
        mapping, "summary_of", lambda status, *rest, real=mapping.summary_of: real(str(next(numbers)), *rest)
    )

    assert is_caught(
        rig, "confirmed, and sent again", lambda world: world.account.order_storage_seconds > 300
    )


def test_a_wrong_amount_breaks_promise_1(rig, monkeypatch):
    monkeypatch.setattr(mapping, "amount_of", lambda order, real=mapping.amount_of: real(order) + 1)

    assert is_caught(rig, "is not in Brevo, for no good reason")


def test_an_order_whose_buyer_was_not_created_first_breaks_promise_3(rig, monkeypatch):
    def pretend(self, write):
        buyer = buyers.Buyer(self._connection.sync.clock.now(), write.request.body["email"], None)
        return buyers.Answer(progress={delivery.record_id: buyer for delivery in write.deliveries})

    monkeypatch.setattr(buyers.Buyers, "send", pretend)

    assert is_caught(rig, "an order made Brevo create")


def test_a_subscriber_who_is_left_out_breaks_promise_1_even_if_brevo_lifts_no_block(rig, monkeypatch):
    monkeypatch.setattr(next_step, "is_valid_address", lambda address: False)

    assert is_caught(rig, "is not on the list", lambda world: not world.account.api_can_lift_block)


def test_a_reason_that_does_not_fit_breaks_promise_1(rig, monkeypatch):
    monkeypatch.setattr(results, "bar", lambda *arguments: "no_consent")

    assert is_caught(rig, "is not listed as")


class Handover(Story):
    """Ann opts out in Brevo and gives up her address. Bob takes it, and moves on. Few seeds get so far."""

    def play(self):
        self._calm_down()
        self.world.account.refused_emails = set()
        ann = self._join("Ann")
        self.oracle.before_deed("unsubscribe", self.world.account.contact(ann.email))
        self.world.account.unsubscribe(ann.email)
        self._move(ann, None)
        self._move(self._join("Bob"), "b@example.com")
        self._end_contacts()

    def _join(self, name):
        shop = self.world.shop
        id_ = shop.add_customer(
            "a@example.com", first_name=f"{name} 0", last_name=name, opt_in_level="CONFIRMED_OPT_IN"
        )
        return self._sync(shop.customers[id_])

    def _move(self, customer, address):
        self.world.shop.update_customer(customer.id, email=address)
        self._sync(customer)

    def _sync(self, customer):
        self.oracle.customer_changed(customer)
        self.world.clock.advance(hours=1)
        self._tick_and_sweep(CONTACTS)
        return customer


def test_an_opt_out_that_follows_the_next_holder_of_an_address_breaks_promise_1(rig, monkeypatch):
    assert play(rig, 0, Handover)[1] is None
    handover = next_step._Planner._handover
    monkeypatch.setattr(
        next_step._Planner,
        "_handover",
        lambda self, place: handover(self, place) | {"inherited": frozenset()},
    )

    assert "Bob is not on the list, for no good reason" in str(play(rig, 0, Handover)[1])


def test_a_sync_that_ignores_an_erasure_is_caught(rig, monkeypatch, only_play):
    only_play("erasure")
    monkeypatch.setattr(people, "_is_erased", lambda found: False)

    assert is_caught(rig, "sent them to Brevo again")


def test_an_erasure_that_deletes_nothing_is_caught(rig, monkeypatch, only_play):
    only_play("erasure")
    monkeypatch.setattr(erasure._Eraser, "_delete", lambda *arguments: None)

    assert is_caught(rig, "but Brevo still has")


@pytest.mark.parametrize("loss", ["restore", "adoption"])
def test_orders_that_are_not_looked_for_after_state_is_lost_break_promise_2(
    rig, monkeypatch, only_play, loss
):
    only_play(loss)
    for look in ("catch_up", "plan"):
        monkeypatch.setattr(UnknownSends, look, lambda *arguments: None)

    assert is_caught(rig, "Promise 2: order")


def test_an_adoption_that_holds_nobody_back_breaks_promise_3(rig, monkeypatch, only_play):
    only_play("adoption", "erasure")
    monkeypatch.setattr(consent_row, "is_held_back", lambda *arguments: False)

    assert is_caught(rig, "may have erased")
