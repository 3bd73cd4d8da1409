"""A sync: its rule, and everything outside the process that it needs."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import httpx

from tajo_pipelines.clock import Clock, seconds
from tajo_pipelines.engine import lanes
from tajo_pipelines.engine.kind import Kind
from tajo_pipelines.rules.connections import Alerts, BrevoAccount, Shop
from tajo_pipelines.rules.environment import Environment
from tajo_pipelines.rules.sync import SyncRule
from tajo_pipelines.state.cursors import Cursor
from tajo_pipelines.state.database import Database

Progress = Callable[[str, int, int | None], None]
"""Told what is being done, how many records are done, and of about how many."""


@dataclass(frozen=True)
class Host:
    """The world outside, passed in so that tests can replace it."""

    environment: Environment
    db: Database
    clock: Clock
    alerts: Alerts
    transport: httpx.BaseTransport | None = None
    progress: Progress = lambda doing, done, total: None


@dataclass(frozen=True)
class Sync:
    name: str
    rule: SyncRule
    kind: Kind[Any, Any]
    shop: Shop
    account: BrevoAccount
    host: Host

    @property
    def db(self) -> Database:
        return self.host.db

    @property
    def clock(self) -> Clock:
        return self.host.clock

    @functools.cached_property
    def terms(self) -> dict[str, Any]:
        """The part of the digest that needs no call."""
        return {**self.rule.terms(), "shop": self.shop.domain}

    def days_ahead(self, cursor: Cursor) -> lanes.Days:
        return lanes.days_ahead(
            cursor,
            seconds(self.rule.read.overlap_seconds),
            start=self.rule.start_date,
            today=self.clock.now().date(),
            sends_history=self.kind.sends_history,
        )
