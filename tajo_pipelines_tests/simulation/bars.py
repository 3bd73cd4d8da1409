"""Who may be left out although they consent in Shopify, and why, as the manual's consent rules say.

Say Ann unsubscribes in Brevo at a@example.com. That bars the address, and it bars Ann wherever she moves.
Bo, who takes the address later, is barred only while he has it.
"""

from collections import defaultdict
from dataclasses import dataclass, field


@dataclass
class Bar:
    people: set = field(default_factory=set)
    carried_to: set = field(default_factory=set)
    """The addresses that its people have had since. Tajo blocks a contact that it finds there."""
    is_ownerless: bool = False
    """No customer is known to have had the contact, so it counts for the next one who is seen there."""


class Bars:
    """A bar's cause is `email`, `sms`, `sms in doubt`, `list` or `deleted`."""

    def __init__(self):
        self._bars = {}  # by cause and address
        self._claimants = defaultdict(set)  # by address: whose contact it may be, for all that Tajo has read
        self._owned = set()
        self._last_read_at = {}

    def add(self, cause, address, holder=None):
        bar = self._bars.setdefault((cause, address), Bar())
        bar.people |= self._claimants[address] | ({holder.last_name} if holder else set())
        bar.carried_to |= {self._last_read_at.get(name) for name in bar.people}
        bar.is_ownerless |= address not in self._owned

    def lift(self, cause, address):
        return self._bars.pop((cause, address), None)

    def read(self, name, address):
        """The contacts sync has read that this customer has this address."""
        self._claimants[address].add(name)
        self._last_read_at[name] = address
        for (_, at), bar in self._bars.items():
            if at == address and bar.is_ownerless:
                bar.people.add(name)
            if name in bar.people:
                bar.carried_to.add(address)

    def settle(self, name, address):
        """Tajo has made the contact at this address this customer's."""
        self._claimants[address] = {name}
        self._owned.add(address)
        for (cause, at), bar in self._bars.items():
            bar.is_ownerless &= at != address or cause == "deleted"

    def vacate(self, address):
        """Its contact was renamed or erased."""
        self._owned.discard(address)

    def claimants(self, address):
        return self._claimants[address]

    def go_back_to(self, earlier):
        """State is as it was then: it has the bars and owners of that time, and lacks the later owners."""
        self._owned &= {a for a in earlier._owned if earlier._claimants[a] == self._claimants[a]}
        for address, names in earlier._claimants.items():
            self._claimants[address] |= names
        self._bars = earlier._bars | self._bars
        for cause, address in self._bars:
            self.add(cause, address)

    def holds(self, cause, name, address, *, is_blocked_there=False):
        return any(
            at == address or name in bar.people or (is_blocked_there and address in bar.carried_to)
            for (why, at), bar in self._bars.items()
            if why == cause
        )
