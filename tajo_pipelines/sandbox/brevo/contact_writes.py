"""The endpoints that write one contact. Each checks everything before it saves anything."""

from dataclasses import dataclass

from ..exchange import Json, Reply, Request
from .account import Account
from .contact_book import Contact, identifiers
from .contact_reads import identify
from .errors import Refusal, missing
from .values import json_object, optional, storable_attributes, valid_email, valid_lists


@dataclass(frozen=True, slots=True)
class Change:
    email: str | None
    ext_id: str | None
    attributes: Json
    email_blacklisted: bool | None
    sms_blacklisted: bool | None
    join: list[int]
    leave: list[int]
    force_merge: bool

    @classmethod
    def parse(cls, account: Account, body: Json, email: object) -> "Change":
        attributes = optional(body, "attributes", dict) or {}
        return cls(
            email=None if email is None else valid_email(email, account),
            ext_id=optional(body, "ext_id", str) or optional(attributes, "EXT_ID", str),
            attributes=storable_attributes(attributes, account),
            email_blacklisted=optional(body, "emailBlacklisted", bool),
            sms_blacklisted=optional(body, "smsBlacklisted", bool),
            join=valid_lists(body, "listIds", account),
            leave=optional(body, "unlinkListIds", list) or [],
            force_merge=bool(body.get("forceMerge")),
        )

    @property
    def identifiers(self) -> dict[str, str]:
        return identifiers(self.email, self.ext_id, self.attributes)


def create_contact(account: Account, request: Request) -> Reply:
    body = json_object(request)
    change = Change.parse(account, body, body.get("email"))
    if not change.identifiers:
        raise missing("One of email, ext_id and SMS")
    existing = None
    if body.get("updateEnabled"):
        # With an email given, only the email finds the contact: a known ext_id is a clash, not a rename.
        holders = account.book.holders(change.identifiers)
        existing = holders.get("email") if change.email else next(iter(holders.values()), None)
    _settle_clashes(account, existing, change)
    contact = existing or account.book.create()
    _apply(account, contact, change)
    return Reply(204) if existing else Reply(201, {"id": contact.id})


def update_contact(account: Account, request: Request, identifier: str) -> Reply:
    body = json_object(request)
    contact = identify(account, request, identifier)
    change = Change.parse(account, body, (optional(body, "attributes", dict) or {}).get("EMAIL"))
    _settle_clashes(account, contact, change)
    renamed = change.email not in (None, contact.email)
    _apply(account, contact, change)
    if renamed and not (account.rename_keeps_block_flag and change.email_blacklisted):
        contact.email_blacklisted = False
    return Reply(204)


def delete_contact(account: Account, request: Request, identifier: str) -> Reply:
    account.book.delete(identify(account, request, identifier))
    return Reply(204)


def block_email(account: Account, contact: Contact) -> None:
    if account.api_block_shows_as_admin and not contact.email_blacklisted:
        contact.events.append(("adminUnsubscription", account.clock.now()))
    contact.email_blacklisted = True


def _settle_clashes(account: Account, contact: Contact | None, change: Change) -> None:
    holders = account.book.holders(change.identifiers)
    rivals = {kind: holder for kind, holder in holders.items() if holder is not contact}
    if rivals and not change.force_merge:
        verb, names = "update" if contact else "create", " or ".join(rivals)
        are = "are" if len(rivals) > 1 else "is"
        message = f"Unable to {verb} contact, {names} {are} already associated with another Contact"
        raise Refusal(message, account.clash_code, metadata={"duplicate_identifiers": list(rivals)})
    for rival in {rival.id: rival for rival in rivals.values()}.values():
        account.book.delete(rival)


def _apply(account: Account, contact: Contact, change: Change) -> None:
    account.book.write(contact, change.email, change.ext_id, change.attributes)
    if change.email_blacklisted:
        block_email(account, contact)
    elif _lifts(account, change.email_blacklisted):
        contact.email_blacklisted = False
    if change.sms_blacklisted:
        contact.sms_blacklisted = True
    elif _lifts(account, change.sms_blacklisted):
        contact.sms_blacklisted = False
    account.book.join(contact, change.join)
    contact.list_ids = {id for id in contact.list_ids if id not in change.leave}


def _lifts(account: Account, flag: bool | None) -> bool:
    return not account.omitted_flag_keeps_block if flag is None else account.api_can_lift_block
