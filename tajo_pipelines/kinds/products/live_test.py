"""The live test's trials on a product. Brevo cannot delete one, so all tests share a retired row."""

from typing import Any

from tajo_pipelines.brevo import account, catalogue
from tajo_pipelines.engine.report.findings import Level
from tajo_pipelines.engine.report.live_test import LiveTestContext
from tajo_pipelines.errors import Rejected

PRODUCT_ID = "tajo-live-test"
_RETIRED = {"id": PRODUCT_ID, "name": "Tajo live test", "price": 0, "isDeleted": True}


def try_products(context: LiveTestContext) -> None:
    with context.trial("products", "a product"):
        if account.currency(context.brevo) is None:
            context.notes.add(
                Level.SKIPPED, "products", "Ecommerce is not usable yet, so no product was sent."
            )
            return
        catalogue.send_product(context.brevo, _RETIRED | {"sku": PRODUCT_ID})
        context.notes.add(
            Level.WARNING, "product_kept", f"Brevo cannot delete products, so {PRODUCT_ID} stays, retired."
        )
        try:
            _clear_a_field(context)
            _bring_back(context)
        finally:
            catalogue.send_product(context.brevo, _RETIRED)


def _clear_a_field(context: LiveTestContext) -> None:
    try:
        did = "was ignored" if _after(context, {"sku": ""}).get("sku") else None
    except Rejected:
        did = "was refused"
    if did is None:
        return context.safe("product_blank", "An empty value cleared a product's field.")
    return context.unsafe(
        "product_blank",
        f"An empty value for a product's field {did}.",
        "a picture, SKU, brand or compare-at price that is removed in Shopify may stay in Brevo",
        "The sweep lists such rows as not_kept.",
        Level.WARNING,
    )


def _bring_back(context: LiveTestContext) -> None:
    if _after(context, {"isDeleted": False}).get("isDeleted", True):
        context.unsafe(
            "product_revives",
            "A retired product did not read back as live after an update.",
            "a draft that is published later would stay hidden in Brevo",
            "Report it. The sweep lists such rows as not_kept.",
        )
    else:
        context.safe("product_revives", "A retired product came back with an update.")


def _after(context: LiveTestContext, change: dict[str, Any]) -> dict[str, Any]:
    catalogue.send_product(context.brevo, _RETIRED | change)
    context.clock.sleep(5)
    return catalogue.get_many(context.brevo, "products", [PRODUCT_ID]).get(PRODUCT_ID, {})
