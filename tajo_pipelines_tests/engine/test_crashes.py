"""A death in every gap between two commits or calls. Each gap is after one of them and before the next."""

from itertools import count

import pytest

from tajo_pipelines.brevo.orders import PAGE_SIZE
from tajo_pipelines.operations import recover

from ..marks import long
from ..world import CONTACTS, ORDERS
from .death import Death
from .support import email_of, missing, rows_of, set_pace, tick_until_caught_up


def later(world):
    """Keeps the records in one order, so that every round makes the same commits and calls."""
    world.clock.advance(seconds=1)
    return world.shop


def ordinary_contacts(world):
    older, newer = world.shop.add_customer(), world.shop.add_customer()
    while True:
        yield
        world.shop.update_customer(older, consent="UNSUBSCRIBED")
        later(world).update_customer(newer, first_name="Edited")
        older, newer = newer, later(world).add_customer()


def sensitive_contacts(world):
    moving, *blocked = (world.shop.add_customer() for _ in range(3))
    for number in count():
        yield
        world.shop.update_customer(moving, email=f"moved-{number}@example.com")
        later(world).update_customer(blocked[0], consent="SUBSCRIBED")
        later(world).update_customer(blocked[1], consent="UNSUBSCRIBED")
        blocked.reverse()


def imported_contacts(world):
    world.configure(bulk={"min_contacts": 10}, read={"page_size": 250})
    while True:
        yield
        for _ in range(10):
            world.shop.add_customer()


def orders(world):
    regular = world.shop.add_customer()
    live = world.shop.add_order(regular)
    for number in count():
        yield
        # A look at Brevo's orders takes more calls once they fill a page, so the first round fills it.
        for _ in range(0 if number else PAGE_SIZE):
            world.shop.add_order(regular, created_at=world.clock.ago(days=400))
        world.shop.update_order(live, financial_status="REFUNDED")
        live = later(world).add_order(world.shop.add_customer())
        later(world).add_order(regular, created_at=world.clock.ago(days=400))


def rows_applied(calls):
    return [row for call in calls if call.applied for row in rows_of(call)]


@pytest.mark.parametrize(
    "story", [ordinary_contacts, *map(long, (sensitive_contacts, imported_contacts, orders))]
)
def test_a_death_at_any_moment_loses_nothing_and_repeats_no_write(each_world, story):
    world, name = each_world, ORDERS if story is orders else CONTACTS
    set_pace(world, 900)
    world.configure(name, read={"page_size": 2})
    rounds = story(world)
    next(rounds)
    world.publish(name)
    world.tick(name, after_minutes=0)

    def play_round(death):
        world.clock.time = world.clock.time.replace(minute=0, second=0, microsecond=0)
        world.clock.advance(hours=2)
        next(rounds)
        world.sandbox.log.clear()
        with death:
            world.tick(name)
        return death

    play_round(Death(world))
    unharmed = play_round(Death(world))
    rows_needed = len(rows_applied(world.sandbox.writes()))
    assert rows_needed >= 3
    assert bool(world.sandbox.calls(path="/contacts/import")) == (story is imported_contacts)

    reviews = 0
    for moment in range(len(unharmed.events)):
        death = play_round(Death(world, lambda events, moment=moment: len(events) == moment))
        assert death.has_struck
        assert death.events == unharmed.events[:moment]
        if recover.examine(world.sync(name), world.is_alive).state == "quarantined":
            world.clock.advance(minutes=1)
        if recover.examine(world.sync(name), world.is_alive).needs_person:
            recover.decide(world.sync(name), world.is_alive, "resume", actor="Ada", why="Looks fine")
            reviews += 1

        tick_until_caught_up(world, name, at_most=2)

        assert missing(world, name) == [], moment
        if story is orders:
            world.tick(name)  # it follows up on a lost order, which would add to the next round's commits
        rows = rows_applied(world.sandbox.writes())
        assert len(rows) == rows_needed, (moment, rows)

    assert bool(reviews) == (story is sensitive_contacts)
    addresses = {email_of(world, id_) for id_ in world.shop.customers}
    assert {contact.email for contact in world.account.contacts.values()} == addresses
    assert name == CONTACTS or all(c.email_blacklisted for c in world.account.contacts.values())
