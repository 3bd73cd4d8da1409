"""A project: tajo.yaml read, checked, and bound to its database and services."""

from dataclasses import dataclass
from pathlib import Path

import httpx

from tajo_pipelines.clock import Clock, SystemClock
from tajo_pipelines.engine.config import Host, Progress
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.errors import BadInput
from tajo_pipelines.kinds.registry import KINDS, rule_types
from tajo_pipelines.rules.connections import Alerts
from tajo_pipelines.rules.environment import Environment
from tajo_pipelines.rules.file import read_rules, suggest
from tajo_pipelines.state import syncs as sync_table
from tajo_pipelines.state.database import Database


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
        rules = read_rules(environment.config, rule_types())
        clock = clock or SystemClock()
        host = Host(
            environment, Database(environment.state_url, clock), clock, rules.alerts, transport, progress
        )
        syncs = {
            name: Sync(
                name,
                rule,
                KINDS[rule.kind].source(rule),
                rules.shops[rule.shop],
                rules.brevo_accounts[rule.brevo_account],
                host,
                KINDS[rule.kind],
            )
            for name, rule in rules.syncs.items()
        }
        return cls(host, syncs)

    @classmethod
    def without_rules(cls) -> "Project":
        """State and secrets alone, for when tajo.yaml cannot be read."""
        environment, clock = Environment.load(), SystemClock()
        return cls(Host(environment, Database(environment.state_url, clock), clock, Alerts()), {})

    @property
    def has_state(self) -> bool:
        """False if using the database would create a new SQLite file."""
        url = self.host.environment.state_url
        return not url.startswith("sqlite") or Path(url.removeprefix("sqlite:///")).exists()

    def sync(self, name: str) -> Sync:
        if name not in self.syncs:
            config = self.host.environment.config.name
            raise BadInput("no_such_sync", f"{config} has no sync named {name!r}.", suggest(name, self.syncs))
        return self.syncs[name]

    def save_settings(self) -> None:
        """Keep each published sync's connections in state, for the opt-out lane. A removed sync has none."""
        with self.host.db.read() as tx:
            published = sync_table.every(tx)
        for stored in published:
            settings = self.syncs[stored.sync].settings if stored.sync in self.syncs else None
            if settings != stored.settings:
                with self.host.db.write() as tx:
                    sync_table.change(tx, stored.sync, settings=settings)

    def __enter__(self) -> "Project":
        return self

    def __exit__(self, *_: object) -> None:
        self.host.db.close()
