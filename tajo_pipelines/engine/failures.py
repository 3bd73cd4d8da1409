"""Telling a bad record from an outage or a broken sync. Pure.

One bad record is rejected, and the rest go on. An outage rejects nobody.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from tajo_pipelines.engine.items import Delivery, Result
from tajo_pipelines.errors import InDoubt, Retry, Stop
from tajo_pipelines.state.delivery.records import Outcome

BREVO_ERROR = "brevo_error"
IN_DOUBT = "in_doubt"
ALLOWANCE_SPENT = "allowance_spent"
_FAILURES_TO_REJECT = 3
# If more records than this fail in one attempt, it is an outage, and the rest are not tried.
MOST_SET_ASIDE = 20


class FailingRecords:
    """The records for which Brevo answers HTTP 500. Each is set aside, and tried once in each attempt."""

    def __init__(self) -> None:
        self._failed_in: defaultdict[str, set[int]] = defaultdict(set)
        self._errors: dict[str, Retry] = {}
        self._others_served: set[str] = set()
        self._has_been_answered = False

    def note_failure(self, error: Retry, attempt: int) -> None:
        for record_id in error.record_ids if error.is_server_error else ():
            self._failed_in[record_id].add(attempt)
            self._errors[record_id] = error

    def note_write_answered(self) -> None:
        self._others_served.update(list(self._failed_in))
        self._has_been_answered = True

    def is_blip(self, error: Retry) -> bool:
        """True for a lost reply that follows an answered write. A busy run meets many, in no outage."""
        was_answered, self._has_been_answered = self._has_been_answered, False
        return was_answered and isinstance(error, InDoubt) and not error.is_server_error

    def lets_others_go_on(self, error: Retry, attempt: int) -> bool:
        """True if the run should go on at once with the other records, rather than wait."""
        set_aside = sum(attempt in attempts for attempts in self._failed_in.values())
        return error.is_server_error and bool(error.record_ids) and set_aside <= MOST_SET_ASIDE

    def is_set_aside(self, record_id: str, attempt: int) -> bool:
        return max(self._failed_in.get(record_id, ()), default=0) >= attempt

    def error_of(self, record_id: str) -> Retry:
        return self._errors[record_id]

    def proven_bad(self, failing: Sequence[Delivery[Any]], total_attempts: int) -> dict[str, Result]:
        """Reject records that kept failing while Brevo took other writes, or did so in an earlier run."""
        return {
            d.record_id: self._rejection(d.record_id)
            for d in failing
            if (d.state and d.state.reason == BREVO_ERROR)
            or (d.record_id in self._others_served and self._kept_failing(d.record_id, total_attempts))
        }

    def lone_failure(
        self, failing: Sequence[Delivery[Any]], attempt: int, total_attempts: int
    ) -> dict[str, Result]:
        """Reject a record that was the only one to fail, at the last attempt.

        A quiet shop has no other write to compare with. There, a record that fails alone is to blame.
        """
        first = failing[0]
        is_alone = len({id(self._errors[delivery.record_id]) for delivery in failing}) == 1
        is_out_of_attempts = attempt >= total_attempts and self._kept_failing(first.record_id, total_attempts)
        # A write in doubt is tried once in each run, and an earlier run has tried this one already.
        has_failed_before = first.state is not None and first.state.reason == IN_DOUBT
        if is_alone and (is_out_of_attempts or has_failed_before):
            return {delivery.record_id: self._rejection(delivery.record_id) for delivery in failing}
        return {}

    def _kept_failing(self, record_id: str, total_attempts: int) -> bool:
        return len(self._failed_in[record_id]) >= min(_FAILURES_TO_REJECT, total_attempts)

    def _rejection(self, record_id: str) -> Result:
        return Result(Outcome.REJECTED, BREVO_ERROR, self._errors[record_id].cause)


def broken_sync(
    new_rejections: Sequence[Delivery[Any]], *, received: int, answered: int, threshold: int
) -> tuple[Stop, list[Delivery[Any]]] | None:
    """The error and the records, if so many were rejected that the fault is probably the sync's."""
    unmapped = [delivery for delivery in new_rejections if delivery.item.rejection]
    refused = [delivery for delivery in new_rejections if not delivery.item.rejection]
    causes: Mapping[str, tuple[list[Delivery[Any]], int]] = {
        "Brevo rejected {} records, most of this run's writes.": (refused, answered),
        "{} records could not be mapped, most of those that this run read.": (unmapped, received),
    }
    for cause, (rejected, among) in causes.items():
        if len(rejected) >= threshold and len(rejected) * 2 > among:
            last = rejected[-1].result
            fix = "Run `tajo doctor`. If the records are at fault, raise health.broken_after_rejections."
            return Stop(
                "broken_sync", f"{cause.format(len(rejected))} The last: {last and last.detail}", fix
            ), rejected
    return None
