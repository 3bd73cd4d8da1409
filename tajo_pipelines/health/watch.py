"""Checking a sync, then alerting and pausing.

Each run does this as it ends, so most of it works with no daemon.
"""

from collections.abc import Collection
from datetime import datetime, timedelta

from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.health import activity, alerts, pause
from tajo_pipelines.health.checks import judge
from tajo_pipelines.health.verdict import Check, Verdict


def watch(sync: Sync, checks: Collection[Check]) -> dict[str, Verdict]:
    verdicts = judge(sync, checks)
    alerts.note(sync, verdicts)
    return verdicts


def after_run(sync: Sync) -> dict[str, Verdict]:
    pause.enforce(sync)
    verdicts = judge(sync)
    # A run may clear the freshness alert, but only the hourly look raises it.
    alerts.note(sync, {n: v for n, v in verdicts.items() if v.passed or n != activity.fresh.__name__})
    alerts.send(sync.host)
    return verdicts


def freshness_slot(now: datetime, minute: int) -> datetime:
    """The latest time at which the hourly look was due."""
    slot = now.replace(minute=minute, second=0, microsecond=0)
    return slot if slot <= now else slot - timedelta(hours=1)
