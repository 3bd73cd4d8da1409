"""What `tajo preview` and `tajo explain` say of a product, a variant or a collection."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, ClassVar

from tajo_pipelines.brevo import catalogue as brevo
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.items import Forecast, Item
from tajo_pipelines.engine.report.explainer import Explainer
from tajo_pipelines.engine.report.reason_messages import ReasonMessage
from tajo_pipelines.engine.report.story import Past, Story
from tajo_pipelines.errors import BadInput
from tajo_pipelines.kinds.products.mapping import CatalogueRow, brevo_id, is_held, is_retired, table_of
from tajo_pipelines.shopify.source import Node

REASONS = {
    "not_on_sale": ReasonMessage(
        "The product is not active, or not published to the online store, so it is retired in Brevo. "
        "Old orders still show its name.",
        "If the shop is headless, set `product_url` in tajo.yaml.",
    ),
    "gone": ReasonMessage(
        "Shopify no longer has it, so it is retired in Brevo. Old orders still show its name."
    ),
    "repaired": ReasonMessage("A sweep found it different in Brevo, and sent it again."),
}


def forecast(
    connection: Connection, items: Sequence[Item[CatalogueRow]], read_at: datetime
) -> list[Forecast]:
    """From state alone: reading the catalogue back would spend the hourly allowance."""
    known = connection.record_states([item.record_id for item in items])
    forecasts = []
    for item in items:
        state, payload = known.get(item.record_id), item.desired.payload
        reason = "gone" if payload is None else "not_on_sale" if payload["isDeleted"] else None
        if state and item.is_confirmed_in(state):
            forecasts.append(Forecast("unchanged", reason))
        else:
            action = "retire" if reason else "update" if state and state.written_at else "create"
            forecasts.append(Forecast(action, reason, payload))
    return forecasts


class ProductsExplainer(Explainer):
    actions: ClassVar[Mapping[str, str]] = {
        "create": "create it",
        "update": "update it",
        "retire": "retire it",
    }

    def ids_at(self, address: str) -> list[str]:
        raise BadInput(
            "bad_usage",
            "A product has no email address.",
            "Give the number that ends its URL in Shopify's admin.",
        )

    def about_present(self, node: Node, item: Item[CatalogueRow], ahead: Forecast, past: Past) -> Story:
        stored, payload = self._stored(item.record_id), item.desired.payload
        reason = self.reason_for(item, ahead, past)
        if payload and stored and is_held(payload, stored):
            reason = "not_on_sale" if payload["isDeleted"] else "in_step"
        elif ahead.action == "unchanged":
            reason = "drifted"
        return self.tell(
            item.record_id, reason, past, is_in_brevo=bool(stored), ahead=ahead, facts=_facts(stored)
        )

    def about_gone(self, record_id: str, past: Past, read_at: datetime) -> Story:
        stored = self._stored(record_id)
        reason = "unknown" if past.state is None else "gone" if is_retired(past.state) else "missed"
        return self.tell(record_id, reason, past, is_in_brevo=bool(stored), facts=_facts(stored))

    def _stored(self, record_id: str) -> dict[str, Any] | None:
        id_ = brevo_id(record_id)
        return brevo.get_many(self.connection.brevo, table_of(record_id), [id_]).get(id_)


def _facts(stored: dict[str, Any] | None) -> tuple[str, ...]:
    if stored is None:
        return ("Brevo: no row has this id.",)
    return (f"Brevo: {stored.get('name', 'it')} is {'retired' if stored['isDeleted'] else 'live'}.",)
