"""Minutes of the sale on the real clock, under `tajo up`, `tajo listen` and `tajo backfill`."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import httpx

from benchmarks.evidence import Figures
from benchmarks.sale_day import figures
from benchmarks.sale_day.observer import Observer
from benchmarks.sale_day.shop import prepare
from benchmarks.sale_day.traffic import Traffic
from benchmarks.tools import TAJO
from tajo_pipelines.sandbox import webhook
from tajo_pipelines_tests.live import LiveWorld, wait_for
from tajo_pipelines_tests.postgres import free_port
from tajo_pipelines_tests.stack.stack import Stack
from tajo_pipelines_tests.world import ORDERS

# At the default ten minutes, that is longer than the quarter of an hour that a refund may take.
_SETTLING_SHARE = 1.6


def play(folder: Path, scale: float, minutes: float) -> Figures:
    length, port = timedelta(minutes=minutes), free_port()
    with (
        LiveWorld.serving(folder) as world,
        Stack(folder) as stack,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as listener,
        # Products have a sender of their own, so that their flood delays no order's webhook.
        ThreadPoolExecutor(1) as products,
        ThreadPoolExecutor(1) as others,
    ):
        del world.rules["brevo_accounts"]["main"]["requests_in_flight"]
        stock = prepare(world, scale)
        # The user's own database and rules must stay out of it.
        outside = {
            name: value for name, value in os.environ.items() if not name.startswith(("TAJO_", "DAGSTER_"))
        }
        outside.pop("PYTHONDONTWRITEBYTECODE", None)

        def start(*arguments: object) -> None:
            stack.start([TAJO, *map(str, arguments)], folder, outside | world.variables)

        def is_listening() -> bool:
            with suppress(httpx.TransportError):
                return listener.get("/health").is_success
            return False

        def post(topic: str, about: str) -> None:
            sent = webhook(world.shop, topic, about)
            listener.post("/shopify", content=sent.body, headers=sent.headers).raise_for_status()

        def announce(topic: str, about: str) -> None:
            posts.append((products if topic.startswith("products") else others).submit(post, topic, about))

        posts = []
        start("up", "--port", stack.port)
        start("listen", "--port", port)
        stack.await_ready()
        wait_for(is_listening)
        traffic = Traffic(world, stock, scale, length, announce)
        seen = Observer(world, traffic)
        start("backfill", ORDERS, "--from", stock.old_days[0], "--to", stock.old_days[1])
        traffic.change_prices()
        while world.clock.now() < traffic.ends_at:
            time.sleep(0.1)
            traffic.catch_up()
        deadline = traffic.ends_at + _SETTLING_SHARE * length
        while world.clock.now() < deadline and not figures.is_settled(world, traffic, seen):
            time.sleep(2)
        return {
            **figures.of_live_changes(world, traffic, seen),
            **figures.old_orders_sent(world, stock),
            figures.PRICES: figures.catalogue_rate(world, list(seen.repriced_at.values()), world.clock.now()),
            "webhooks refused": sum(bool(each.exception()) for each in posts),
        }
