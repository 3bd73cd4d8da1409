"""The job that delivers a stopped sync's opt-outs, and the sensor that launches it."""

import warnings
from contextlib import suppress

import dagster as dg

from tajo_pipelines.defs import names
from tajo_pipelines.defs.resources import LoadProject, Runs
from tajo_pipelines.defs.runs import run_tags
from tajo_pipelines.defs.runs.logs import LOGGERS
from tajo_pipelines.errors import TajoError
from tajo_pipelines.runs import opt_outs
from tajo_pipelines.words import counted

# Dagster passes this parameter itself when it binds a sensor to its job, and then warns of it.
warnings.filterwarnings("ignore", "Parameter `owners`", dg.BetaWarning)


@dg.op(name="tajo_deliver_opt_outs", required_resource_keys={names.RUNS})
def deliver(context: dg.OpExecutionContext, config: run_tags.OneSync) -> None:
    """Reads consent from Shopify, and blocks in Brevo whoever has withdrawn it. It writes nothing else."""
    runs: Runs = getattr(context.resources, names.RUNS)
    sync = runs.project.watched(config.sync)
    with runs.step(sync):
        done = opt_outs.run_alone(sync, runs.caller(context.run_id, context.log))
        if done is None:
            return context.log.info(f"{sync.name} has no opt-out lane now, or another run is working on it.")
        context.log.info(
            f"Opt-outs of {sync.name}: {done.delivered:,} delivered, {done.waiting:,} still waiting."
        )
        is_quiet = not (done.delivered or done.error)
        runs.tag(sync, context.run_id, f"{counted(done.delivered, 'opt-out')} delivered", is_quiet=is_quiet)
        if done.error:
            raise done.error
    with suppress(TajoError):
        runs.report_checks(sync)
    return None


@dg.job(name=names.OPT_OUTS_JOB, executor_def=dg.in_process_executor, logger_defs=LOGGERS)
def job() -> None:
    """Delivers the opt-outs of one sync that is not delivering them itself."""
    deliver()


def sensor(load: LoadProject) -> dg.SensorDefinition:
    @dg.sensor(
        name=f"{names.OPT_OUTS_JOB}_sensor",
        job=job,
        minimum_interval_seconds=30,
        default_status=dg.DefaultSensorStatus.RUNNING,
        description="Once an interval, launches the opt-out lane of each sync that is a draft, is paused by "
        "failures, waits for a person, is missing from tajo.yaml, or has had no run. "
        "Only `tajo pause` holds opt-outs back.",
    )
    def launch(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        queued = dg.RunsFilter(job_name=names.OPT_OUTS_JOB, statuses=[dg.DagsterRunStatus.QUEUED])
        waiting = {run.tags.get(run_tags.SYNC_TAG) for run in context.instance.get_runs(queued)}
        with load() as project:
            project.save_settings()
            due = [
                sync
                for name, sync in project.with_missing().items()
                if name not in waiting and opt_outs.needs_own_run(sync)
            ]
        if not due:
            return dg.SensorResult(skip_reason="Every sync is delivering its own opt-outs.")
        return dg.SensorResult(run_requests=[run_tags.once_an_interval(sync, deliver.name) for sync in due])

    return launch
