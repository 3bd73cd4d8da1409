"""The types and fields of the catalogue, of abandoned checkouts, and of an order's later life."""

from operator import attrgetter, itemgetter

from ..exchange import Json
from . import lookups
from .fields import (
    BUYER,
    LINE,
    LIST_ARGUMENTS,
    ORDERS,
    PRODUCTS,
    RECORD,
    attribute,
    connection,
    keys,
    line_money,
    list_within,
    lookup,
    money,
    own_money,
    time_field,
)
from .lookups import Context
from .records import Fulfillment, Order, Product, Refund
from .selection import Field


def _image_url(file: str, context: Context) -> str:
    transform = context.arguments.get("transform")
    if transform:
        file = f"{file.rpartition('.')[0]}_{transform['maxWidth']}x{transform['maxHeight']}.jpg"
    return f"https://cdn.example.com/{file}"


def _product_url(product: Product, context: Context) -> str | None:
    is_shown = (
        product.published and product.status in ("ACTIVE", "UNLISTED") and not context.shop.has_password
    )
    return f"https://{context.shop.domain}/products/{product.handle}" if is_shown else None


def _published_at(product: Product, context: Context) -> str | None:
    is_hidden = context.shop.has_password and context.shop.password_hides_published_at
    return product.created_at.isoformat()[:19] + "Z" if product.published and not is_hidden else None


def _collections(product: Product, context: Context) -> object:
    return lookups.page_within(
        [context.shop.collections[id] for id in sorted(product.collection_ids)], context
    )


def _transactions(order: Order) -> list[Json]:
    at = (order.paid_at or order.sold_at).isoformat()[:19] + "Z"
    return [{"kind": "SALE", "status": "SUCCESS" if order.amount_received else "PENDING", "processedAt": at}]


def _lines_of(pair: tuple[Order, Fulfillment | Refund]) -> list[object]:
    items = lookups.line_items(pair[0])
    return [items[position] for position in pair[1].lines if position < len(items)]


def _tracking(pair: tuple[Order, Fulfillment]) -> list[Json]:
    number = pair[1].tracking_number
    url = f"https://track.example.com/{number}"
    return [{"company": "La Poste", "number": number, "url": url}] if number else []


def _of_second(field: Field) -> Field:
    return Field(lambda pair: field.read(pair[1]))


_COUNT = ("query", "limit")
ROOT = {
    "onlineStore": lookup(
        lambda _, context: {"passwordProtection": {"enabled": context.shop.has_password}}, "OnlineStore"
    ),
    "products": lookup(lookups.list_products, "ProductConnection", LIST_ARGUMENTS, non_null=True, **PRODUCTS),
    "productsCount": lookup(lookups.count_products, "Count", _COUNT, **PRODUCTS),
    "product": lookup(lookups.get_product, "Product", ("id",), **PRODUCTS),
    "collections": lookup(
        lookups.list_collections, "CollectionConnection", LIST_ARGUMENTS, non_null=True, **PRODUCTS
    ),
    "abandonedCheckouts": lookup(
        lookups.list_checkouts, "AbandonedCheckoutConnection", LIST_ARGUMENTS, non_null=True, **ORDERS
    ),
    "abandonedCheckoutsCount": lookup(lookups.count_checkouts, "Count", _COUNT, scope="read_orders"),
}

# A fulfilment or a refund is read together with its order, whose lines it names.
ORDER_LIFE_CYCLE = {
    "transactions": Field(_transactions, "OrderTransaction", ("first",)),
    "fulfillments": Field(
        lambda order: [(order, each) for each in order.fulfillments], "Fulfillment", ("first",)
    ),
    "refunds": Field(lambda order: [(order, each) for each in order.refunds], "Refund", ("first",)),
    "cancelReason": Field(lambda order: "CUSTOMER" if order.cancelled else None),
}
_PART_OF_LINE = {"quantity": LINE["quantity"], "lineItem": Field(lambda item: item, "LineItem")}
_PART_OF_ORDER = {name: _of_second(RECORD[name]) for name in ("id", "createdAt")}

TYPES: dict[str, dict[str, Field]] = {
    "OnlineStore": {
        "passwordProtection": Field(itemgetter("passwordProtection"), "OnlineStorePasswordProtection")
    },
    "OnlineStorePasswordProtection": keys("enabled"),
    "Product": {
        **RECORD,
        **{name: attribute(name) for name in ("title", "handle", "status", "vendor")},
        "onlineStoreUrl": Field(_product_url, contextual=True),
        "publishedAt": Field(_published_at, contextual=True),
        "hasOnlyDefaultVariant": Field(
            lambda product: [v.title for v in product.variants] == ["Default Title"]
        ),
        "featuredMedia": attribute("image", "Media"),
        "variants": list_within(attrgetter("variants"), "ProductVariant", "sortKey"),
        "collections": lookup(_collections, "CollectionConnection", ("first", "after", "sortKey")),
    },
    "ProductVariant": {
        **{name: attribute(name) for name in ("id", "title", "sku", "price")},
        "compareAtPrice": attribute("compare_at_price"),
        "inventoryQuantity": Field(lambda variant: variant.stock or 0),
        "inventoryItem": Field(lambda variant: {"tracked": variant.stock is not None}, "InventoryItem"),
        "media": list_within(lambda variant: [variant.image] if variant.image else [], "Media"),
    },
    "InventoryItem": keys("tracked"),
    "Media": {"preview": Field(str, "MediaPreviewImage")},
    "MediaPreviewImage": {"image": Field(str, "Image")},
    "Image": {"url": Field(_image_url, arguments=("transform",), contextual=True)},
    "Collection": {
        "updatedAt": RECORD["updatedAt"],
        **{name: attribute(name) for name in ("id", "title", "handle")},
    },
    "AbandonedCheckout": {
        **{name: RECORD[name] for name in ("id", "createdAt", "updatedAt")},
        "completedAt": time_field("completed_at"),
        "abandonedCheckoutUrl": Field(
            lambda checkout, context: (
                f"https://{context.shop.domain}/checkouts/ac/{checkout.number}/recover?key={checkout.secret}"
            ),
            contextual=True,
        ),
        "customer": BUYER,
        "totalPriceSet": own_money(attrgetter("total")),
        "lineItems": list_within(lookups.line_items, "AbandonedCheckoutLineItem"),
    },
    "AbandonedCheckoutLineItem": {
        **LINE,
        "discountedUnitPriceSet": line_money(lambda line: line.discounted_price or line.price),
    },
    "OrderTransaction": keys("kind", "status", "processedAt"),
    "Fulfillment": {
        **_PART_OF_ORDER,
        "status": _of_second(attribute("status")),
        "deliveredAt": _of_second(time_field("delivered_at")),
        "trackingInfo": Field(_tracking, "FulfillmentTrackingInfo", ("first",)),
        "fulfillmentLineItems": list_within(_lines_of, "FulfillmentLineItem"),
    },
    "FulfillmentTrackingInfo": keys("company", "number", "url"),
    "FulfillmentLineItem": _PART_OF_LINE,
    "Refund": {
        **_PART_OF_ORDER,
        "processedAt": _PART_OF_ORDER["createdAt"],
        "totalRefundedSet": lookup(lambda pair, context: money(pair[1].amount, pair[0], context), "MoneyBag"),
        "refundLineItems": list_within(_lines_of, "RefundLineItem"),
    },
    "RefundLineItem": _PART_OF_LINE,
    **connection("Product"),
    **connection("ProductVariant"),
    **connection("Media"),
    **connection("Collection"),
    **connection("AbandonedCheckout"),
    **connection("AbandonedCheckoutLineItem"),
    **connection("FulfillmentLineItem"),
    **connection("RefundLineItem"),
}
