"""One Brevo account: what it holds, and what other tools and people do to it."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from threading import RLock
from typing import Any

from ..clock import Clock
from ..exchange import Json
from .contact_book import Automation, Contact, ContactBook, identifiers
from .limits import RateLimits
from .paging import Listing
from .settings import AccountSettings


@dataclass(slots=True)
class Process:
    """A background import. All its rows land together when it ends."""

    starts: datetime
    ends: datetime
    run: Callable[[], Json]
    info: Json | None = None


@dataclass(slots=True)
class OrderEntry:
    """One call's copy of an order. Brevo keeps them all."""

    order: Json
    contact_id: int
    stored_at: datetime
    is_live: bool
    find_buyer: Callable[[], Contact] | None = None


@dataclass(slots=True)
class Event:
    name: str
    contact_id: int
    properties: Json
    at: datetime
    was_mailable: bool


class Account(AccountSettings):
    def __init__(self, clock: Clock, lock: RLock, **settings: Any) -> None:
        super().__init__(**settings)
        self.clock = clock
        self.fired: list[Automation] = []
        self.book = ContactBook(clock, self.fired)
        self.limits = RateLimits(self)
        self.order_listing: Listing[OrderEntry] = Listing()
        self.unstored_orders: deque[OrderEntry] = deque()
        self._entries: list[OrderEntry] = []
        self._shown_orders: dict[str, Json] = {}
        self.products: dict[str, Json] = {}
        self.categories: dict[str, Json] = {}
        self.events: list[Event] = []  # each of them fired whatever automation waits for it
        self.batch_ids = count(1)
        self.processes: dict[int, Process] = {}
        self.unfinished: deque[Process] = deque()
        self.ecommerce_ready_at: datetime | None = None
        self._lock = lock

    @property
    def contacts(self) -> dict[int, Contact]:
        self.catch_up()
        return self.book.by_id

    @property
    def order_entries(self) -> list[OrderEntry]:
        """Every stored copy of every order, in the order of arrival."""
        self.catch_up()
        return self._entries

    @property
    def orders(self) -> dict[str, Json]:
        """By id, the entry that Brevo shows for each order."""
        self.catch_up()
        return self._shown_orders

    @property
    def automations(self) -> list[Automation]:
        """Each automation that would have fired: ("list_add", email) or ("order", order id)."""
        self.catch_up()
        return self.fired

    def contact(self, email: str) -> Contact | None:
        with self._lock:
            self.catch_up()
            return self.book.find("email", email.lower())

    def catch_up(self) -> None:
        """Finish the background work that is due. Nothing needs a timer, so any clock will do."""
        with self._lock:
            while self.unfinished and self.unfinished[0].ends <= self.clock.now():
                process = self.unfinished.popleft()
                process.info = process.run()
            while self.unstored_orders and self.unstored_orders[0].stored_at <= self.clock.now():
                self._store(self.unstored_orders.popleft())
            if self.ecommerce_ready_at and self.ecommerce_ready_at <= self.clock.now():
                self.ecommerce, self.ecommerce_ready_at = True, None

    def add_contact(
        self,
        email: str | None,
        *,
        ext_id: str | None = None,
        attributes: Json | None = None,
        email_blacklisted: bool = False,
        sms_blacklisted: bool = False,
        list_ids: Iterable[int] = (),
        at: datetime | None = None,
    ) -> Contact:
        """A contact that another tool made. It fires no automation and leaves no history."""
        email, attributes = email and email.lower(), attributes or {}
        with self._lock:
            self.catch_up()
            if taken := self.book.holders(identifiers(email, ext_id, attributes)):
                raise ValueError(f"Another contact has this {' and '.join(taken)}.")
            contact = self.book.create()
            self.book.write(contact, email, ext_id, attributes)
            contact.email_blacklisted, contact.sms_blacklisted = email_blacklisted, sms_blacklisted
            contact.list_ids.update(list_ids)
            contact.created_at = at or contact.created_at
            return contact

    def unsubscribe(self, email: str) -> None:
        self._opt_out(email, "userUnsubscription")

    def unsubscribe_from_list(self, email: str, list_id: int) -> None:
        """The person leaves one list. They stay mailable."""
        with self._lock:
            contact = self._existing(email)
            contact.list_ids.discard(list_id)
            contact.left_list_ids.add(list_id)
            self.book.touch(contact)

    def resubscribe(self, email: str) -> None:
        """The person signs up on a Brevo form, which lifts whatever block their contact has."""
        with self._lock:
            contact = self._existing(email)
            contact.email_blacklisted = False
            self.book.touch(contact)

    def remove_from_list(self, email: str, list_id: int) -> None:
        """A marketer takes the contact off a list. Nothing shows that it was ever on it."""
        with self._lock:
            contact = self._existing(email)
            contact.list_ids.discard(list_id)
            self.book.touch(contact)

    def add_to_list(self, email: str, list_id: int) -> None:
        """A marketer puts the contact on a list, or the person rejoins one that they had left."""
        with self._lock:
            contact = self._existing(email)
            contact.left_list_ids.discard(list_id)
            self.book.join(contact, [list_id])
            self.book.touch(contact)

    def complain(self, email: str) -> None:
        self._opt_out(email, "complaints")

    def hard_bounce(self, email: str) -> None:
        self._opt_out(email, "hardBounces")

    def block(self, email: str) -> None:
        self._opt_out(email, "adminUnsubscription")

    def stop_sms(self, email: str) -> None:
        with self._lock:
            contact = self._existing(email)
            contact.sms_blacklisted = True
            if self.opt_out_moves_modified_at:
                self.book.touch(contact)

    def delete_contact(self, email: str) -> None:
        with self._lock:
            self.book.delete(self._existing(email))

    def _store(self, entry: OrderEntry) -> None:
        if entry.find_buyer:
            is_new = (buyer := entry.find_buyer()).created_at == self.clock.now()
            entry.contact_id = buyer.id
            buyer.created_at = entry.stored_at if is_new else buyer.created_at
        order = entry.order
        shown = self._shown_orders.get(order["id"], order)
        is_older = datetime.fromisoformat(order["updatedAt"]) < datetime.fromisoformat(shown["updatedAt"])
        if self.older_order_overwrites or not is_older:
            self._shown_orders[order["id"]] = order
        self._entries.append(entry)
        self.order_listing.invalidate()
        if entry.is_live:
            self.fired.append(("order", order["id"]))

    def _opt_out(self, email: str, event: str) -> None:
        with self._lock:
            contact = self._existing(email)
            contact.email_blacklisted = True
            contact.events.append((event, self.clock.now()))
            if self.opt_out_moves_modified_at:
                self.book.touch(contact)

    def _existing(self, email: str) -> Contact:
        contact = self.contact(email)
        if contact is None:
            raise KeyError(email)
        return contact
