"""Work that a release had begun, and that no scan would find again, reaches Brevo after the upgrade."""

import pytest

from tajo_pipelines.errors import Refused

from ..commerce.looking import names
from ..contacts.helpers import is_mailable, is_shut
from ..priority.seen import entries_of
from ..world import CONTACTS, LIST_ID, ORDERS
from . import story_0001_stopped
from . import story_0007_stopped as story
from .replay import as_released


def test_a_half_done_sweep_of_state_0001_goes_on_from_its_place(each_world, database_url):
    world = each_world
    edited, deleted = as_released(world, database_url, story_0001_stopped, "0001_stopped")

    assert world.sweep().unrepaired == {}

    assert world.account.contact(edited).attributes["FIRSTNAME"] == "Edited"
    assert is_shut(world, deleted)
    assert len(world.sandbox.writes()) == 2
    assert world.sandbox.calls("shopify", operation="CustomersPage")[0].body["variables"]["after"]


@pytest.fixture
def world(each_world, database_url):
    each_world.ids = as_released(each_world, database_url, story, "0007_stopped")
    return each_world


def test_a_waiting_opt_out_is_delivered_while_the_sync_is_still_stopped(world):
    assert is_mailable(world, story.LEAVER)

    with pytest.raises(Refused):
        world.tick()

    assert is_shut(world, story.LEAVER)


def test_a_customer_whom_the_sweep_had_found_deleted_is_blocked_by_the_next_tick(world):
    world.configure(CONTACTS, list_id=LIST_ID)
    assert is_mailable(world, story.DELETED)

    world.tick()

    assert is_shut(world, story.DELETED)
    assert world.sweep().unrepaired == {}


def test_an_event_that_waited_for_its_buyer_is_sent_once_they_are_mailable(world):
    world.configure(CONTACTS, list_id=LIST_ID)
    assert names(world) == []

    world.tick()
    for _ in range(2):
        world.tick(ORDERS)

    buyer = world.account.contact(story.NEWCOMER)
    sent = [
        (event.name, event.was_mailable) for event in world.account.events if event.contact_id == buyer.id
    ]
    assert sent == [("order_paid", True)]
    assert len(entries_of(world, world.ids["waiting"])) == 1


def test_an_announced_order_is_sent_live_with_no_tick(world):
    world.webhooks(ORDERS)

    assert [entry.is_live for entry in entries_of(world, world.ids["announced"])] == [True]
    assert names(world) == ["order_paid"]
