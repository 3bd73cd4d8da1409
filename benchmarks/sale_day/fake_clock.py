"""Hours of the sale on a fake clock, through the real schedules, sensors and jobs."""

import gc
import sys
import time
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.evidence import Figures
from benchmarks.sale_day import figures
from benchmarks.sale_day.observer import Observer
from benchmarks.sale_day.shop import prepare
from benchmarks.sale_day.traffic import Traffic
from tajo_pipelines_tests.dagster_deployment import DagsterDeployment
from tajo_pipelines_tests.shared_clock import SharedClock
from tajo_pipelines_tests.world import ORDERS, World

# Prices change an hour in, after the collection's repairs, so that each rate can be told apart.
_PRICES_AFTER = timedelta(hours=1)
_MINUTES_TO_SETTLE = 30


def play(folder: Path, scale: float, hours: float, *, has_webhooks: bool) -> Figures:
    began, length = time.process_time(), timedelta(hours=hours)
    # Dagster's partitions end on the real today.
    midnight = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=1)
    with closing(World(folder, clock=SharedClock(midnight))) as world:
        stock, clock = prepare(world, scale), world.clock
        clock.sleep(3_600 + (midnight - clock.now()).total_seconds() % 3_600)
        gc.freeze()
        with DagsterDeployment(world) as daemon:

            def announce(topic: str, about: str) -> None:
                if has_webhooks:
                    world.announce(topic, about)
                    daemon.on_change()

            def trade_until(end: datetime) -> None:
                daemon.run_until(traffic.catch_up, seconds=(end - clock.now()).total_seconds())

            traffic = Traffic(world, stock, scale, length, announce)
            seen = Observer(world, traffic)
            backfill = daemon.backfill(ORDERS, *stock.old_days)
            traffic.fill_collection()
            trade_until(traffic.began_at + min(_PRICES_AFTER, length / 2))
            traffic.change_prices()
            trade_until(traffic.ends_at)
            traffic.catch_up()
            for _ in range(_MINUTES_TO_SETTLE):
                if figures.is_settled(world, traffic, seen):
                    break
                daemon.run_for(minutes=1)
            for (name, error), count in Counter((n, str(e)) for n, e in daemon.errors).most_common(5):
                print(f"  Failed runs of {name}: {count}. {error}", file=sys.stderr)
            return {
                **figures.of_live_changes(world, traffic, seen),
                **figures.old_orders_sent(world, stock),
                **figures.backfill_share(seen, backfill.name, backfill.ended_at or clock.now()),
                figures.REPAIRS: figures.catalogue_rate(
                    world, seen.joined_at.values(), traffic.prices_changed_at
                ),
                figures.PRICES: figures.catalogue_rate(world, seen.repriced_at.values(), clock.now()),
                "Dagster runs": len(daemon.runs),
                "failed runs": len(daemon.errors),
                "CPU seconds": time.process_time() - began,
            }
