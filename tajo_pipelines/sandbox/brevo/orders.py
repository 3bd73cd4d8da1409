"""The endpoints that take orders and list them. Every call appends an entry, and none can be deleted."""

from datetime import datetime, timedelta
from functools import partial
from typing import Any

from ..exchange import Json, Params, Reply, Request
from .account import Account, OrderEntry
from .contact_book import Contact, identifiers
from .errors import Refusal, missing
from .paging import page_of, since
from .setup import require_ecommerce
from .values import is_number, json_object, optional, parse_time, valid_email, valid_phone

MAX_BATCH_ORDERS = 1000
MAX_BATCH_BYTES = 5_000_000
REQUIRED = ("id", "createdAt", "updatedAt", "status", "amount", "products")


def post_order(account: Account, request: Request) -> Reply:
    require_ecommerce(account)
    order = json_object(request)
    _check(account, order)
    _accept(account, order, historical=False)
    return Reply(204)


def post_batch(account: Account, request: Request) -> Reply:
    require_ecommerce(account)
    body = json_object(request)
    orders = optional(body, "orders", list)
    if not orders:
        raise missing("orders")
    if len(orders) > MAX_BATCH_ORDERS or request.size > MAX_BATCH_BYTES:
        raise Refusal("A batch holds at most 1000 orders and 5 MB")
    for order in orders:
        _check(account, order)
    for order in orders:
        if order["id"] not in account.dropped_orders:
            _accept(account, order, historical=body.get("historical", True))
    return Reply(202, {account.batch_id_key: next(account.batch_ids), "count": len(orders)})


def list_orders(account: Account, request: Request) -> Reply:
    require_ecommerce(account)
    entries = account.order_listing.matches(request.params, lambda: _search(account, request.params))
    page = page_of(entries, request.params, default=50, most=100)
    return Reply(200, {"orders": [_render(entry) for entry in page], "count": len(entries)})


def _check(account: Account, order: Any) -> None:
    for name in REQUIRED:
        if not isinstance(order, dict) or order.get(name) is None:
            raise missing(name)
    if not (isinstance(order["id"], str) and isinstance(order["status"], str) and is_number(order["amount"])):
        raise Refusal("id and status must be strings, and amount a number")
    if order["id"] in account.refused_orders:
        raise Refusal("Invalid order")
    for name in ("createdAt", "updatedAt"):
        parse_time(order[name], name)
    if not all(_is_line(line) for line in optional(order, "products", list)):
        raise Refusal("Each product needs a productId, a price, and one of quantity and quantityFloat")
    if not identifiers(*_buyer_details(account, order)):
        raise missing("identifiers")


def _is_line(line: object) -> bool:
    match line:
        case {"quantity": _, "quantityFloat": _}:
            return False
        case {"productId": str(), "price": price, "quantity": int()}:
            return is_number(price)
        case {"productId": str(), "price": price, "quantityFloat": quantity}:
            return is_number(price) and is_number(quantity)
    return False


def _buyer_details(account: Account, order: Json) -> tuple[str | None, str | None, Json]:
    given = optional(order, "identifiers", dict) or {}
    email = valid_email(given["email_id"], account) if "email_id" in given else None
    attributes = {"SMS": valid_phone(given["phone_id"], account)} if "phone_id" in given else {}
    return email, optional(given, "ext_id", str), attributes


def _buyer(account: Account, order: Json) -> Contact:
    """An order for someone unknown creates them, in a state that the sender did not choose."""
    email, ext_id, attributes = _buyer_details(account, order)
    holders = account.book.holders(identifiers(email, ext_id, attributes))
    if holders:
        return holders.get("email") or next(iter(holders.values()))
    contact = account.book.create()
    account.book.write(contact, email, ext_id, attributes)
    contact.email_blacklisted = not account.order_creates_mailable
    return contact


def _accept(account: Account, order: Json, *, historical: bool) -> None:
    stored_at = account.clock.now() + timedelta(seconds=account.order_storage_seconds)
    is_later = account.order_finds_contact_when_stored and account.order_storage_seconds > 0
    entry = OrderEntry(order, 0 if is_later else _buyer(account, order).id, stored_at, not historical)
    entry.find_buyer = partial(_buyer, account, order) if is_later else None
    account.unstored_orders.append(entry)


def _search(account: Account, params: Params) -> list[OrderEntry]:
    def time(entry: OrderEntry, name: str) -> datetime:
        is_by_ingest = account.orders_filter_clock == "ingest"
        return entry.stored_at if is_by_ingest else datetime.fromisoformat(entry.order[name])

    entries = list(account.order_entries)
    if start := since(params, "createdSince"):
        entries = [entry for entry in entries if time(entry, "createdAt") >= start]
    if start := since(params, "modifiedSince"):
        entries = [entry for entry in entries if time(entry, "updatedAt") >= start]
    if params.get("secondarySortByModifiedAt") == "true":
        entries.sort(key=lambda entry: time(entry, "updatedAt"))
    return sorted(entries, key=lambda entry: time(entry, "createdAt"))


def _render(entry: OrderEntry) -> Json:
    email = entry.order["identifiers"].get("email_id")
    return {**entry.order, "contact_id": entry.contact_id, **({"email": email} if email else {})}
