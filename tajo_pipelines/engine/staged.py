"""A read between the two halves of a run. One batch is in memory at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tajo_pipelines.engine.items import Item
from tajo_pipelines.engine.reading import Read
from tajo_pipelines.engine.run import Run
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.errors import Refused, Stop
from tajo_pipelines.shopify.source import expecting_shape
from tajo_pipelines.state import runs, staging
from tajo_pipelines.state.staging import Batch


def stage(read: Read) -> None:
    run = read.run

    def put(number: int, batch: Batch) -> None:
        with run.write() as tx:
            staging.put(tx, run.sync.name, run.id, number, batch, run.now())

    for number, batch in enumerate(read):
        run.attempt(put, number, batch)
    run.attempt(run.save_report)


@dataclass(frozen=True)
class StagedRead:
    sync: Sync
    run_id: str
    batches: int

    @classmethod
    def find(cls, sync: Sync, run_id: str) -> "StagedRead":
        with sync.db.read() as tx:
            run = runs.get(tx, run_id, sync.name)
            batches, _ = staging.size(tx, sync.name, run_id)
        if run is None:
            raise Refused(
                "nothing_staged",
                f"This run has read nothing from Shopify for {sync.name}, and a read is not kept for others.",
                "Select both assets, the Shopify one and this one, and launch again.",
            )
        return cls(sync, run_id, batches)

    def load(self, number: int) -> Batch:
        with self.sync.db.read() as tx:
            batch = staging.get(tx, self.sync.name, self.run_id, number)
        if batch is None:
            raise Stop("staging_gone", "The staged read expired or was purged.", "Launch the run again.")
        return batch

    def release(self, run: Run | None = None) -> None:
        """Called by each step that has loaded the read, and gone with the last. A user's step has no run."""
        with run.write() if run else self.sync.db.write() as tx:
            if runs.count_off_reader(tx, self.run_id, self.sync.name) <= 0:
                staging.drop(tx, self.sync.name, self.run_id)
        self.sync.db.scrub()


@dataclass(frozen=True)
class MappedRead:
    """A staged read as what Brevo should hold. Each batch is mapped when it is asked for."""

    staged: StagedRead

    def batches(self, run: Run) -> Iterator[tuple[Batch, list[Item[Any]]]]:
        for number in range(self.staged.batches):
            batch = run.attempt(self.staged.load, number)
            yield batch, map_nodes(self.staged.sync, batch.nodes)


def map_nodes(sync: Sync, nodes: list[dict[str, Any]]) -> list[Item[Any]]:
    with expecting_shape():
        return [sync.kind.map(sync.rule, node) for node in nodes]
