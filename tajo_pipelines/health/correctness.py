"""Checks on whether what a sync read and wrote is right."""

from datetime import timedelta

from tajo_pipelines.clock import stamp
from tajo_pipelines.engine.sweep import Difference
from tajo_pipelines.health.facts import Facts
from tajo_pipelines.health.verdict import Verdict
from tajo_pipelines.state.records import Outcome

# A sweep may take a whole interval itself, so one is overdue only after two.
_OVERDUE_INTERVALS = 2


def read_complete(facts: Facts) -> Verdict:
    """The last read ended without an error, and Shopify's own count and newest record bear it out."""
    run = facts.last_read
    if run is None:
        return Verdict(True, "A sound read", "Nothing has been read yet.")
    report = run.report
    if report.witness is None:
        return Verdict(False, "A sound read", f"The last read failed. {run.error}", is_alerting=False)
    expected = f"The {report.witness_expected:,} that Shopify counts"
    if report.witness == "unreadable":
        return Verdict(False, expected, f"{report.witness_seen:,} listed. {run.error}")
    if not report.is_read_whole:
        return Verdict(True, expected, f"{report.witness_seen:,} listed so far, before the budget or limit.")
    return Verdict(True, expected, f"{report.witness_seen:,} listed: {report.witness}.")


def counts_add_up(facts: Facts) -> Verdict:
    """Every record that the last delivering run read has exactly one outcome."""
    run = facts.last_run
    if run is None or not (run.report.outcomes.total() or run.report.is_caught_up):
        return Verdict(True, "One outcome for each record", "The last run delivered nothing.")
    report = run.report
    return Verdict(
        report.outcomes.total() == report.read and min(report.counts().values()) >= 0,
        f"{report.read:,} outcomes",
        f"{report.outcomes.total():,} outcomes for {report.read:,} records.",
        f"Run `tajo reconcile {facts.name}` to see whether any record was missed.",
    )


def nobody_mailable_without_consent(facts: Facts) -> Verdict:
    """No withdrawal was refused by Brevo, or found by the last sweep and left unrepaired."""
    sweep = facts.last_sweep
    left = sweep.unrepaired if sweep else {}
    missed = left.get(Difference.MISSED_WITHDRAWAL, 0) + left.get(Difference.CUSTOMER_GONE, 0)
    swept = f"{missed:,} left by the last sweep" if sweep else "no sweep has finished yet"
    return Verdict(
        not (missed or facts.failed_withdrawals),
        "0 withdrawals undelivered",
        f"Withdrawals: {facts.failed_withdrawals:,} refused by Brevo; {swept}.",
        f"Run `tajo reconcile {facts.name} --repair`, then `tajo records {facts.name} --outcome rejected`.",
    )


def rejection_rate(facts: Facts) -> Verdict:
    """Few of the records that belong in Brevo stand rejected."""
    rejected, limit = facts.outcomes[Outcome.REJECTED], facts.settings.max_rejected_share
    total = rejected + facts.outcomes[Outcome.DELIVERED] + facts.outcomes[Outcome.UNCHANGED]
    share = rejected / total if total else 0
    return Verdict(
        share <= limit,
        f"At most {limit:.1%}",
        f"{share:.1%} rejected: {rejected:,} of {total:,}.",
        f"See `tajo records {facts.name} --outcome rejected`, mend them, and run `tajo retry {facts.name}`.",
    )


def brevo_matches(facts: Facts) -> Verdict:
    """The last sweep read Brevo back, and left no difference from Shopify that is ours to repair."""
    expected, sweep = "0 differences left", facts.last_sweep
    fix = f"Run `tajo reconcile {facts.name} --repair`."
    if sweep and sweep.stopped:
        return Verdict(False, expected, sweep.stopped)
    if sweep and sweep.unrepaired:
        left = ", ".join(f"{count:,} {name}" for name, count in sweep.unrepaired.items())
        return Verdict(False, expected, f"The last sweep left {left}.", fix)
    since = (sweep.finished_at if sweep else facts.publication.published_at) or facts.now
    if facts.now - since > _OVERDUE_INTERVALS * timedelta(hours=facts.sync.rule.sweep.every_hours):
        return Verdict(False, expected, f"No sweep has finished since {stamp(since)}.", fix, "warning")
    if sweep is None:
        return Verdict(True, expected, "No sweep has finished yet, so nothing has been compared.")
    return Verdict(True, expected, f"The sweep that ended at {stamp(since)} left none.")
