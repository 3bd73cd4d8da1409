"""The endpoints that take custom events and list them. Every call records another occurrence."""

import json
import re
from datetime import timedelta

from ..exchange import Json, Reply, Request
from .account import Account, Event
from .contact_book import Contact
from .errors import Refusal, missing
from .paging import page_of, since
from .values import format_time, json_object, optional, valid_email

MAX_PROPERTY_BYTES = 50_000
NAME = re.compile(r"[A-Za-z0-9_-]{1,255}")


def post_event(account: Account, request: Request) -> Reply:
    body = json_object(request)
    name, properties = optional(body, "event_name", str), optional(body, "event_properties", dict) or {}
    if not all(NAME.fullmatch(each or "") for each in (name, *properties)):
        raise Refusal("Invalid event or property name")
    if len(json.dumps(properties)) > MAX_PROPERTY_BYTES:
        raise Refusal("event_properties is over 50 KB")
    if account.event_decimal_is_refused and any(isinstance(value, float) for value in properties.values()):
        raise Refusal("Invalid value in event_properties")
    if contact := _contact(account, optional(body, "identifiers", dict) or {}):
        is_mailable = not contact.email_blacklisted
        account.events.append(Event(name, contact.id, properties, account.clock.now(), is_mailable))
    return Reply(204)


def list_events(account: Account, request: Request) -> Reply:
    start, end = since(request.params, "startDate"), since(request.params, "endDate")
    if (start is None) != (end is None):
        raise missing("startDate or endDate")
    names = request.params.get("event_name", [])
    listed_until = account.clock.now() - timedelta(seconds=account.event_listing_seconds)
    events = [
        event
        for event in account.events
        if event.at <= listed_until
        and (not names or event.name in ([names] if isinstance(names, str) else names))
        and (not (start and end) or start <= event.at <= end)
    ]
    page = [_render(event) for event in page_of(events, request.params, default=100, most=10_000)]
    return Reply(200, {"count": len(events)} | ({"events": page} if page else {}))


def _contact(account: Account, identifiers: Json) -> Contact | None:
    """An event for an unknown address creates a mailable contact."""
    if "contact_id" in identifiers:
        contact = account.contacts.get(optional(identifiers, "contact_id", int))
        if contact is None and account.event_for_unknown_id_is_refused:
            raise Refusal("Contact not found")
        return contact
    if "email_id" not in identifiers:
        raise missing("identifiers")
    email = valid_email(identifiers["email_id"], account)
    return account.contact(email) or account.add_contact(email)


def _render(event: Event) -> Json:
    return {
        "contact_id": event.contact_id,
        "event_name": event.name,
        "event_date": format_time(event.at),
        "event_properties": event.properties,
    }
