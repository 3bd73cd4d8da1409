"""The endpoints that read contacts."""

from datetime import date, timedelta

from ..exchange import Json, Params, Reply, Request
from .account import Account
from .contact_book import Contact
from .errors import Refusal, not_found
from .paging import integers, page_of, since
from .values import format_time, phone_digits, valid_email

MAX_IDS = 20
STATISTICS_WINDOW = timedelta(days=90)


def list_contacts(account: Account, request: Request) -> Reply:
    params = request.params
    if "filter" in params or "segmentId" in params:
        raise Refusal("The sandbox supports neither filter nor segmentId")
    matches = account.book.listing.matches(params, lambda: _search(account, params))
    page = page_of(matches, params, default=50, most=1000)
    return Reply(200, {"contacts": [_render(account, contact) for contact in page], "count": len(matches)})


def get_contact(account: Account, request: Request, identifier: str) -> Reply:
    contact = identify(account, request, identifier)
    statistics = _statistics(contact, *_statistics_window(request.params, account.clock.now().date()))
    return Reply(200, {**_render(account, contact), "statistics": statistics})


def identify(account: Account, request: Request, identifier: str) -> Contact:
    """The contact that a path names. With no type given, digits are taken for Brevo's own id."""
    match request.params.get("identifierType", "contact_id" if identifier.isdecimal() else "email_id"):
        case "contact_id" if identifier.isdecimal():
            contact = account.book.by_id.get(int(identifier))
        case "email_id":
            book = account.book
            contact = book.find("email", identifier.lower()) or book.find(
                "email", valid_email(identifier, account)
            )
        case "ext_id":
            contact = account.book.find("ext_id", identifier)
        case "phone_id":
            contact = account.book.find("SMS", phone_digits(identifier))
        case _:
            raise Refusal("Invalid identifier for this identifierType")
    if contact is None:
        raise not_found("Contact")
    return contact


def _search(account: Account, params: Params) -> list[Contact]:
    by_id, ids = account.book.by_id, integers(params, "ids")
    if len(ids) > MAX_IDS:
        raise Refusal(f"ids may hold at most {MAX_IDS} values", "out_of_range")
    found = [by_id[id] for id in sorted(set(ids)) if id in by_id] if ids else list(by_id.values())
    if created := since(params, "createdSince"):
        found = [contact for contact in found if contact.created_at >= created]
    if modified := since(params, "modifiedSince"):
        found = [contact for contact in found if contact.modified_at >= modified]
    if lists := integers(params, "listIds"):
        found = [contact for contact in found if not contact.list_ids.isdisjoint(lists)]
    return found


def _render(account: Account, contact: Contact) -> Json:
    attributes = dict(contact.attributes)
    if contact.ext_id:
        attributes["EXT_ID"] = contact.ext_id
    if "SMS" in attributes and account.sms_reads_back_as_digits:
        attributes["SMS"] = phone_digits(attributes["SMS"])
    return {
        **({"email": contact.email} if contact.email else {}),
        "id": contact.id,
        "emailBlacklisted": contact.email_blacklisted,
        "smsBlacklisted": contact.sms_blacklisted,
        "whatsappBlacklisted": False,
        "createdAt": format_time(contact.created_at),
        "modifiedAt": format_time(contact.modified_at),
        "listIds": sorted(contact.list_ids),
        **({"listUnsubscribed": sorted(contact.left_list_ids)} if contact.left_list_ids else {}),
        "attributes": attributes,
    }


def _statistics_window(params: Params, today: date) -> tuple[date, date]:
    if "startDate" not in params and "endDate" not in params:
        return today - STATISTICS_WINDOW, today
    try:
        start, end = (date.fromisoformat(str(params[name])) for name in ("startDate", "endDate"))
    except (KeyError, ValueError):
        raise Refusal("startDate and endDate go together, as YYYY-MM-DD") from None
    if start > end:
        raise Refusal("startDate must not be after endDate")
    return start, end


def _statistics(contact: Contact, start: date, end: date) -> Json:
    """Sections with nothing in them are left out."""
    statistics: Json = {}
    for kind, moment in contact.events:
        if not start <= moment.date() <= end:
            continue
        event: Json = {"eventTime": format_time(moment)}
        if kind != "adminUnsubscription":
            event["campaignId"] = 1
        section = statistics
        if kind.endswith("Unsubscription"):
            section = statistics.setdefault(
                "unsubscriptions", {"userUnsubscription": [], "adminUnsubscription": []}
            )
        section.setdefault(kind, []).append(event)
    return statistics
