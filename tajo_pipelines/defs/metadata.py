"""What Dagster shows of a run and of a verdict. Counts and times only: no record's content."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

import dagster as dg

from tajo_pipelines.clock import stamp
from tajo_pipelines.engine.kind import Column
from tajo_pipelines.engine.run.lifecycle import ActiveRun
from tajo_pipelines.engine.sweep.sweep_progress import SweepProgress
from tajo_pipelines.health.verdict import Verdict
from tajo_pipelines.runs.steps import in_words

Metadata = dict[str, Any]


def of_day(totals: Counter[str]) -> Metadata:
    """Numbers, so that Dagster plots them."""
    reasons = {label: count for label, count in sorted(totals.items()) if label.startswith("filtered")}
    return {
        "read": totals.total(),
        "delivered": totals["delivered"],
        "unchanged": totals["unchanged"],
        "filtered": sum(reasons.values()),
        "rejected": totals["rejected"],
        **{label: count for label, count in reasons.items() if count},
    }


def of_read(run: ActiveRun) -> Metadata:
    """What a run read. The counts are text, so that Dagster does not plot them as a day's totals."""
    report = run.report
    return {
        "lane": run.lane.value,
        "this run": f"Read {report.read:,}, of which {report.changed:,} were new or changed.",
        "witness": report.count_check or "none",
        "read to the end": report.is_read_whole,
        "Shopify calls": report.calls["shopify_reads"],
    }


def of_delivery(run: ActiveRun) -> Metadata:
    report = run.report
    reasons = "; ".join(f"{name}: {count:,}" for name, count in sorted(report.reasons.items()))
    if_any = {
        "this run's reasons": reasons,
        "opt-outs sent by their own lane": report.withdrawals,
        "missed": report.missed,
        "attempts": report.attempts if report.attempts > 1 else None,
    }
    return {
        "lane": run.lane.value,
        "this run": f"Read {report.read:,}: {in_words(report)}.",
        "changes were delivered up to": _time(report.cursor_before),
        "changes are now delivered up to": _time(report.cursor_after),
        "caught up": report.is_caught_up,
        **_calls(run),
        **{label: value for label, value in if_any.items() if value},
    }


def of_sweep(run: ActiveRun, progress: SweepProgress) -> Metadata:
    differences = [(name, d.found, d.repaired) for name, d in progress.differences.items()]
    return {
        "finished": progress.finished_at is not None,
        "compared": progress.compared,
        "to compare": progress.total or 0,
        "read back from Brevo": progress.read_back,
        **({"note": progress.note} if progress.note else {}),
        "repaired": sum(repaired for _, _, repaired in differences),
        "left to repair": sum(progress.unrepaired.values()),
        "queued for repair": progress.queued,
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
    schema = dg.TableSchema([dg.TableColumn(c.name, c.type, _described(c)) for c in columns])
    return {"dagster/column_schema": schema}


def _described(column: Column) -> str:
    origin = ", ".join(f"`{field}`" for field in column.origin.split(", "))
    return f"{column.description}. From Shopify's {origin}." if column.origin else column.description


def _as_markdown(text: str) -> str:
    """Escape the text, because it may quote a person or a service. Code spans are left as they are."""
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
