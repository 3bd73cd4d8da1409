"""One GraphQL call: authenticated, paced by its cost, and either sound or an error."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import httpx

from tajo_pipelines.calls import Supervisor, http_client, time_of, with_quick_retries
from tajo_pipelines.clock import Clock
from tajo_pipelines.errors import Retry
from tajo_pipelines.rules.connections import Shop
from tajo_pipelines.shopify.auth import Token
from tajo_pipelines.shopify.replies import bad_credentials, check_status, error_codes, sound_data, unreachable

API_VERSION = "2026-10"
_MAX_THROTTLES = 60
# Another run's new token may revoke ours the moment that we get it.
_MAX_RENEWALS = 3


@dataclass(frozen=True)
class Reply:
    data: dict[str, Any]
    at: datetime
    """By Shopify's clock, which stamps `updatedAt` too."""


@dataclass(frozen=True)
class _Bucket:
    available: float
    restore_rate: float
    at: datetime

    def seconds_until(self, cost: float, now: datetime) -> float:
        return (cost - self.available) / self.restore_rate - (now - self.at).total_seconds()


class ShopifyClient:
    def __init__(
        self,
        shop: Shop,
        token: Token,
        supervisor: Supervisor,
        clock: Clock,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        self._http = http_client(shop.base_url or f"https://{shop.domain}", shop.timeout_seconds, transport)
        self._token = token
        self._variables = shop.variables
        self._supervisor = supervisor
        self.clock = clock
        self._bucket: _Bucket | None = None
        self._costs: dict[str, float] = {}
        self._asked_once: dict[str, Reply] = {}
        self.answering_version = API_VERSION
        """A retired version does not fail: another answers in its place."""
        self.uses_deprecated = False

    def query(self, document: str, **variables: object) -> Reply:
        return with_quick_retries(lambda: self._query(document, variables), self._supervisor)

    def query_once(self, document: str) -> Reply:
        """For a fact about the shop that need not be asked again while this client lives."""
        if document not in self._asked_once:
            self._asked_once[document] = self.query(document)
        return self._asked_once[document]

    def close(self) -> None:
        self._http.close()

    def _query(self, document: str, variables: dict[str, object]) -> Reply:
        for throttles in range(_MAX_THROTTLES):
            # The bucket is shared with every other run on this shop, so it can be emptier than we think.
            self._pace(document, at_least=min(0.25 * throttles, 10))
            response = self._post_with_valid_token(document, variables)
            if response.status_code == 429:
                self._supervisor.wait(_retry_after(response))
                continue
            if response.status_code == 401:
                raise bad_credentials(self._variables)
            check_status(response)
            body = _json(response)
            self._note_cost(document, body)
            if "THROTTLED" not in error_codes(body):
                return Reply(sound_data(body), time_of(response) or self.clock.now().replace(microsecond=0))
        raise Retry("shopify_throttled", "Shopify throttles every call.", "Is another tool using this app?")

    def _pace(self, document: str, at_least: float) -> None:
        wait = at_least
        if self._bucket:
            wait = max(wait, self._bucket.seconds_until(self._costs.get(document, 0), self.clock.now()))
        if wait > 0:
            self._supervisor.wait(wait + 0.01)

    def _post_with_valid_token(self, document: str, variables: dict[str, object]) -> httpx.Response:
        response = self._post(document, variables)
        for renewals in range(_MAX_RENEWALS):
            if response.status_code != 401 or not self._token.discard():
                break
            if renewals:
                self._supervisor.wait(renewals)
            response = self._post(document, variables)
        return response

    def _post(self, document: str, variables: dict[str, object]) -> httpx.Response:
        token = self._token.get(self._http, self._supervisor)
        self._supervisor.before_call("shopify", is_write=False)
        try:
            response = self._http.post(
                f"/admin/api/{API_VERSION}/graphql.json",
                json={"query": document, "variables": variables},
                headers={"X-Shopify-Access-Token": token, "Shopify-Search-Query-Debug": "1"},
            )
        except httpx.RequestError as error:
            raise unreachable(error) from None
        self.answering_version = response.headers.get("x-shopify-api-version", self.answering_version)
        self.uses_deprecated |= "x-shopify-api-deprecated-reason" in response.headers
        return response

    def _note_cost(self, document: str, body: dict[str, Any]) -> None:
        cost = (body.get("extensions") or {}).get("cost") or {}
        status = cost.get("throttleStatus") or {}
        if status.get("restoreRate") and "MAX_COST_EXCEEDED" not in error_codes(body):
            self._costs[document] = cost.get("requestedQueryCost") or 0
            available = status.get("currentlyAvailable") or 0
            self._bucket = _Bucket(available, status["restoreRate"], self.clock.now())


def _json(response: httpx.Response) -> dict[str, Any]:
    try:
        # Not pydantic's parser, which refuses the whole page for one lone surrogate in one name.
        return dict(json.loads(response.content))
    except (ValueError, TypeError):
        raise Retry("shopify_bad_reply", "Shopify's reply was cut off, or was not JSON.") from None


def _retry_after(response: httpx.Response) -> float:
    try:
        return min(max(0, float(response.headers["retry-after"])), 600)
    except (KeyError, ValueError):
        return 1
