from .world import CONTACTS, ORDERS


def test_a_seeded_shop_arrives_and_then_nothing_more_is_written(each_world):
    world = each_world
    world.shop.seed(customers=600, orders=300, days=100)
    world.publish()

    world.tick(CONTACTS)
    world.tick(ORDERS)
    world.backfill(ORDERS)
    assert len(world.account.contacts) > 200
    assert len(world.account.orders) > 100

    world.sandbox.log.clear()
    for name in (CONTACTS, ORDERS):
        world.tick(name)
        world.backfill(name)
        assert not world.sweep(name).unrepaired
    assert world.sandbox.writes() == []
