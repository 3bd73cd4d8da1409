"""A request, its reply and their log entry, whichever way they travelled."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal
from urllib.parse import parse_qs, parse_qsl

Service = Literal["shopify", "brevo"]
Json = dict[str, Any]
Params = dict[str, str | list[str]]


@dataclass(frozen=True, slots=True)
class Request:
    method: str
    raw_path: str  # still percent-encoded: an email in it may hold a slash
    params: Params
    headers: Mapping[str, str]
    body: Any
    size: int

    @classmethod
    def parse(cls, method: str, target: bytes, headers: Mapping[str, str], content: bytes) -> "Request":
        path, _, query = target.decode("latin-1").partition("?")
        params: Params = {
            name: values if len(values) > 1 else values[0] for name, values in parse_qs(query).items()
        }
        body = _parse_body(content, headers.get("content-type", ""))
        return cls(method, path, params, headers, body, len(content))


def _parse_body(content: bytes, content_type: str) -> Any:
    if not content:
        return None
    try:
        if content_type.startswith("application/x-www-form-urlencoded"):
            return dict(parse_qsl(content.decode()))
        return json.loads(content)
    except ValueError:
        return None


@dataclass(slots=True)
class Reply:
    status: int
    body: Any = None  # JSON, text, or nothing
    headers: dict[str, str] = field(default_factory=dict)
    applied: bool = True
    delivery: Literal["whole", "cut", "lost", "unconnected"] = "whole"

    def encode(self) -> tuple[dict[str, str], bytes]:
        """The headers and bytes that go on the wire."""
        if self.body is None or self.body == "":
            return self.headers, b""
        if isinstance(self.body, str):
            content_type, content = "text/html", self.body.encode()
        else:
            content_type, content = "application/json", json.dumps(self.body, separators=(",", ":")).encode()
        if self.delivery == "cut":
            content = content[: len(content) // 2]
        return {"content-type": content_type, **self.headers}, content


@dataclass(slots=True)
class Call:
    """One request as the server saw it, and what came of it."""

    service: Service
    at: datetime
    method: str
    path: str
    params: Params = field(default_factory=dict)
    body: Any = None
    operation: str | None = None
    status: int = 0  # stays 0 when no connection was made
    reply: Any = None
    applied: bool = False
    answered: bool = False
    seconds: float = 0.0
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    def matches(
        self, service: Service | None, method: str | None, path: str | None, operation: str | None
    ) -> bool:
        return (
            service in (None, self.service)
            and method in (None, self.method)
            and operation in (None, self.operation)
            and self.path.startswith(path or "")
        )
