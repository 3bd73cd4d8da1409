"""The staging IO manager stores a read; the Brevo IO manager delivers it."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

import dagster as dg

from tajo_pipelines.defs import lanes, metadata, names, private
from tajo_pipelines.defs.resources import Runs
from tajo_pipelines.engine.lanes import Days
from tajo_pipelines.engine.reading import Read
from tajo_pipelines.engine.staged import MappedRead, StagedRead
from tajo_pipelines.errors import TajoError
from tajo_pipelines.health import watch
from tajo_pipelines.operations import running
from tajo_pipelines.operations.frames import as_frame


class StagingIOManager(dg.IOManager):
    def __init__(self, runs: Runs) -> None:
        self._runs = runs

    def handle_output(self, context: dg.OutputContext, obj: Read) -> None:
        run = obj.run
        run.log = context.log
        delivers = names.target_key(obj.sync) in private.selected_keys(private.job_of(context))
        with self._runs.step(obj.sync, lambda: metadata.of_read(run)), run.ending_on_error():
            running.read(obj, self._runs.is_alive, delivers=delivers)
            self._runs.note_staged(obj.sync, run.id)
            _mark(context, run.report.days_read, metadata.of_read(run))

    def load_input(self, context: dg.InputContext) -> Any:
        """The Brevo asset streams the batches. A user's own asset gets them as one DataFrame."""
        sync = self._runs.project.sync(context.asset_key.path[0])
        with self._runs.step(sync):
            staged = StagedRead.find(sync, private.run_of(context).run_id)
            if context.dagster_type.typing_type is StagedRead:
                return staged
            self._runs.note_loaded(sync, staged.run_id)
            return as_frame(staged)


class BrevoIOManager(dg.IOManager):
    def __init__(self, runs: Runs) -> None:
        self._runs = runs

    def handle_output(self, context: dg.OutputContext, obj: MappedRead) -> None:
        sync = obj.staged.sync
        with self._runs.step(sync):
            run = self._runs.rejoin(sync, obj.staged.run_id, context.log)
        try:
            with self._runs.step(sync, lambda: metadata.of_delivery(run)), run.ending_on_error():
                running.write(run, obj, self._runs.is_alive)
        finally:
            # Even after a failure, the cursor has passed these days and no later run will mark them.
            _mark(context, run.report.days_delivered, metadata.of_delivery(run))
            self._runs.label(run)
        with suppress(TajoError):
            watch.after_run(sync)

    def load_input(self, context: dg.InputContext) -> Any:
        raise dg.Failure("A Brevo asset has no value to load. Name it in `deps` to run after it.")


def _mark(context: dg.OutputContext, days: Days | None, shown: metadata.Metadata) -> None:
    """A run that may stop short marks just the days that it covered. Dagster marks any other's range."""
    context.add_output_metadata(shown)
    if not lanes.marks_by_hand(private.run_of(context)):
        return
    if days is None:
        context.log_event(dg.AssetObservation(context.asset_key, metadata=shown))
        return
    first, last = days
    for day in (first + timedelta(days=n) for n in range((last - first).days + 1)):
        # The counts are the run's, so one day carries them and the plots count them once.
        counts = shown if day == last else None
        context.log_event(dg.AssetMaterialization(context.asset_key, partition=str(day), metadata=counts))


@dg.io_manager(required_resource_keys={names.RUNS}, description="Keeps a read in the state database.")
def staging_io_manager(context: dg.InitResourceContext) -> StagingIOManager:
    return StagingIOManager(getattr(context.resources, names.RUNS))


@dg.io_manager(
    required_resource_keys={names.RUNS}, description="Reserves a key, writes, and settles the key."
)
def brevo_io_manager(context: dg.InitResourceContext) -> BrevoIOManager:
    return BrevoIOManager(getattr(context.resources, names.RUNS))
