"""The job that works through a sync's queue between ticks, and the sensor that launches it."""

from datetime import timedelta

import dagster as dg

from tajo_pipelines.defs import names
from tajo_pipelines.defs.resources import LoadProject, Runs
from tajo_pipelines.defs.runs import run_tags
from tajo_pipelines.defs.runs.logs import LOGGERS, NO_DEBUG_LINES
from tajo_pipelines.runs import steps
from tajo_pipelines.webhooks import queue_runs

_ON_ITS_WAY = [dg.DagsterRunStatus[name] for name in ("QUEUED", "NOT_STARTED", "STARTING", "STARTED")]
# A run that has died stays "started", and must not hold the next one back for long. One that is still at work
# after this time holds the lease, which has the same effect.
_LONGEST_START = timedelta(minutes=5)


@dg.op(name="tajo_deliver_webhooks", required_resource_keys={names.RUNS})
def deliver(context: dg.OpExecutionContext, config: run_tags.OneSync) -> None:
    """Reads each due record again and delivers it, and then does the erasures that Shopify has asked for."""
    runs: Runs = getattr(context.resources, names.RUNS)
    sync = runs.project.watched(config.sync)
    with runs.step(sync):
        if run := queue_runs.deliver_due(sync, runs.caller(context.run_id, context.log)):
            context.log.info(f"{sync.name}: {steps.in_words(run.report)}.")
            runs.tag(sync, context.run_id, steps.in_words(run.report), is_quiet=False)
        if erased := queue_runs.erase_redacted(sync, runs.project.with_missing().values(), runs.is_alive):
            context.log.info(f"{sync.name}: customers erased at Shopify's request: {erased:,}.")
    # The partitions' totals have what it did, so the run itself need not be kept.
    context.instance.add_run_tags(context.run_id, {run_tags.QUIET_TAG: "true"})


@dg.job(name=names.WEBHOOKS_JOB, executor_def=dg.in_process_executor, logger_defs=LOGGERS)
def job() -> None:
    """Delivers what is due for one sync: webhooks, put-off records and repairs. It moves no cursor."""
    deliver()


def sensor(load: LoadProject) -> dg.SensorDefinition:
    @dg.sensor(
        name=f"{names.WEBHOOKS_JOB}_sensor",
        job=job,
        minimum_interval_seconds=2,
        default_status=dg.DefaultSensorStatus.RUNNING,
        description="Launches a run for each sync that has due records, such as those that webhooks name.",
    )
    def launch(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        with load() as project:
            due = [name for name, sync in project.with_missing().items() if queue_runs.is_due(sync)]
            since = project.host.clock.now() - _LONGEST_START
        if not due:
            return dg.SensorResult(skip_reason="Nothing is due.")
        recent = dg.RunsFilter(job_name=names.WEBHOOKS_JOB, statuses=_ON_ITS_WAY, created_after=since)
        busy = {run.tags.get(run_tags.SYNC_TAG) for run in context.instance.get_runs(recent)}
        requests = [
            dg.RunRequest(
                run_config={"ops": {deliver.name: {"config": {"sync": name}}}, **NO_DEBUG_LINES},
                tags={run_tags.SYNC_TAG: name},
            )
            for name in due
            if name not in busy
        ]
        return dg.SensorResult(requests, None if requests else "A run is on its way already.")

    return launch
