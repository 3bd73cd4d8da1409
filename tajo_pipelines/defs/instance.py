"""The Dagster instance as a command uses it: the same history as the UI's, with nothing else started."""

from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg
from dagster_postgres.utils import DagsterPostgresException

from tajo_pipelines.defs import private
from tajo_pipelines.defs.storage import dagster_home
from tajo_pipelines.engine.recovery import Liveness
from tajo_pipelines.errors import Retry
from tajo_pipelines.rules.environment import Environment

# One Dagster run can hold a sync, its sweep and passes of its opt-out lane, and each is a run of ours.
SWEEP_SUFFIX = ":sweep"


@contextmanager
def opened(environment: Environment) -> Iterator[dg.DagsterInstance]:
    home, url = dagster_home(environment), environment.dagster_database_url
    settings = {
        "storage": {"postgres": {"postgres_url": url}} if url else {"sqlite": {"base_dir": str(home)}},
        "compute_logs": private.NO_COMPUTE_LOGS,
        "telemetry": {"enabled": False},
    }
    # Without the file, Dagster warns of it wherever DAGSTER_HOME is set.
    (home / "dagster.yaml").touch()
    try:
        instance = dg.DagsterInstance.local_temp(str(home), overrides=settings)
    except DagsterPostgresException:
        cause = "Dagster's database did not answer."
        raise Retry("database_unavailable", cause, "Check that it is up, and TAJO_DATABASE_URL.") from None
    with instance:
        yield instance


def liveness(instance: dg.DagsterInstance) -> Liveness:
    def is_alive(run_id: str) -> bool | None:
        run = instance.get_run_by_id(run_id.partition(":")[0])
        # "Started" proves nothing: it is also what a run says after the whole machine has died.
        return False if run and run.is_finished else None

    return is_alive
