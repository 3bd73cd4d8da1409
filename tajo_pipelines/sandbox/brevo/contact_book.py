"""An account's contacts, findable by each identifier that must be unique."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count

from ..clock import Clock
from ..exchange import Json
from .paging import Listing
from .values import phone_digits

Automation = tuple[str, str]


@dataclass(slots=True, kw_only=True)
class Contact:
    id: int
    created_at: datetime
    modified_at: datetime
    email: str | None = None
    ext_id: str | None = None
    attributes: Json = field(default_factory=dict)
    email_blacklisted: bool = False
    sms_blacklisted: bool = False
    list_ids: set[int] = field(default_factory=set)
    left_list_ids: set[int] = field(default_factory=set)  # the lists that the person unsubscribed from
    events: list[tuple[str, datetime]] = field(default_factory=list)  # why it was blocked, and when


def identifiers(email: str | None, ext_id: str | None, attributes: Json) -> dict[str, str]:
    """Named as in Brevo's clash errors, in the order that decides which contact survives a merge."""
    named = {"ext_id": ext_id, "email": email, "SMS": phone_digits(attributes.get("SMS", ""))}
    return {kind: value for kind, value in named.items() if value}


class ContactBook:
    def __init__(self, clock: Clock, automations: list[Automation]) -> None:
        self.by_id: dict[int, Contact] = {}
        self.listing: Listing[Contact] = Listing()
        self._holders: dict[tuple[str, str], Contact] = {}
        self._ids = count(1)
        self._clock = clock
        self._automations = automations

    def find(self, kind: str, value: str) -> Contact | None:
        return self._holders.get((kind, value))

    def holders(self, wanted: dict[str, str]) -> dict[str, Contact]:
        return {kind: holder for kind, value in wanted.items() if (holder := self.find(kind, value))}

    def create(self) -> Contact:
        now = self._clock.now()
        contact = Contact(id=next(self._ids), created_at=now, modified_at=now)
        self.by_id[contact.id] = contact
        return contact

    def write(self, contact: Contact, email: str | None, ext_id: str | None, attributes: Json) -> None:
        """Whatever is left out stays as it was. The caller has ruled out clashes."""
        self._release(contact)
        contact.email, contact.ext_id = email or contact.email, ext_id or contact.ext_id
        for name, value in attributes.items():
            if value == "":
                contact.attributes.pop(name, None)
            else:
                contact.attributes[name] = value
        for key in identifiers(contact.email, contact.ext_id, contact.attributes).items():
            self._holders[key] = contact
        self.touch(contact)

    def join(self, contact: Contact, list_ids: Iterable[int]) -> None:
        for list_id in list_ids:
            if list_id not in contact.list_ids:
                contact.list_ids.add(list_id)
                self._automations.append(("list_add", contact.email or str(contact.id)))

    def touch(self, contact: Contact) -> None:
        contact.modified_at = self._clock.now()
        self.listing.invalidate()

    def delete(self, contact: Contact) -> None:
        self._release(contact)
        del self.by_id[contact.id]
        self.listing.invalidate()

    def _release(self, contact: Contact) -> None:
        for key in identifiers(contact.email, contact.ext_id, contact.attributes).items():
            self._holders.pop(key, None)
