import pytest

from tajo_pipelines.errors import Refused
from tajo_pipelines.health import pause
from tajo_pipelines.operations.retry import retry

from ..world import ORDERS
from .planting import is_mailable, old_orders, synced_customers


def rejected(world, *names):
    ids = [world.shop.add_customer(f"{name}@example.com", at=world.clock.ago(days=1)) for name in names]
    world.account.refused_emails |= {f"{name}@example.com" for name in names}
    synced_customers(world, 1)
    return ids


def test_retry_sends_only_the_rejected_and_as_shopify_has_them_now(world):
    mended, withdrawn, still, gone = rejected(world, "mended", "withdrawn", "still", "gone")
    world.account.refused_emails = {"still@example.com"}
    world.shop.update_customer(mended, first_name="Fresh", touch=False)
    world.shop.update_customer(withdrawn, consent="UNSUBSCRIBED", touch=False)
    world.shop.delete_customer(gone)

    retried = retry(world.sync())

    assert sorted(call.body["email"] for call in world.sandbox.writes()) == [
        "mended@example.com",
        "still@example.com",
    ]
    assert is_mailable(world, "mended@example.com")
    assert world.account.contact("mended@example.com").attributes["FIRSTNAME"] == "Fresh"
    assert retried.outcomes == {"delivered": 1, "filtered": 1, "rejected": 1}
    assert (retried.gone, {row.record_id for row in retried.examples}) == (1, {still, gone})
    world.sweep()
    assert retry(world.sync()).still_rejected == 1


def test_many_records_that_are_rejected_again_do_not_count_as_a_broken_sync(world):
    world.configure(health={"broken_after_rejections": 100})
    rejected(world, *(f"bad-{n}" for n in range(4)))
    world.configure(health={"broken_after_rejections": 2})
    assert retry(world.sync()).still_rejected == 4


def test_a_rejected_order_is_retried_as_history(world):
    world.account.refused_orders = set(orders := old_orders(world, 2))
    world.backfill(ORDERS)
    world.account.refused_orders = set()
    assert retry(world.sync(ORDERS)).still_rejected == 0
    assert (set(world.account.orders), world.account.automations) == (set(orders), [])


def test_a_paused_sync_retries_nothing(world):
    rejected(world, "ada")
    pause.by_hand(world.sync(), "Someone")
    with pytest.raises(Refused, match="is paused"):
        retry(world.sync())
    assert world.sandbox.log == []
