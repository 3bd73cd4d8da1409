"""The endpoints that describe and configure an account: identity, lists, attributes and ecommerce."""

import re
from datetime import timedelta

from ..exchange import Json, Reply, Request
from .account import Account
from .errors import Refusal, missing, not_found
from .paging import page_of
from .values import ATTRIBUTE_TYPES, json_object, optional

MAX_OPTION_LENGTH = 200
OWNER = "owner@example.com"
# Brevo is retiring these totals to zero, so nothing may rely on them.
TOTALS = {"totalBlacklisted": 0, "totalSubscribers": 0, "uniqueSubscribers": 0}


def get_account(account: Account, request: Request) -> Reply:
    body = {
        "organization_id": account.organization_id,
        "user_id": 1,
        "enterprise": account.plan == "extended",
        "email": OWNER,
        "firstName": "Sandy",
        "lastName": "Box",
        "companyName": "Sandbox Goods",
        "address": {"street": "1 Example Street", "city": "Lyon", "zipCode": "69002", "country": "France"},
        "plan": [{"type": "subscription", "creditsType": "sendLimit", "credits": 20000}],
        "relay": {"enabled": False, "data": {"userName": OWNER, "relay": "smtp.example.com", "port": 587}},
    }
    return Reply(200, body)


def list_attributes(account: Account, request: Request) -> Reply:
    attributes = [
        {"name": name, "category": "normal", "type": type}
        | ({"multiCategoryOptions": account.options.get(name, [])} if type == "multiple-choice" else {})
        for name, type in account.attributes.items()
    ]
    return Reply(200, {"attributes": attributes})


def create_attribute(account: Account, request: Request, name: str) -> Reply:
    type = optional(json_object(request), "type", str)
    if type not in ATTRIBUTE_TYPES:
        raise Refusal("Invalid attribute type")
    if name.upper() in account.attributes:
        raise Refusal("Attribute name must be unique")
    if type == "multiple-choice":
        account.options[name.upper()] = _options(account, request)
    account.attributes[name.upper()] = type
    return Reply(201)


def update_attribute(account: Account, request: Request, name: str) -> Reply:
    if account.attributes.get(name := name.upper()) != "multiple-choice":
        raise not_found("Attribute")
    kept = [] if account.options_are_replaced else account.options.get(name, [])
    account.options[name] = list(dict.fromkeys(kept + _options(account, request)))
    return Reply(204)


def _options(account: Account, request: Request) -> list[str]:
    options: list[str] = optional(json_object(request), "multiCategoryOptions", list) or []
    if any(len(option) > MAX_OPTION_LENGTH or option in account.refused_options for option in options):
        raise Refusal("Invalid option")
    return options


def list_lists(account: Account, request: Request) -> Reply:
    page = page_of(sorted(account.lists), request.params, default=10, most=50)
    return Reply(200, {"lists": [_list(account, id) for id in page], "count": len(account.lists)})


def list_folders(account: Account, request: Request) -> Reply:
    page = page_of(sorted(account.folders), request.params, default=10, most=50)
    folders = [{"id": id, "name": account.folders[id], **TOTALS} for id in page]
    return Reply(200, {"folders": folders, "count": len(account.folders)})


def create_folder(account: Account, request: Request) -> Reply:
    if not (name := optional(json_object(request), "name", str)):
        raise missing("name")
    id = max(account.folders, default=0) + 1
    account.folders[id] = name
    return Reply(201, {"id": id})


def get_list(account: Account, request: Request, id: str) -> Reply:
    if int(id) not in account.lists:
        raise not_found("List ID")
    return Reply(
        200, {**_list(account, int(id)), "createdAt": "2020-01-01T00:00:00.000Z", "dynamicList": False}
    )


def activate_ecommerce(account: Account, request: Request) -> Reply:
    if account.ecommerce or account.ecommerce_ready_at:
        raise Refusal("eCommerce is already activated")
    account.ecommerce_ready_at = account.clock.now() + timedelta(seconds=account.activation_seconds)
    return Reply(200)


def get_currency(account: Account, request: Request) -> Reply:
    require_ecommerce(account)
    return Reply(200, {} if account.currency is None else {"code": account.currency})


def set_currency(account: Account, request: Request) -> Reply:
    require_ecommerce(account)
    code = optional(json_object(request), "code", str) or ""
    if not re.fullmatch("[A-Z]{3}", code):
        raise Refusal("Invalid ISO 4217 currency code", "unprocessable_entity", 422)
    account.currency = code
    return Reply(200, {"code": code})


def require_ecommerce(account: Account) -> None:
    if not account.ecommerce:
        raise Refusal("eCommerce is not activated for this account", "permission_denied", 403)


def _list(account: Account, id: int) -> Json:
    return {"id": id, "name": account.lists[id], "folderId": 1, **TOTALS}
