"""A machine whose clock is wrong, or jumps."""

from datetime import timedelta

import pytest

from tajo_pipelines.operations.doctor.examination import examine
from tajo_pipelines.sandbox.faults import LostReply

from ..contacts.helpers import ADA, change, is_mailable, synced
from ..engine.support import missing
from ..world import ORDERS


def set_services_ahead(world, **span):
    class TheirClock:
        def now(self):
            return world.clock.now() + timedelta(**span)

    world.sandbox.clock = world.shop.clock = world.account.clock = world.account.book._clock = TheirClock()


@pytest.mark.parametrize("minutes", [3, -3])
@pytest.mark.parametrize("blocked_by", ["an opt-out", "an order"])
def test_our_block_is_still_ours_when_the_clock_is_three_minutes_off(world, minutes, blocked_by):
    set_services_ahead(world, minutes=minutes)
    world.configure(ORDERS, buyers="all")
    world.publish()
    if blocked_by == "an order":
        ada = world.shop.add_customer(ADA, consent="NOT_SUBSCRIBED")
        world.shop.add_order(ada, at=world.clock.ago(days=2))
        world.sandbox.fail("brevo", LostReply(), method="POST", path="/contacts")
        world.backfill(ORDERS)
    else:
        ada = synced(world)
        change(world, ada, consent="UNSUBSCRIBED")
    assert world.account.contact(ADA).email_blacklisted

    change(world, ada, consent="SUBSCRIBED")

    assert is_mailable(world, ADA)


def test_doctor_reports_the_skew(world):
    set_services_ahead(world, minutes=3)

    findings = examine(world.project.host, [world.sync()]).findings

    assert [finding.message[:43] for finding in findings if finding.code == "clock_skew"] == [
        "This machine's clock is 3 min behind Shopif",
        "This machine's clock is 3 min behind Brevo'",
    ]


@pytest.mark.parametrize("minutes", [40, 60 * 24 * 30])
def test_a_clock_that_jumps_ahead_and_back_does_not_stall_the_account(world, minutes):
    world.publish()
    world.clock.advance(minutes=minutes)
    set_services_ahead(world, minutes=-minutes)
    synced(world)
    world.clock.advance(minutes=-minutes)
    set_services_ahead(world, minutes=0)
    world.shop.add_customer()
    began_at = world.clock.now()

    world.tick(after_minutes=0)

    assert missing(world) == []
    assert world.clock.now() - began_at < timedelta(seconds=10)
