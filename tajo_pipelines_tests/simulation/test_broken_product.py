"""The oracle is worth what it catches. Each test breaks the product, and requires a seed to say so.

Most look only at seeds in which a service misbehaves in some way, since that must not switch a check off.
Each names its seed. Run them with `-s` to see which have had to search for another.
"""

import os
import sys
from itertools import chain, count, islice

import pytest

from tajo_pipelines.audience.lookup import people
from tajo_pipelines.audience.plan import consent_row, next_step, results
from tajo_pipelines.engine.read import scan
from tajo_pipelines.engine.read.queued import Queue
from tajo_pipelines.engine.run.lease import HeldLease
from tajo_pipelines.engine.run.lifecycle import ActiveRun
from tajo_pipelines.health.facts import Facts
from tajo_pipelines.kinds.orders import buyers, mapping
from tajo_pipelines.kinds.orders.read_back.unknown_sends import UnknownSends
from tajo_pipelines.operations.erase import erasure
from tajo_pipelines.runs import opt_outs

from ..world import CONTACTS
from .priority_story import PriorityStory
from .story import Story, play

pytestmark = pytest.mark.long

_MOST_SEEDS = 40


def is_caught(rig, words, among=lambda world: True, *, seed, kind=Story):
    """`seed` is known to catch it. A changed product plays a seed differently, so others are tried next."""
    seeds = chain([seed], (other for other in count() if other != seed))
    for tried in islice((each for each in seeds if among(kind(rig, each).world)), _MOST_SEEDS):
        if words in str(play(rig, tried, kind)[1]):
            if tried != seed:
                test = os.environ["PYTEST_CURRENT_TEST"]
                sys.stdout.write(f"\nTo save the search, name seed {tried} in {test}.\n")
            return True
    return False


def index_lags(world):
    return world.shop.index_lag_seconds > 600


def has_a_budget(world):
    return world.rules["syncs"][CONTACTS]["budget"]


@pytest.mark.parametrize(("among", "seed"), [(index_lags, 1), (has_a_budget, 49)])
def test_without_the_opt_out_lane_a_seed_breaks_promise_7(rig, monkeypatch, only_play, among, seed):
    only_play("wave of opt-outs")
    monkeypatch.setattr(opt_outs, "has_lane", lambda published: False)

    assert is_caught(rig, "Promise 7", among, seed=seed)


def test_a_scan_that_leaves_a_gap_breaks_promise_5_even_if_the_index_lags(rig, monkeypatch):
    filter_of = scan.Scanner._filter
    monkeypatch.setattr(scan.Scanner, "_recheck", lambda self, scan: None)
    monkeypatch.setattr(
        scan.Scanner, "_filter", lambda self, since: filter_of(self, since and self.scan.began_at)
    )

    assert is_caught(rig, "says it has caught up", index_lags, seed=1)


def test_checks_that_stay_green_break_promise_5(rig, monkeypatch):
    monkeypatch.setattr(Facts, "running_since", None)

    assert is_caught(rig, "all is green", seed=0)


def test_an_order_that_is_sent_at_every_read_breaks_promise_2_even_if_storage_is_slow(rig, monkeypatch):
    numbers = count()
    monkeypatch.setattr(mapping, "payload_hash", lambda *parts: str(next(numbers)))
    monkeypatch.setattr(mapping, "fingerprint", lambda *parts: str(next(numbers)))
    monkeypatch.setattr(
        mapping, "summary_of", lambda status, *rest, real=mapping.summary_of: real(str(next(numbers)), *rest)
    )

    assert is_caught(
        rig, "confirmed, and sent again", lambda world: world.account.order_storage_seconds > 300, seed=7
    )


def test_a_wrong_amount_breaks_promise_1(rig, monkeypatch):
    monkeypatch.setattr(mapping, "amount_of", lambda order, real=mapping.amount_of: real(order) + 1)

    assert is_caught(rig, "is not in Brevo, for no good reason", seed=5)


def test_an_order_whose_buyer_was_not_created_first_breaks_promise_3(rig, monkeypatch):
    def pretend(self, write):
        buyer = buyers.SeenBuyer(self._connection.sync.clock.now(), write.request.body["email"], None)
        return buyers.Answer(progress={delivery.record_id: buyer for delivery in write.deliveries})

    monkeypatch.setattr(buyers.Buyers, "send", pretend)

    assert is_caught(rig, "an order made Brevo create", seed=4)


def test_a_subscriber_who_is_left_out_breaks_promise_1_even_if_brevo_lifts_no_block(rig, monkeypatch):
    monkeypatch.setattr(next_step, "is_valid_address", lambda address: False)

    assert is_caught(rig, "is not on the list", lambda world: not world.account.api_can_lift_block, seed=4)


def test_a_reason_that_does_not_fit_breaks_promise_1(rig, monkeypatch):
    monkeypatch.setattr(results, "bar", lambda *arguments: "no_consent")

    assert is_caught(rig, "is not listed as", seed=4)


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

    assert is_caught(rig, "sent them to Brevo again", seed=0)


def test_an_erasure_that_deletes_nothing_is_caught(rig, monkeypatch, only_play):
    only_play("erasure")
    monkeypatch.setattr(erasure._Eraser, "_delete", lambda *arguments: None)

    assert is_caught(rig, "but Brevo still has", seed=0)


@pytest.mark.parametrize(("loss", "seed"), [("restore", 5), ("adoption", 7)])
def test_orders_that_are_not_looked_for_after_state_is_lost_break_promise_2(
    rig, monkeypatch, only_play, loss, seed
):
    only_play(loss)
    monkeypatch.setattr(UnknownSends, "catch_up", lambda self: iter(()))
    monkeypatch.setattr(UnknownSends, "plan", lambda *arguments: None)

    assert is_caught(rig, "Promise 2: order", seed=seed)


def test_an_adoption_that_holds_nobody_back_breaks_promise_3(rig, monkeypatch, only_play):
    only_play("adoption", "erasure")
    monkeypatch.setattr(consent_row, "is_held_back", lambda *arguments: False)

    assert is_caught(rig, "may have erased", seed=0)


def test_without_priorities_a_seed_breaks_promise_8(rig, monkeypatch):
    monkeypatch.setattr(Queue, "urgent", lambda *arguments: iter(()))
    monkeypatch.setattr(HeldLease, "is_wanted", lambda self, tx: False)

    assert is_caught(rig, "Promise 8", seed=25, kind=PriorityStory)


def test_bulk_work_that_keeps_the_lease_while_it_waits_breaks_promise_8(rig, monkeypatch):
    monkeypatch.setattr(ActiveRun, "end_turn", lambda self: None)

    assert is_caught(rig, "Promise 8", seed=3, kind=PriorityStory)
