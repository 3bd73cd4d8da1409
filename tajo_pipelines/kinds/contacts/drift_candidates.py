"""Which customers may differ from Brevo, judged from the sweep's listing and with no call."""

from collections.abc import Sequence
from datetime import datetime

from tajo_pipelines.audience import block_ownership
from tajo_pipelines.audience.desired import DesiredContact
from tajo_pipelines.audience.directory import Directory
from tajo_pipelines.audience.people import People
from tajo_pipelines.audience.plan import plan
from tajo_pipelines.audience.step import Step
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.items import Result
from tajo_pipelines.kinds.contacts.differences import BARRED


def drift_candidates(
    connection: Connection, directory: Directory, desired: Sequence[DesiredContact], read_at: datetime
) -> set[str]:
    """The customers for whom the consent table would write or report something.

    The listing may be hours old, so each candidate is looked up afresh before anything is said of it.
    """
    people = People.load(connection, desired)
    stored = people.states()
    listed = directory.at(list({*people.hashes.values(), *stored}))
    views = people.views(block_ownership.reconciled(stored, listed), listed)
    now, hasher = connection.sync.clock.now(), connection.sync.db.hasher
    return {
        person.customer_id
        for person, view in zip(desired, views, strict=True)
        if _needs_attention(plan(person, view, read_at, now, hasher))
    }


def _needs_attention(planned: Step | Result) -> bool:
    if isinstance(planned, Result):
        return planned.reason in BARRED
    return bool(planned.body) or planned.result is None or planned.result.reason in BARRED
