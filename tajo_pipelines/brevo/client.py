"""One Brevo call: paced, supervised, and either answered or an error. Safe to share among threads."""

import logging
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

import httpx
from pydantic_core import to_json

from tajo_pipelines.brevo.limits import ALLOWANCE, Bucket, bucket_of
from tajo_pipelines.brevo.pacing import Pacer
from tajo_pipelines.brevo.replies import body_of, no_reply
from tajo_pipelines.calls import Supervisor, http_client, time_of, with_quick_retries
from tajo_pipelines.clock import Clock, stamp
from tajo_pipelines.errors import NotYet, Retry
from tajo_pipelines.rules.connections import BrevoAccount

_MAX_THROTTLED_SECONDS = 2 * 3_600

# httpx logs every URL at INFO, and a look-up has the address in its URL.
logging.getLogger("httpx").addFilter(lambda record: "identifierType=email_id" not in record.getMessage())


def number(amount: Decimal) -> float:
    """Money as the JSON number that Brevo wants. Up to 15 digits, the float prints as the same decimal."""
    return float(amount)


def date_filter(moment: datetime) -> str:
    """A time in the form that Brevo documents for its `modifiedSince` and `createdSince` filters."""
    return stamp(moment).replace("Z", ".000Z")


class BrevoClient:
    def __init__(
        self,
        settings: BrevoAccount,
        api_key: str,
        pacer: Pacer,
        supervisor: Supervisor,
        clock: Clock,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        self._http = http_client(settings.base_url, settings.timeout_seconds, transport)
        self._http.headers.update({"api-key": api_key, "Content-Type": "application/json"})
        self._supervisor = supervisor
        self._clock = clock
        self._key_variable = settings.api_key_env
        self.pacer = pacer
        self.clock_skew: timedelta | None = None
        """How far our clock is ahead of Brevo's, by the last reply that gave its time."""

    def call(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        params: dict[str, Any] | None = None,
        is_bulk: bool = False,
        may_wait: bool = True,
    ) -> dict[str, Any]:
        """Make the call. Without `may_wait`, it raises `NotYet` if the hourly allowance is spent."""
        content = None if body is None else to_json(body)
        request = self._http.build_request(method, path, params=params, content=content)
        return with_quick_retries(
            lambda: self._send(request, bucket_of(method, path), is_bulk, may_wait), self._supervisor
        )

    def get_if_free(
        self, path: str, *, params: dict[str, Any] | None = None, is_bulk: bool = False
    ) -> dict[str, Any] | None:
        """Make a read that is not worth waiting for. Returns None while the hourly allowance is used up."""
        try:
            return self.call("GET", path, params=params, is_bulk=is_bulk, may_wait=False)
        except NotYet:
            return None

    def close(self) -> None:
        self._http.close()

    def _send(self, request: httpx.Request, bucket: Bucket, is_bulk: bool, may_wait: bool) -> dict[str, Any]:
        throttles, throttled_seconds = 0, 0.0
        while throttled_seconds < _MAX_THROTTLED_SECONDS:
            if not may_wait and bucket is ALLOWANCE and self.pacer.allowance_wait(is_bulk=is_bulk):
                raise NotYet("allowance_spent", "Brevo's hourly allowance is used up.")
            response = self._exchange(request, bucket, is_bulk)
            if response.status_code != 429:
                return body_of(response, self._key_variable)
            throttled_seconds += self.pacer.back_off(bucket, response, throttles)
            throttles += 1
        raise Retry(
            "brevo_throttled", "Brevo has throttled us for two hours.", "Is another tool on this account?"
        )

    def _exchange(self, request: httpx.Request, bucket: Bucket, is_bulk: bool) -> httpx.Response:
        is_write = request.method != "GET"
        self.pacer.wait_turn(bucket, is_bulk=is_bulk)
        self._supervisor.before_call("brevo", is_write=is_write)
        sent_at = self._clock.now()
        try:
            response = self._http.send(request)
        except httpx.RequestError as error:
            raise no_reply(error, is_write=is_write) from None
        if their_time := time_of(response):
            # Brevo answered at some time during the call, so take the smallest skew that fits.
            self.clock_skew = min(max(sent_at - their_time, timedelta(0)), self._clock.now() - their_time)
        self.pacer.learn(bucket, response)
        return response
