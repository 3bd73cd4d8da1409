"""The job that tries the services for a sync that an outage has paused. A sensor launches it."""

import dagster as dg

from tajo_pipelines.defs import names
from tajo_pipelines.defs.resources import Runs
from tajo_pipelines.defs.runs import run_tags
from tajo_pipelines.defs.runs.logs import LOGGERS
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.runs import resume


@dg.op(name="tajo_probe", required_resource_keys={names.RUNS})
def probe(context: dg.OpExecutionContext, config: run_tags.OneSync) -> None:
    """Reads one record from each service, and resumes the sync if both answer."""
    runs: Runs = getattr(context.resources, names.RUNS)
    sync = runs.project.watched(config.sync)
    with runs.step(sync):
        is_resumed = resume.probe_if_due(sync, context.log)
    runs.tag(sync, context.run_id, "resumed" if is_resumed else "still paused", is_quiet=not is_resumed)


@dg.job(name=names.RESUME_JOB, executor_def=dg.in_process_executor, logger_defs=LOGGERS)
def job() -> None:
    """Resumes a sync that an outage has paused, if `health.resume_after_outage` allows it."""
    probe()


def requests(sync: Sync) -> list[dg.RunRequest]:
    if not resume.is_probe_due(sync):
        return []
    return [run_tags.once_an_interval(sync, probe.name)]
