"""Every use of Dagster's private API, in one place. Tests pin each."""

import time
from collections.abc import Iterator

import dagster as dg
from dagster._core.scheduler.instigation import InstigatorState, InstigatorStatus, ScheduleInstigatorData
from dagster._core.storage import tags
from dagster._core.storage.base_storage import DagsterStorage
from dagster._core.storage.sqlite_storage import DagsterSqliteStorage
from dagster._serdes import ConfigurableClass, ConfigurableClassData

__all__ = ["ConfigurableClass", "ConfigurableClassData", "DagsterSqliteStorage", "DagsterStorage"]

RANGE_START_TAG = tags.ASSET_PARTITION_RANGE_START_TAG
RANGE_END_TAG = tags.ASSET_PARTITION_RANGE_END_TAG
DAEMON_TICK_TAG = tags.SCHEDULED_EXECUTION_TIME_TAG
# Without it, any output marks the run's whole range of partitions.
MARK_BY_HAND_TAG = tags.EXTERNALLY_MANAGED_ASSETS_TAG
NO_COMPUTE_LOGS = {
    "module": "dagster._core.storage.noop_compute_log_manager",
    "class": "NoOpComputeLogManager",
}


def stop_schedules(instance: dg.DagsterInstance, names: set[str]) -> None:
    for state in _schedules(instance, names):
        if state.is_running:
            instance.stop_schedule(state.instigator_origin_id, state.selector_id, None)


def start_schedules(instance: dg.DagsterInstance, names: set[str]) -> None:
    for state in _schedules(instance, names):
        if not state.is_running and isinstance(state.instigator_data, ScheduleInstigatorData):
            # From now on, so that no missed tick is replayed.
            data = ScheduleInstigatorData(state.instigator_data.cron_schedule, time.time())
            instance.update_instigator_state(state.with_status(InstigatorStatus.RUNNING).with_data(data))


def _schedules(instance: dg.DagsterInstance, names: set[str]) -> Iterator[InstigatorState]:
    return (state for state in (instance.all_instigator_state() if names else ()) if state.name in names)


def fail_run(instance: dg.DagsterInstance, run: dg.DagsterRun, why: str) -> None:
    instance.report_run_failed(run, why)


def selected_keys(job: dg.JobDefinition) -> set[dg.AssetKey]:
    return set(job.asset_layer.selected_asset_keys)


def count_loaders(job: dg.JobDefinition, key: dg.AssetKey) -> int:
    """How many of the job's inputs load the asset's value, rather than only wait for it."""
    return sum(
        job.asset_layer.get_asset_key_for_node_input(handle, name) == key
        and not input_.dagster_type.is_nothing
        for handle in job.graph.iterate_node_handles()
        for name, input_ in job.get_node(handle).input_dict.items()
    )


def run_of(context: dg.OutputContext | dg.InputContext) -> dg.DagsterRun:
    return context.step_context.dagster_run


def job_of(context: dg.OutputContext) -> dg.JobDefinition:
    return context.step_context.job_def
