"""Resuming a sync that an outage has paused, once both services answer again."""

import logging

from tajo_pipelines.brevo import contacts
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.errors import TajoError
from tajo_pipelines.health import outage, watch
from tajo_pipelines.state.sync import runs, syncs
from tajo_pipelines.state.sync.syncs import PausedBy, Publication


def is_probe_due(sync: Sync) -> bool:
    with sync.db.read() as tx:
        due_at = outage.next_probe_at(tx, sync)
    return due_at is not None and due_at <= sync.clock.now()


def probe_if_due(sync: Sync, log: logging.Logger) -> bool:
    """True if the sync was resumed. A probe makes three or four reads, and no write."""
    if not is_probe_due(sync):
        return False
    with sync.db.write() as tx:
        published = syncs.get(tx, sync.name)
        probes = outage.probes_of(tx, sync).model_copy(update={"last_at": sync.clock.now()})
        outage.PROBES.save(tx, sync.name, probes)
    try:
        _probe(sync, published)
    except TajoError as error:
        log.warning("%s stays paused. %s", sync.name, error)
        return False
    with sync.db.write() as tx:
        resumed = {"paused_at": None, "pause_reason": None, "paused_by": None, "resumed_at": sync.clock.now()}
        # A person may have paused it during the probe, and that pause stands.
        if not syncs.change_if_paused_by(
            tx, sync.name, PausedBy.FAILURES, published_after_run=runs.last_id(tx), **resumed
        ):
            return False
        outage.PROBES.save(tx, sync.name, probes.model_copy(update={"resumes": probes.resumes + 1}))
    log.info("Both services answer again, so %s has resumed.", sync.name)
    watch.after_run(sync)
    return True


def _probe(sync: Sync, published: Publication) -> None:
    with Connection(sync) as connection:
        connection.prove(published)
        connection.reader.page(None, at_most=1)
        contacts.page(connection.brevo, 0, limit=1)
