"""Brevo's front door: the key, the rate limit, then the route."""

import re
from collections.abc import Callable, Sequence
from urllib.parse import unquote

from ..exchange import Reply, Request
from . import catalogue, contact_reads, contact_writes, events, imports, orders, setup
from .account import Account
from .errors import Refusal

UNKNOWN_ADDRESS = (
    "We have detected you are using an unrecognised IP address 203.0.113.7. "
    "Add it at https://app.brevo.com/security/authorised_ips"
)

# The first path that matches wins, so /contacts/{identifier} comes after its fixed neighbours.
_PATHS: dict[str, dict[str, Callable[..., Reply]]] = {
    r"/account": {"GET": setup.get_account},
    r"/contacts": {"GET": contact_reads.list_contacts, "POST": contact_writes.create_contact},
    r"/contacts/attributes": {"GET": setup.list_attributes},
    r"/contacts/attributes/normal/([^/]+)": {"POST": setup.create_attribute, "PUT": setup.update_attribute},
    r"/contacts/folders": {"GET": setup.list_folders, "POST": setup.create_folder},
    r"/contacts/lists": {"GET": setup.list_lists},
    r"/contacts/lists/(\d+)": {"GET": setup.get_list},
    r"/contacts/import": {"POST": imports.start_import},
    r"/contacts/([^/]+)": {
        "GET": contact_reads.get_contact,
        "PUT": contact_writes.update_contact,
        "DELETE": contact_writes.delete_contact,
    },
    r"/processes/(\d+)": {"GET": imports.get_process},
    r"/ecommerce/activate": {"POST": setup.activate_ecommerce},
    r"/ecommerce/config/displayCurrency": {"GET": setup.get_currency, "POST": setup.set_currency},
    r"/orders": {"GET": orders.list_orders},
    r"/orders/status": {"POST": orders.post_order},
    r"/orders/status/batch": {"POST": orders.post_batch},
    r"/products": {"GET": catalogue.list_products, "POST": catalogue.post_product},
    r"/categories": {"GET": catalogue.list_categories},
    r"/categories/batch": {"POST": catalogue.post_categories},
    r"/events": {"GET": events.list_events, "POST": events.post_event},
}
ROUTES = [(re.compile(path), endpoints) for path, endpoints in _PATHS.items()]


def handle(accounts: Sequence[Account], request: Request) -> Reply:
    try:
        account = _authenticate(accounts, request.headers.get("api-key"))
    except Refusal as refusal:
        return refusal.reply(applied=False)
    path = request.raw_path.removeprefix("/v3")
    admitted, headers = account.limits.admit(request.method, path, account.clock.now().timestamp())
    if not admitted:
        return Reply(429, headers=headers, applied=False)
    account.catch_up()
    try:
        _authorize(account, request.method, path)
        reply = _route(account, request, path)
    except Refusal as refusal:
        if account.refusals_quote_the_record and request.body:
            refusal.body["message"] = f"{refusal.body['message']}: {request.body}"
        reply = refusal.reply()
    reply.headers.update(headers)
    return reply


def _authenticate(accounts: Sequence[Account], key: str | None) -> Account:
    account = next((account for account in accounts if account.api_key == key), None)
    if account is None:
        raise Refusal("Key not found", "unauthorized", 401)
    if not account.key_enabled:
        raise Refusal("API Key is not enabled", "unauthorized", 401)
    if account.ip_blocked:
        raise Refusal(UNKNOWN_ADDRESS, "unauthorized", 401)
    return account


def _authorize(account: Account, method: str, path: str) -> None:
    """One of account, contacts, processes, events and ecommerce. Folders may be one of their own."""
    resource = re.sub("orders|products|categories", "ecommerce", path.split("/")[1]) if "/" in path else ""
    resources = {resource, "folders"} if path == "/contacts/folders" else {resource}
    if any(
        (each, {"GET": "read", "DELETE": "delete"}.get(method, "write")) in account.denied
        for each in resources
    ):
        raise Refusal("Your API key does not have permission for this resource", "permission_denied", 403)


def _route(account: Account, request: Request, path: str) -> Reply:
    for pattern, endpoints in ROUTES:
        if match := pattern.fullmatch(path):
            if request.method not in endpoints:
                raise Refusal("Method not allowed", "method_not_allowed", 405)
            return endpoints[request.method](account, request, *map(unquote, match.groups()))
    raise Refusal("Invalid route/ method passed", "not_found", 404)
