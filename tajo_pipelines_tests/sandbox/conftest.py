from datetime import UTC, datetime, timedelta

import httpx
import pytest

from tajo_pipelines.sandbox import Sandbox

from .queries import GRAPHQL_PATH


class StoppedClock:
    def __init__(self):
        self.time = datetime(2026, 6, 15, 12, tzinfo=UTC)

    def now(self):
        return self.time

    def sleep(self, seconds):
        self.time += timedelta(seconds=seconds)

    def ago(self, **span):
        return self.time - timedelta(**span)


@pytest.fixture
def clock():
    return StoppedClock()


@pytest.fixture
def sandbox(clock):
    return Sandbox(clock)


@pytest.fixture
def shop(sandbox):
    return sandbox.add_shop(throttled=False)


@pytest.fixture
def account(sandbox):
    return sandbox.add_account(plan=None)


@pytest.fixture
def shopify(sandbox, shop):
    headers = {"X-Shopify-Access-Token": shop.access_token}
    with httpx.Client(transport=sandbox.transport(), base_url="http://127.0.0.1", headers=headers) as client:
        yield client


@pytest.fixture
def ask(shopify):
    return lambda query, /, **variables: shopify.post(
        GRAPHQL_PATH, json={"query": query, "variables": variables}
    ).json()


@pytest.fixture
def brevo(sandbox, account):
    headers = {"api-key": account.api_key}
    with httpx.Client(
        transport=sandbox.transport(), base_url="http://127.0.0.1/v3", headers=headers
    ) as client:
        yield client
