"""What the in-process transport and the HTTP server need from the sandbox."""

from collections.abc import Callable
from typing import Protocol

from .clock import Clock
from .exchange import Call, Reply, Request


class Backend(Protocol):
    clock: Clock
    latency_seconds: float
    on_call: Callable[[Call], object] | None

    def handle(self, request: Request) -> tuple[Call, Reply]: ...

    def before_reply(self, call: Call) -> None: ...
