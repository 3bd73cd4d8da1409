"""A project: tajo.yaml read, checked, and bound to its database and services."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from tajo_pipelines.clock import Clock, SystemClock
from tajo_pipelines.contacts.kind import Contacts
from tajo_pipelines.engine.kind import Kind
from tajo_pipelines.engine.sync import Host, Progress, Sync
from tajo_pipelines.errors import BadInput
from tajo_pipelines.orders.kind import Orders
from tajo_pipelines.rules.environment import Environment
from tajo_pipelines.rules.file import read_rules, suggest
from tajo_pipelines.state.database import Database

KINDS: dict[str, Kind[Any, Any]] = {kind.name: kind for kind in (Contacts(), Orders())}
RULE_TYPES = {name: kind.rule_type for name, kind in KINDS.items()}


@dataclass(frozen=True)
class Project:
    host: Host
    syncs: dict[str, Sync]

    @classmethod
    def load(
        cls,
        source: Environment | Path | str | None = None,
        *,
        clock: Clock | None = None,
        transport: httpx.BaseTransport | None = None,
        progress: Progress = Host.progress,
    ) -> "Project":
        """Reads two files. Nothing touches the database or the network until it is used."""
        environment = source if isinstance(source, Environment) else Environment.load(source)
        rules = read_rules(environment.config, RULE_TYPES)
        clock = clock or SystemClock()
        host = Host(
            environment, Database(environment.state_url, clock), clock, rules.alerts, transport, progress
        )
        syncs = {
            name: Sync(
                name,
                rule,
                KINDS[rule.kind],
                rules.shops[rule.shop],
                rules.brevo_accounts[rule.brevo_account],
                host,
            )
            for name, rule in rules.syncs.items()
        }
        return cls(host, syncs)

    def sync(self, name: str) -> Sync:
        if name not in self.syncs:
            config = self.host.environment.config.name
            raise BadInput("no_such_sync", f"{config} has no sync named {name!r}.", suggest(name, self.syncs))
        return self.syncs[name]

    def __enter__(self) -> "Project":
        return self

    def __exit__(self, *_: object) -> None:
        self.host.db.close()
