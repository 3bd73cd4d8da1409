"""Checks for large changes that someone probably made by mistake. Tajo cannot tell, so it asks a person."""

from datetime import timedelta

from tajo_pipelines.audience.consent import CHANNELS
from tajo_pipelines.audience.consent_history import swings
from tajo_pipelines.audience.emptied_lists import KEPT_FOR
from tajo_pipelines.clock import stamp
from tajo_pipelines.engine import siblings
from tajo_pipelines.engine.kind import absence_words
from tajo_pipelines.health.facts import Facts
from tajo_pipelines.health.verdict import Verdict

_DAY = timedelta(days=1)
# In a tiny shop, a few changes are a large share.
_FEWEST_CHANGES = 20


def consent_steady(facts: Facts) -> Verdict:
    """No large share of customers has changed its consent within a day, as happens when an app is faulty."""
    limit = facts.settings.max_consent_change_share
    expected = f"At most {limit:.0%} change one way in a day"
    found = [
        f"{swing.changed:,} of {swing.among:,} {swing.what} ({channel})"
        for channel in CHANNELS
        for swing in swings(facts.consent_changes(channel, facts.now - _DAY))
        if swing.changed >= _FEWEST_CHANGES and swing.changed > limit * swing.among
    ]
    if not found:
        return Verdict(True, expected, "No mass change of consent in the last day.")
    fix = (
        "Tajo goes on following Shopify. See whether an app or an import did this. If so, "
        "correct it there, and "
        f"send no campaign meanwhile; `tajo pause {facts.name}` stops every write. This clears after a day."
    )
    return Verdict(False, expected, f"Within a day, {'; '.join(found)}.", fix)


def audience_intact(facts: Facts) -> Verdict:
    """No large share of a list has been deleted, or taken off it, in Brevo."""
    expected = f"At most {facts.sync.rule.sweep.max_removed_share:.0%} of a list lost between sweeps"
    if not facts.lost_subscribers:
        return Verdict(True, expected, "No sweep has found a mass deletion.")
    actual = (
        f"Subscribers who were deleted or taken off a list in Brevo at once: {len(facts.lost_subscribers):,}."
    )
    fix = (
        f"If that was a mistake, run `tajo retry {facts.name} --recreate-deleted`. If it was meant, raise "
        f"sweep.max_removed_share, or this clears after {KEPT_FOR.days} days."
    )
    return Verdict(False, expected, actual, fix)


def no_mass_absence(facts: Facts) -> Verdict:
    """No large share of records has gone missing from Shopify, or lost a value, within a day."""
    expected = f"At most {facts.sync.rule.sweep.max_vanished_share:.0%} lose the same thing in a day"
    if not facts.mass_absences:
        return Verdict(True, expected, "No removal is waiting for a person.")
    found = " ".join(each.in_words(absence_words(facts.sync.kind)) for each in facts.mass_absences)
    fix = (
        f"If that is right, run `tajo accept {facts.name}`. If not, mend the cause and run "
        f"`tajo reconcile {facts.name} --repair`."
    )
    return Verdict(False, expected, f"{found} That may be a bad read, so Tajo is holding it back.", fix)


def sent_once(facts: Facts) -> Verdict:
    """Nothing else is sending the same records: no second sync, and no run that state has forgotten."""
    expected = "One sync, whose state knows all that it sent"
    others = siblings.siblings(facts.publication, facts.publications)
    if twin := next((other.sync for other in others if other.sync in facts.sync.host.terms), None):
        fix = "Take one out of tajo.yaml, and run `tajo state forget` with its name."
        return Verdict(False, expected, siblings.duplicate_problem(facts.sync, twin), fix)
    ahead_at = facts.account.found_ahead_at
    if ahead_at and facts.now - ahead_at < _DAY:
        actual = (
            f"At {stamp(ahead_at)}, Brevo had orders that state knew nothing of. They were not sent again."
        )
        fix = (
            "After a restored backup that is expected: repeat each `tajo erase` since the backup. "
            "Otherwise, another tool is sending the same orders."
        )
        return Verdict(False, expected, actual, fix, "warning")
    return Verdict(True, expected, "No second sync, and Brevo was not ahead of state.")
