"""Shopify's webhooks: whether one is genuine, and which record it names. Pure.

Only the body is signed. So the topic is just a hint where to look for an id, and is never believed.
"""

import base64
import hashlib
import hmac
import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from tajo_pipelines.shopify.client import API_VERSION
from tajo_pipelines.shopify.ids import full_id, is_short_id

REDACT = "customers/redact"


class Topic(NamedTuple):
    type_name: str
    id_key: str = "id"
    has_updated_at: bool = False
    """Its body can then be trimmed to the id. Shopify drops equal bodies, so the time must stay in it."""


def is_signed(body: bytes, signature: str, secrets: Iterable[str]) -> bool:
    expected = (base64.b64encode(hmac.digest(secret.encode(), body, hashlib.sha256)) for secret in secrets)
    return any(hmac.compare_digest(each, signature.encode()) for each in expected)


def parse(body: bytes) -> dict[str, Any]:
    """Empty if it is no JSON object."""
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return parsed if isinstance(parsed, dict) else {}


def record_named(topic: Topic, body: Mapping[str, Any]) -> str | None:
    named = body.get(topic.id_key)
    id_ = str(named).removeprefix(full_id(topic.type_name, ""))
    return full_id(topic.type_name, id_) if type(named) in (int, str) and is_short_id(id_) else None


def customer_to_erase(body: Mapping[str, Any], domain: str) -> str | None:
    """Anyone who has seen one signed body can send it under any topic, so the body itself must ask."""
    is_redact = isinstance(body.get("orders_to_redact"), list) and "data_request" not in body
    if not (is_redact and body.get("shop_domain") == domain and isinstance(body.get("customer"), dict)):
        return None
    return record_named(Topic("Customer"), body["customer"])


def app_configuration(topics: Mapping[str, Topic], address: str) -> str:
    """The block for the app's shopify.app.toml. Tajo cannot subscribe, because it sends no mutation."""
    trimmed = [name for name, topic in topics.items() if topic.has_updated_at]
    subscriptions: list[dict[str, list[str]]] = [
        {"topics": trimmed, "include_fields": ["id", "updated_at"]},
        {"topics": [name for name in topics if name not in trimmed]},
        {"compliance_topics": [REDACT]},
    ]
    blocks = [
        "".join(f"{key} = {json.dumps(value)}\n" for key, value in {**each, "uri": address}.items())
        for each in subscriptions
        if all(each.values())
    ]
    return "\n[[webhooks.subscriptions]]\n".join([f'[webhooks]\napi_version = "{API_VERSION}"\n', *blocks])
