"""Carries httpx requests to the sandbox without a socket."""

import httpx

from .backend import Backend
from .exchange import Request


class InProcessTransport(httpx.BaseTransport):
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        self._travel()
        call, reply = self._backend.handle(
            Request.parse(request.method, request.url.raw_path, dict(request.headers.items()), request.read())
        )
        self._backend.before_reply(call)
        self._travel()
        if reply.delivery == "unconnected":
            raise httpx.ConnectError("Connection refused", request=request)
        if reply.delivery == "lost":
            raise httpx.ReadTimeout("The read operation timed out", request=request)
        headers, content = reply.encode()
        return httpx.Response(reply.status, headers=headers, content=content)

    def _travel(self) -> None:
        if self._backend.latency_seconds:
            self._backend.clock.sleep(self._backend.latency_seconds / 2)
