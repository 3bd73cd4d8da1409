"""The sale's figures, from the sandbox alone. What has not arrived counts with its wait so far."""

import math
from collections import Counter
from collections.abc import Collection
from datetime import datetime, timedelta

from benchmarks.evidence import Figures
from benchmarks.sale_day.observer import Observer
from benchmarks.sale_day.shop import Stock
from benchmarks.sale_day.traffic import Traffic
from tajo_pipelines.sandbox.brevo.limits import PER_SECOND
from tajo_pipelines_tests.priority.seen import bare
from tajo_pipelines_tests.world import World

LIVE_95, LIVE_LONGEST = "live order or opt-out, 95% within, s", "live order or opt-out, longest, s"
REFUND, DOUBT = "refund corrected, longest, s", "order in doubt settled, longest, s"
LOST, TWICE = "lost", "sent twice"
BACKFILL_SHARE = "backfill's % of allowance calls"
REPAIRS, PRICES = "catalogue repairs, % of limit", "price changes, % of limit"
_ABANDONED_AFTER = timedelta(hours=1)


def of_live_changes(world: World, traffic: Traffic, seen: Observer) -> Figures:
    shop, now, entries = world.shop, world.clock.now(), list(world.account.order_entries)
    live_at = {e.order["id"]: e.stored_at for e in reversed(entries) if e.is_live}
    corrected_at = {
        e.order["id"]: e.stored_at for e in reversed(entries) if e.order["status"] == "partially_refunded"
    }
    live = [(shop.orders[id_].created_at, live_at.get(bare(id_))) for id_ in traffic.orders]
    live += [(shop.customers[id_].consent_updated_at, seen.blocked_at.get(id_)) for id_ in traffic.opted_out]
    refunds = [
        (shop.orders[id_].refunds[0].created_at, corrected_at.get(bare(id_))) for id_ in traffic.refunded
    ]

    def delays(changes: list[tuple[datetime, datetime | None]]) -> list[float]:
        return sorted(((arrived or now) - at).total_seconds() for at, arrived in changes)

    events = Counter(event.properties["tajo_key"] for event in list(world.account.events))
    versions = Counter((e.order["id"], e.order["status"]) for e in entries)
    automations = Counter(e.order["id"] for e in entries if e.is_live)
    doubts = [*seen.doubt_seconds, *delays([(at, None) for at in list(seen.in_doubt.values())])]
    return {
        "live orders": len(traffic.orders),
        LIVE_95: delays(live)[math.ceil(0.95 * len(live)) - 1],
        LIVE_LONGEST: max(delays(live)),
        "refunds": len(refunds),
        REFUND: max(delays(refunds), default=0),
        "orders in doubt": len(doubts),
        DOUBT: max(doubts, default=0),
        LOST: sum(not arrived for _, arrived in live + refunds)
        + len(_events_due(world, traffic) - set(events)),
        TWICE: len({key[0] for key, n in versions.items() if n > 1 or automations[key[0]] > 1})
        + sum(n > 1 for n in events.values()),
    }


def is_settled(world: World, traffic: Traffic, seen: Observer) -> bool:
    return not (seen.in_doubt or of_live_changes(world, traffic, seen)[LOST])


def old_orders_sent(world: World, stock: Stock) -> Figures:
    return {"old orders in Brevo": len({*map(bare, stock.old_orders)} & set(world.account.orders))}


def backfill_share(seen: Observer, name: str, until: datetime) -> Figures:
    """Of the calls under the hourly allowance that were made while the backfill was at work."""
    callers = [caller for at, caller in seen.allowance_calls if at <= until]
    return {
        "allowance calls during the backfill": len(callers),
        BACKFILL_SHARE: 100 * callers.count(name) / max(1, len(callers)),
    }


def catalogue_rate(world: World, written_at: Collection[datetime], until: datetime) -> float:
    """In percent of Brevo's limit: from the first write to the last, or to `until` if rows were left then."""
    times = sorted(at for at in written_at if at <= until)
    if len(times) < 2:
        return 0
    end = times[-1] if len(times) == len(world.account.products) else until
    return 100 * (len(times) - 1) / (end - times[0]).total_seconds() / PER_SECOND["products"]["general"]


def _events_due(world: World, traffic: Traffic) -> set[str]:
    shop, idle_since = world.shop, traffic.ends_at - _ABANDONED_AFTER
    return {
        *(f"order_paid-{bare(id_)}" for id_ in traffic.orders),
        *(f"order_refunded-{bare(shop.orders[id_].refunds[0].id)}" for id_ in traffic.refunded),
        *(
            f"checkout_abandoned-{bare(id_)}"
            for id_ in traffic.checkouts
            if shop.checkouts[id_].updated_at <= idle_since
        ),
    }
