"""A year of Dagster's history on SQLite, projected from real ticks: `python -m benchmarks.history`."""

import sqlite3
import tempfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import yaml

from tajo_pipelines.defs.runs import history, instance, launch
from tajo_pipelines.operations.preview import preview
from tajo_pipelines.operations.publish import publish
from tajo_pipelines.project import Project
from tajo_pipelines.rules.environment import Environment
from tajo_pipelines.sandbox import Sandbox

ROUNDS_A_DAY = 96
"""In a round, each of the starter's four syncs ticks once."""
TICKS_A_DAY = 4 * ROUNDS_A_DAY
KEPT_DAYS = 7
_PRAGMAS = ("page_size", "page_count", "freelist_count")
_STARTER = Path(__file__).parents[1] / "tajo.yaml"


class Clock:
    def __init__(self, time: datetime) -> None:
        self.time = time

    def now(self) -> datetime:
        return self.time

    def sleep(self, seconds: float) -> None:
        self.time += timedelta(seconds=seconds)


def measure(rounds: int, busy_rounds_a_day: int) -> tuple[float, float]:
    """The bytes that a tick adds, and the bytes of those that stay once retention has had its turn."""
    now = datetime.now(UTC)
    clock = Clock(now - timedelta(days=2))
    sandbox = Sandbox(clock)
    shop, account = sandbox.add_shop(throttled=False), sandbox.add_account(plan=None)
    buyer, ticks = shop.add_customer(), 4 * rounds
    with tempfile.TemporaryDirectory(prefix="tajo-history-") as name:
        folder, rules = Path(name), yaml.safe_load(_STARTER.read_text())
        for rule in rules["syncs"].values():
            rule["start_date"] = clock.now().date()
        (folder / "tajo.yaml").write_text(yaml.safe_dump(rules))
        secrets = {"SHOPIFY_ACCESS_TOKEN": shop.access_token, "BREVO_API_KEY": account.api_key}
        environment = Environment(folder / "tajo.yaml", secrets | {"TAJO_HOME": str(folder / "home")})
        with Project.load(environment, clock=clock, transport=sandbox.transport()) as project:
            syncs = list(project.syncs.values())
            for sync in syncs:
                preview(sync)
                publish(sync)
                launch.tick(sync)
            empty = _bytes_in_use(folder)
            for number in range(rounds):
                clock.sleep(900)
                # Evenly spread, so that each change costs a run of its own.
                if number * busy_rounds_a_day % ROUNDS_A_DAY < busy_rounds_a_day:
                    shop.add_order(buyer)
                    shop.add_product()
                    shop.add_checkout(shop.add_customer())
                for sync in syncs:
                    _, error = launch.tick(sync)
                    assert error is None, error
            full = _bytes_in_use(folder)
            clock.time = now + timedelta(days=KEPT_DAYS + 1)
            with instance.opened(environment) as dagster:
                for sync in syncs * (rounds // 25 + 1):
                    history.prune(dagster, sync)
            return (full - empty) / ticks, (_bytes_in_use(folder) - empty) / ticks


def _bytes_in_use(folder: Path) -> int:
    """Without the free pages of each database, which later runs fill again."""
    total = 0
    for path in (folder / "home" / "dagster").rglob("*.db"):
        with closing(sqlite3.connect(path)) as db:
            size, pages, free = (db.execute(f"PRAGMA {name}").fetchone()[0] for name in _PRAGMAS)
        # A file takes whole blocks of the disk.
        total += -(-size * (pages - free) // 4_096) * 4_096
    return total


if __name__ == "__main__":
    for label, rounds, busy in (("8 changes a day in each sync", 48, 8), ("a change at every tick", 8, 96)):
        fresh, kept = measure(rounds, busy)
        year = TICKS_A_DAY * (KEPT_DAYS * fresh + (365 - KEPT_DAYS) * kept)
        print(
            f"{label}, over {4 * rounds} ticks: {fresh / 1e3:.0f} KB a tick, "
            f"of which {kept / 1e3:.1f} KB stay. A year: {year / 1e9:.2f} GB.",
            flush=True,
        )
