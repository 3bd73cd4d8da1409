"""A shop whose last sweep stopped halfway, under the release of state 0001."""

from ..world import CONTACTS


def play(world, product):
    """Gives the contacts' addresses: of a customer who was edited silently, and of one who was deleted."""
    shop = world.shop
    *_, edited, deleted = sorted(shop.add_customer() for _ in range(7))
    addresses = shop.customers[edited].email, shop.customers[deleted].email
    product("publish")
    for _ in range(3):
        product("tick", CONTACTS)

    shop.update_customer(edited, first_name="Edited", touch=False)
    shop.delete_customer(deleted)
    world.configure(CONTACTS, read={"page_size": 2}, budget={"requests": 6})
    product("sweep", CONTACTS)
    world.configure(CONTACTS, read={}, budget={})
    return addresses
