"""The endpoints that take orders and list them."""

from datetime import datetime
from typing import Any

from ..exchange import Json, Params, Reply, Request
from .account import Account, Receipt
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
    _store(account, order, historical=False)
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
            _store(account, order, historical=body.get("historical", True))
    return Reply(202, {account.batch_id_key: next(account.batch_ids), "count": len(orders)})


def list_orders(account: Account, request: Request) -> Reply:
    require_ecommerce(account)
    ids = account.order_listing.matches(request.params, lambda: _search(account, request.params))
    page = page_of(ids, request.params, default=50, most=100)
    return Reply(200, {"orders": [_render(account, id) for id in page], "count": len(ids)})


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


def _store(account: Account, order: Json, *, historical: bool) -> None:
    id, now = order["id"], account.clock.now()
    held = account.orders.get(id)
    if held and not account.older_order_overwrites and _time(order, "updatedAt") < _time(held, "updatedAt"):
        return
    account.orders[id] = order
    account.receipts[id] = Receipt(
        _buyer(account, order).id, account.receipts[id].first_seen if held else now, now
    )
    account.order_listing.invalidate()
    if not historical:
        account.fired.append(("order", id))


def _time(order: Json, name: str) -> datetime:
    return datetime.fromisoformat(order[name])


def _search(account: Account, params: Params) -> list[str]:
    orders, receipts, by_ingest = account.orders, account.receipts, account.orders_filter_clock == "ingest"

    def created(id: str) -> datetime:
        return receipts[id].first_seen if by_ingest else _time(orders[id], "createdAt")

    def modified(id: str) -> datetime:
        return receipts[id].last_seen if by_ingest else _time(orders[id], "updatedAt")

    ids = list(orders)
    if start := since(params, "createdSince"):
        ids = [id for id in ids if created(id) >= start]
    if start := since(params, "modifiedSince"):
        ids = [id for id in ids if modified(id) >= start]
    if params.get("secondarySortByModifiedAt") == "true":
        ids.sort(key=modified)
    return sorted(ids, key=created)


def _render(account: Account, id: str) -> Json:
    order = account.orders[id]
    email = order["identifiers"].get("email_id")
    return {**order, "contact_id": account.receipts[id].contact_id, **({"email": email} if email else {})}
