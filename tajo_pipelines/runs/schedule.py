"""What state knows of a sync's Dagster schedule, so that the checks need not ask Dagster."""

from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.state.sync import syncs


def may_be_off(sync: Sync) -> bool:
    """False if Dagster has never run here, which spares a command the seconds that loading it takes."""
    environment = sync.host.environment
    return bool(environment.dagster_database_url) or (environment.home / "dagster").exists()


def note(sync: Sync, *, is_off: bool) -> None:
    with sync.db.write() as tx:
        published = syncs.get(tx, sync.name)
        if published.digest and is_off != (published.schedule_off_at is not None):
            now = sync.clock.now()
            change = {"schedule_off_at": now} if is_off else {"schedule_off_at": None, "resumed_at": now}
            syncs.change(tx, sync.name, **change)
