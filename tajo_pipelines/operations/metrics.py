"""The syncs' status in Prometheus's text format."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from tajo_pipelines.engine.publication import Stage
from tajo_pipelines.operations.status import SyncStatus
from tajo_pipelines.state.delivery.records import Outcome


def as_text(statuses: Sequence[SyncStatus], unsent_alerts: int, now: datetime) -> str:
    return generate_latest(_Metrics(statuses, unsent_alerts, now)).decode()


@dataclass(frozen=True)
class _Metrics(Collector):
    statuses: Sequence[SyncStatus]
    unsent_alerts: int
    now: datetime

    def collect(self) -> Iterator[GaugeMetricFamily]:
        lag = _gauge("lag_seconds", "How far the scheduled cursor is behind.")
        success = _gauge("last_success_timestamp_seconds", "When a scheduled run last succeeded.")
        state = _gauge("state", "1 for the state that the sync is in.", "state")
        findings = _gauge("findings", "How many checks are failing.", "severity")
        failing = _gauge("check_failing", "1 for each check that is failing.", "check", "severity")
        records = _gauge("records", "Records, by their latest outcome.", "outcome")
        opt_out = _gauge(
            "oldest_opt_out_seconds", "How long the oldest undelivered opt-out has waited, or 0."
        )
        for status in self.statuses:
            name = status.sync
            if status.lag_seconds is not None:
                lag.add_metric([name], status.lag_seconds)
            if status.last_success_at:
                success.add_metric([name], status.last_success_at.timestamp())
            for stage in Stage:
                state.add_metric([name, stage], status.state == stage)
            for severity in ("warning", "error"):
                findings.add_metric([name, severity], sum(f.severity == severity for f in status.findings))
            for finding in status.findings:
                failing.add_metric([name, finding.check, finding.severity], 1)
            for outcome in Outcome:
                if outcome is not Outcome.STALE:
                    records.add_metric([name, outcome], status.records.get(outcome, 0))
            opt_out.add_metric(
                [name], max(0, (self.now - (status.oldest_opt_out_at or self.now)).total_seconds())
            )
        yield from (lag, success, state, findings, failing, records, opt_out)
        yield GaugeMetricFamily(
            "tajo_unsent_alerts", "Alerts that are waiting to be sent.", self.unsent_alerts
        )


def _gauge(name: str, description: str, *labels: str) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"tajo_{name}", description, labels=["sync", *labels])
