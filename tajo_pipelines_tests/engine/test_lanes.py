from datetime import date, timedelta

import pytest

from tajo_pipelines.clock import midnight
from tajo_pipelines.errors import BudgetSpent, Refused, Stop
from tajo_pipelines.sandbox import faults

from ..world import CONTACTS, ORDERS, START
from .support import (
    add_customers,
    contact_of,
    cursor_of,
    missing,
    records_read,
    repeated_writes,
    start_with_backlog,
)

DAY = timedelta(days=1)


def june(day):
    return date(2026, 6, day)


def add_two_a_day(world, first, last):
    """In the first and the last second of each day."""
    return {
        day: [world.shop.add_customer(at=midnight(june(day)) + timedelta(seconds=s)) for s in (0, 86_399)]
        for day in range(first, last + 1)
    }


def test_the_schedule_reads_from_its_cursor_however_long_it_was_away(each_world):
    world = each_world
    start_with_backlog(world, CONTACTS, 3)
    world.tick()
    world.clock.advance(minutes=1)
    world.shop.add_customer()

    report = world.tick(after_minutes=60 * 24 * 9)

    assert missing(world) == []
    assert report.read == 1
    assert report.days_delivered == (june(15), june(24))


@pytest.mark.parametrize("limit", [None, 2])
def test_a_backfill_or_test_batch_never_moves_the_scheduled_cursor(each_world, limit):
    world = each_world
    start_with_backlog(world, CONTACTS, 2)
    world.tick()
    before = cursor_of(world)
    world.clock.advance(days=2)
    add_customers(world, 3, ago=DAY + timedelta(hours=12))
    add_customers(world, 3)

    world.backfill(first=june(17), limit=limit)

    assert len(world.account.contacts) == 2 + (limit or 3)
    assert cursor_of(world) == before
    world.tick()
    assert (missing(world), repeated_writes(world)) == ([], [])


def test_a_test_batch_takes_the_same_records_each_time_and_covers_no_day(each_world):
    world = each_world
    world.publish(CONTACTS)
    add_two_a_day(world, 1, 4)

    reports = [world.backfill(limit=5), world.backfill(limit=5)]

    assert len(world.sandbox.writes()) == 5
    assert [(report.read, report.days_delivered) for report in reports] == [(5, None), (5, None)]


@pytest.mark.parametrize("limit", [None, 1])
def test_a_backfill_that_is_served_an_older_version_does_not_replace_a_newer_write(each_world, limit):
    world = each_world
    [ada] = start_with_backlog(world, CONTACTS, 1)
    world.shop.update_customer(ada, first_name="Newer")
    world.tick()
    world.shop.update_customer(ada, first_name="Older", at=world.clock.ago(days=3))

    report = world.backfill(limit=limit)

    assert report.outcomes == {"stale": 1}
    assert contact_of(world, ada).attributes["FIRSTNAME"] == "Newer"


def test_an_older_version_of_an_order_is_never_sent_after_a_newer_one(each_world):
    world = each_world
    [order] = start_with_backlog(world, ORDERS, 1)
    world.shop.update_order(order, financial_status="REFUNDED")
    world.tick(ORDERS)
    world.shop.update_order(order, financial_status="PAID", at=world.clock.ago(hours=1))
    world.clock.advance(days=2)

    world.backfill(ORDERS)

    assert [held["status"] for held in world.account.orders.values()] == ["refunded"]
    assert len(world.sandbox.writes()) == 1


def test_a_record_that_goes_from_a_to_b_and_back_is_written_each_time(each_world):
    world = each_world
    [ada] = start_with_backlog(world, CONTACTS, 1)
    for name in ("A", "B", "A"):
        world.shop.update_customer(ada, first_name=name)
        world.tick()
        assert contact_of(world, ada).attributes["FIRSTNAME"] == name


@pytest.mark.parametrize("quirk", [{}, {"day_granular_customers": True}, {"inclusive_bounds": True}], ids=str)
def test_a_backfill_sends_exactly_its_days(each_world, quirk):
    world = each_world
    vars(world.shop).update(quirk)
    world.publish(CONTACTS)
    by_day = add_two_a_day(world, 2, 6)

    report = world.backfill(first=june(3), last=june(4))

    assert missing(world) == by_day[2] + by_day[5] + by_day[6]
    assert report.days_delivered == (june(3), june(4))


def test_an_interrupted_range_resumes_after_its_last_settled_batch(each_world):
    world = each_world
    world.configure(read={"page_size": 3})
    world.publish(CONTACTS)
    by_day = add_two_a_day(world, 1, 6)
    world.sandbox.fail("brevo", faults.Status(401), method="POST", after=7)
    with pytest.raises(Stop):
        world.backfill(first=june(1), last=june(6))
    world.sandbox.log.clear()

    report = world.backfill(first=june(1), last=june(6))

    assert missing(world) == []
    assert len(world.sandbox.writes()) == sum(map(len, by_day.values())) - 7
    assert records_read(world) == 6
    assert report.days_delivered == (june(1), june(6))


def test_another_range_does_not_take_over_an_interrupted_ones_place(each_world):
    world = each_world
    world.configure(read={"page_size": 2}, budget={"writes": 4})
    world.publish(CONTACTS)
    by_day = add_two_a_day(world, 1, 6)
    with pytest.raises(BudgetSpent):
        world.backfill(first=june(3), last=june(6))

    world.configure(budget={})
    world.backfill(first=june(1), last=june(2))

    assert missing(world) == by_day[5] + by_day[6]


def test_a_run_that_stops_at_its_budget_claims_only_days_that_are_whole_in_brevo(each_world):
    world = each_world
    world.configure(read={"page_size": 3}, budget={"writes": 3})
    world.publish(CONTACTS)
    by_day = add_two_a_day(world, 1, 6)

    claimed = []
    for _ in range(4):
        first, last = world.tick().days_delivered
        claimed += [first + DAY * n for n in range((last - first).days + 1)]
        assert not [day for day, ids in by_day.items() if june(day) in claimed and {*ids} & {*missing(world)}]

    assert claimed == [START + DAY * n for n in range((june(15) - START).days + 1)]


def test_the_orders_schedule_sends_no_history_and_does_not_claim_the_day_it_began(each_world):
    world = each_world
    buyer = world.shop.add_customer()
    old = world.shop.add_order(buyer, at=world.clock.now())
    world.publish(ORDERS)

    first = world.tick(ORDERS, after_minutes=1)
    world.shop.add_order(buyer)
    second = world.tick(ORDERS, after_minutes=24 * 60)

    assert missing(world, ORDERS) == [old]
    assert (first.days_delivered, second.days_delivered) == (None, (june(16), june(16)))


def test_days_that_shopify_would_hide_are_refused(each_world):
    world = each_world
    world.shop.scopes = {"read_customers", "read_orders", "read_products"}
    world.shop.add_order(world.shop.add_customer(), at=world.clock.ago(days=58))
    world.publish(ORDERS)

    with pytest.raises(Refused, match="start from 2026-04-17"):
        world.backfill(ORDERS, first=date(2026, 4, 16))
    world.backfill(ORDERS, first=date(2026, 4, 17))

    assert missing(world, ORDERS) == []
