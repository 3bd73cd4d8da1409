"""`tajo erase` deletes the person's contacts and no others, and then no sync sends the person again."""

from copy import deepcopy

from .trace import Broken, orders_in
from .waiting import only_blocks


class Erasures:
    def __init__(self, world, addresses):
        self._world, self._addresses = world, addresses
        self._under_way = None
        self._asked = {}  # by last name: the addresses that any attempt may have erased with them
        self._in_force = {}  # by last name: the addresses that are erased for certain

    def begin(self, name):
        """An earlier address is erased with the person, unless another customer has it now."""
        history, held = self._addresses[name], self._world.shop.customers_by_email
        self._under_way = name
        self._asked.setdefault(name, set()).update(a for a in history if a == history[-1] or a not in held)

    def end(self, name, *, is_finished):
        """The command has returned. Even if it says to run it again, no sync may send the person."""
        history = self._addresses[name]
        self._in_force.setdefault(name, set()).update(filter(None, history[-1:]))
        others = {a for other, theirs in self._addresses.items() if other != name for a in theirs}
        for contact in self._world.account.contacts.values() if is_finished else ():
            is_named = contact.attributes.get("LASTNAME") == name and contact.email not in others
            if contact.email == history[-1] or is_named:
                raise Broken(f"{name} was erased, but Brevo still has {contact}")

    def backup(self):
        return deepcopy((self._asked, self._in_force))

    def go_back_to(self, backup):
        self._asked, self._in_force = deepcopy(backup)

    def may_cover(self, name, address):
        return name in self._asked or any(address in addresses for addresses in self._asked.values())

    def check_delete(self, run, contact):
        if run.job != "erase" or contact.email not in self._addresses[self._under_way]:
            raise Broken(f"A {run.job} deleted a contact that nobody asked to erase: {contact}")

    def check_write(self, run, call):
        if not self._in_force or call.method == "DELETE" or only_blocks(call):
            return
        people, addresses = set(), set()
        for row in call.body.get("jsonBody", [call.body]):
            attributes = row.get("attributes", {})
            people |= {attributes.get("LASTNAME"), attributes.get("FIRSTNAME", "").partition(" ")[0]}
            addresses |= {row.get("email"), attributes.get("EMAIL")}
        for order in orders_in(call):
            addresses.add(order["identifiers"]["email_id"])
            customers = self._world.shop.customers
            buyer = self._world.shop.orders[f"gid://shopify/Order/{order['id']}"].customer_id
            people.add(buyer and customers[buyer].last_name)
        for name, erased in self._in_force.items():
            if name in people or erased & addresses:
                raise Broken(f"{name} was erased, and a {run.job} sent them to Brevo again.")
