"""The job that deals with a shop's webhooks, and the sensor that launches it."""

from datetime import timedelta

import dagster as dg

from tajo_pipelines.defs import lanes, names
from tajo_pipelines.defs.logs import LOGGERS, NO_DEBUG_LINES
from tajo_pipelines.defs.resources import LoadProject, Runs
from tajo_pipelines.errors import TajoError
from tajo_pipelines.operations import running, webhook_runs

_SHOP_TAG = "tajo/shop"
_ON_ITS_WAY = [dg.DagsterRunStatus[name] for name in ("QUEUED", "NOT_STARTED", "STARTING", "STARTED")]
# A run that has died stays "started", and must not hold the next one back for long.
_LONGEST_RUN = timedelta(minutes=5)


class OneShop(dg.Config):
    shop: str
    """A name under `shops` in tajo.yaml."""


@dg.op(name="tajo_deliver_webhooks", required_resource_keys={names.RUNS})
def deliver(context: dg.OpExecutionContext, config: OneShop) -> None:
    """Reads again each record that a webhook named, and delivers it. Contacts go before orders."""
    runs: Runs = getattr(context.resources, names.RUNS)
    every = runs.project.with_missing().values()
    syncs = sorted(
        (s for s in every if s.rule.shop == config.shop), key=lambda s: s.kind.schedule_offset_minutes
    )
    failures = []
    for sync in syncs:
        try:
            if run := webhook_runs.deliver_inbox(sync, context.run_id, runs.is_alive, context.log):
                context.log.info(f"{sync.name}: {running.in_words(run.report)}.")
                runs.tag(sync, context.run_id, running.in_words(run.report), is_quiet=False)
            if erased := webhook_runs.erase_redacted(sync, every, runs.is_alive):
                context.log.info(f"{sync.name}: customers erased at Shopify's request: {erased:,}.")
        except TajoError as error:
            failures.append((sync, error))
    if failures:
        with runs.step(failures[0][0]):
            raise failures[0][1]
    # The partitions' totals have what it did, so the run itself need not be kept.
    context.instance.add_run_tags(context.run_id, {lanes.QUIET_TAG: "true"})


@dg.job(name=names.WEBHOOKS_JOB, executor_def=dg.in_process_executor, logger_defs=LOGGERS)
def job() -> None:
    """Delivers the changes that one shop's webhooks have announced. It moves no cursor."""
    deliver()


def sensor(load: LoadProject) -> dg.SensorDefinition:
    @dg.sensor(
        name=f"{names.WEBHOOKS_JOB}_sensor",
        job=job,
        minimum_interval_seconds=2,
        default_status=dg.DefaultSensorStatus.RUNNING,
        description="Launches one run for each shop whose webhooks are waiting. `tajo listen` takes them.",
    )
    def launch(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        with load() as project:
            every = project.with_missing().values()
            due = {sync.rule.shop: sync.name for sync in every if webhook_runs.is_due(sync)}
            since = project.host.clock.now() - _LONGEST_RUN
        if not due:
            return dg.SensorResult(skip_reason="No webhook is waiting.")
        recent = dg.RunsFilter(job_name=names.WEBHOOKS_JOB, statuses=_ON_ITS_WAY, created_after=since)
        busy = {run.tags.get(_SHOP_TAG) for run in context.instance.get_runs(recent)}
        requests = [
            dg.RunRequest(
                run_config={"ops": {deliver.name: {"config": {"shop": shop}}}, **NO_DEBUG_LINES},
                tags={_SHOP_TAG: shop, lanes.SYNC_TAG: sync_name},
            )
            for shop, sync_name in due.items()
            if shop not in busy
        ]
        return dg.SensorResult(requests, None if requests else "A run is on its way already.")

    return launch
