"""The doctor's comparison of this machine's clock with a service's."""

from datetime import timedelta

from tajo_pipelines.clock import span
from tajo_pipelines.engine.report.findings import Level, Notes

_TOLERATED = timedelta(seconds=30)


def note_clock_skew(notes: Notes, service: str, ahead_by: timedelta | None) -> None:
    if ahead_by and abs(ahead_by) > _TOLERATED:
        way = "ahead of" if ahead_by > timedelta(0) else "behind"
        notes.add(
            Level.WARNING,
            "clock_skew",
            f"This machine's clock is {span(abs(ahead_by))} {way} {service}'s. Tajo goes by the services' "
            "own times where it can, but schedules and leases follow this clock.",
            "Switch on time synchronisation (NTP).",
        )
