"""Webhooks as Shopify sends them. Whoever holds one decides whether, when and how often it arrives."""

import base64
import hmac
import json
from dataclasses import dataclass

from ..exchange import Json
from .settings import ShopSettings


@dataclass(frozen=True)
class Webhook:
    body: bytes
    headers: dict[str, str]


def webhook(shop: ShopSettings, topic: str, about: str | Json, secret: str | None = None) -> Webhook:
    """`about` is the record's global id, or a whole body."""
    body = json.dumps(_naming(topic, about) if isinstance(about, str) else about).encode()
    signature = base64.b64encode(
        hmac.digest((secret or shop.client_secret).encode(), body, "sha256")
    ).decode()
    headers = {
        "Hmac-SHA256": signature,
        "Topic": topic,
        "Shop-Domain": shop.domain,
        "API-Version": shop.api_version,
    }
    return Webhook(body, {f"X-Shopify-{name}": value for name, value in headers.items()})


def _naming(topic: str, gid: str) -> Json:
    text = gid.rpartition("/")[2]
    id = int(text) if text.isdecimal() else text
    if topic == "customers_email_marketing_consent/update":
        return {"customer_id": id}
    if topic.startswith("customer.") or topic == "customers/purchasing_summary":
        return {"customerId": gid}
    return {"id": id}
