"""The check that webhooks still arrive.

Without it nobody would notice, because polling delivers the same changes later.
"""

from datetime import timedelta

from tajo_pipelines.clock import stamp
from tajo_pipelines.health.facts import Facts
from tajo_pipelines.health.verdict import Verdict

_RUNS_TO_WARN = 3
_RUNS_LOOKED_AT = 200
_GIVEN_UP_AFTER = timedelta(days=30)
_ERASURE_PATIENCE = timedelta(hours=6)
_EXPECTED = "Each change announced by a webhook"


def webhooks_arriving(facts: Facts) -> Verdict:
    """If webhooks are in use, they announce the changes that polling finds, and their erasures get done."""
    if (asked_at := facts.oldest_erasure) and facts.now - asked_at > _ERASURE_PATIENCE:
        actual = f"Shopify asked for an erasure at {stamp(asked_at)}, and it is not finished."
        return Verdict(False, "Erasures done", actual, f"Run `tajo tick {facts.name}` to see why.")
    heard = facts.webhooks_heard
    if heard is None or facts.now - heard.last_at > _GIVEN_UP_AFTER:
        return Verdict(
            True, _EXPECTED, "Webhooks are not in use. Polling finds every change.", severity="warning"
        )
    ticks = facts.scheduled_successes(_RUNS_LOOKED_AT)
    # Count the runs that found unannounced changes: since the last webhook, or in a row while some arrive.
    since_last = [
        tick for tick in ticks if tick.started_at > heard.last_at and tick.report.missed_by_webhooks
    ]
    in_a_row = [tick for tick in ticks[:_RUNS_TO_WARN] if tick.report.missed_by_webhooks]
    missed = max(since_last, in_a_row, key=len)
    if len(missed) < _RUNS_TO_WARN:
        return Verdict(
            True, _EXPECTED, f"The last webhook arrived at {stamp(heard.last_at)}.", severity="warning"
        )
    return Verdict(
        False,
        _EXPECTED,
        f"Polling keeps finding changes that no webhook announced. The last came at {stamp(heard.last_at)}.",
        "Nothing is lost, but changes wait for the schedule. Check that `tajo listen` is running and can be "
        "reached, and that the app has the secret and the topics that it prints.",
        "warning",
    )
