"""What Dagster shows of a run and of a verdict. Counts and times only: no record's content."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

import dagster as dg

from tajo_pipelines.clock import stamp
from tajo_pipelines.engine.kind import Column
from tajo_pipelines.engine.lifecycle import ActiveRun
from tajo_pipelines.engine.sweep import SweepProgress
from tajo_pipelines.health.verdict import Verdict

Metadata = dict[str, Any]


def of_read(run: ActiveRun) -> Metadata:
    report = run.report
    return {
        "lane": run.lane.value,
        "read": report.read,
        "new or changed": report.changed,
        "witness": report.witness or "none",
        "read to the end": report.is_read_whole,
        "Shopify calls": report.calls["shopify_reads"],
    }


def of_delivery(run: ActiveRun) -> Metadata:
    report = run.report
    reasons = [(*name.split(": "), count) for name, count in sorted(report.reasons.items())]
    return {
        "lane": run.lane.value,
        "read": report.read,
        **report.counts(),
        **_table("reasons", ("outcome", "reason", "records"), reasons),
        "withdrawals sent ahead": report.withdrawals,
        "cursor before": _time(report.cursor_before),
        "cursor after": _time(report.cursor_after),
        "caught up": report.is_caught_up,
        **_calls(run),
        "attempts": report.attempts,
    }


def of_sweep(run: ActiveRun, progress: SweepProgress) -> Metadata:
    differences = [(name, d.found, d.repaired) for name, d in progress.differences.items()]
    return {
        "finished": progress.finished_at is not None,
        "compared": progress.compared,
        "to compare": progress.total or 0,
        "repaired": sum(repaired for _, _, repaired in differences),
        "left to repair": sum(progress.unrepaired.values()),
        **_table("differences", ("difference", "found", "repaired"), differences),
        **_calls(run),
    }


def of_verdict(verdict: Verdict) -> Mapping[str, Any]:
    """The arguments that a check's result and a sensor's evaluation have in common."""
    is_error = verdict.severity == "error"
    return {
        "passed": verdict.passed,
        "severity": dg.AssetCheckSeverity.ERROR if is_error else dg.AssetCheckSeverity.WARN,
        "description": _as_markdown(verdict.summary),
        "metadata": {"expected": verdict.expected, "actual": verdict.actual},
    }


def of_columns(columns: Iterable[Column]) -> Metadata:
    schema = dg.TableSchema([dg.TableColumn(c.name, c.type, c.description) for c in columns])
    return {"dagster/column_schema": schema}


def _as_markdown(text: str) -> str:
    """It may quote a person or a service. Only code spans, which Markdown leaves alone, keep their marks."""
    return re.sub(r"(`[^`]+`)|[\\`*_\[\]<>&~|]", lambda m: m[1] or f"\\{m[0]}", " ".join(text.split()))


def _calls(run: ActiveRun) -> Metadata:
    calls = run.report.calls
    return {
        "Shopify calls": calls["shopify_reads"],
        "Brevo reads": calls["brevo_reads"],
        "Brevo writes": calls["brevo_writes"],
    }


def _table(label: str, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> Metadata:
    records = [dg.TableRecord(dict(zip(columns, row, strict=True))) for row in rows]
    return {label: dg.MetadataValue.table(records)} if rows else {}


def _time(moment: datetime | None) -> str:
    return stamp(moment) if moment else "none"
