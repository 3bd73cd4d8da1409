"""A project as Dagster definitions. Building them calls no service, and reads state only after a mistake."""

from pathlib import Path

import dagster as dg

from tajo_pipelines.defs import assets, checks, io_managers, names, schedules
from tajo_pipelines.defs.jobs import opt_outs, resume, webhooks
from tajo_pipelines.defs.resources import LoadProject, runs_resource
from tajo_pipelines.defs.runs.logs import LOGGERS
from tajo_pipelines.defs.sensors import sensors
from tajo_pipelines.project import Project
from tajo_pipelines.rules.environment import Environment


def joinable(path: Path | str | None = None) -> dg.Definitions:
    config = Environment.load(path, or_readable=True).config
    return definitions_of(lambda: Project.load(config, or_last_valid=True))


def standalone() -> dg.Definitions:
    """The definitions for a code location that holds only Tajo.

    Steps share one process, which saves ten seconds a run.
    """
    own = dg.Definitions(executor=dg.in_process_executor, loggers=LOGGERS)
    return dg.Definitions.merge(joinable(), own)


def definitions_of(load: LoadProject) -> dg.Definitions:
    declared = load()
    syncs = list(declared.syncs.values())
    shops = list(dict.fromkeys(sync.shop.domain for sync in syncs))
    timed = [
        make(sync, shops.index(sync.shop.domain), load)
        for sync in syncs
        for make in (schedules.sync_schedule, schedules.sweep_schedule)
    ]
    return dg.Definitions(
        assets=[
            make(s) for s in syncs for make in (assets.source_asset, assets.target_asset, assets.sweep_asset)
        ],
        asset_checks=[step for sync in syncs for step in checks.asset_checks(sync)],
        jobs=[*(schedule.job for schedule in timed), opt_outs.job, resume.job, webhooks.job],
        schedules=timed,
        sensors=[*sensors(declared, load), opt_outs.sensor(load), webhooks.sensor(load)],
        resources={
            names.RUNS: runs_resource(load),
            names.STAGING_IO_MANAGER: io_managers.staging_io_manager,
            names.BREVO_IO_MANAGER: io_managers.brevo_io_manager,
        },
    )
