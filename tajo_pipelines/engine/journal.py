"""Reserve the key, make the call, settle the record: every write to Brevo goes through here."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from tajo_pipelines.calls import with_quick_retries
from tajo_pipelines.engine.items import Delivery, Result, fingerprint
from tajo_pipelines.engine.judge import is_broken, judge, state_after
from tajo_pipelines.errors import InDoubt, Stop, TajoError
from tajo_pipelines.state import ledger, records
from tajo_pipelines.state.records import Outcome
from tajo_pipelines.state.schema import Tx, slices

if TYPE_CHECKING:
    from tajo_pipelines.engine.run import Run

Deliveries = Sequence[Delivery[Any]]
Settlement = tuple[Delivery[Any], Result]
Also = Callable[[Tx], object]
"""Further state to write in the same transaction."""


class Journal:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._writing: set[str] = set()
        self._new_rejections: list[str] = []
        self.on_settled: Callable[[int], None] = lambda count: None

    def sift(self, deliveries: Deliveries) -> list[Delivery[Any]]:
        """Settle those that need no call, and return the rest."""
        run = self._run
        waiting = [delivery for delivery in deliveries if delivery.result is None]
        for part in slices(waiting):
            ids = [delivery.item.record_id for delivery in part]
            with run.write() as tx:
                states, doubted = records.get_many(tx, run.book, ids), ledger.doubted(tx, run.sync.name, ids)
                for delivery in part:
                    delivery.state = states.get(delivery.item.record_id)
                    delivery.is_in_doubt = delivery.item.record_id in doubted
                settled = [(delivery, result) for delivery in part if (result := judge(delivery))]
                self._record(tx, settled)
            for delivery, result in settled:
                delivery.result = result
            self.on_settled(len(settled))
        return [delivery for delivery in waiting if delivery.result is None]

    @contextmanager
    def calling(
        self,
        deliveries: Deliveries,
        action: str,
        *,
        is_sensitive: bool = False,
        intent: Also = lambda tx: None,
        undo: Also = lambda tx: None,
    ) -> Iterator[None]:
        """Wrap one write. From here until they are settled, the deliveries are in doubt."""
        run, now = self._run, self._run.now()
        self._charge(deliveries)
        keys = [self._key(delivery) for delivery in deliveries]
        reservations = [
            ledger.Reservation(key, run.sync.name, delivery.item.record_id, action, is_sensitive, now)
            for key, delivery in zip(keys, deliveries, strict=True)
        ]
        with run.write() as tx:
            intent(tx)
            ledger.reserve(tx, reservations)
            # The version counts as seen from now on, so that no older one can follow it.
            records.save(tx, run.book, [state_after(d, Result(Outcome.PENDING), now) for d in deliveries])
        were_sure = [(key, d) for key, d in zip(keys, deliveries, strict=True) if not d.is_in_doubt]
        for delivery in deliveries:
            delivery.is_in_doubt = True
        try:
            yield
        except InDoubt:
            raise
        except TajoError:
            # Any other error of ours means that the call had no effect.
            with suppress(TajoError):
                with run.write() as tx:
                    ledger.cancel(tx, [key for key, _ in were_sure])
                    if is_sensitive:
                        ledger.clear_sensitive(tx, keys)
                    undo(tx)
                for _, delivery in were_sure:
                    delivery.is_in_doubt = False
            raise

    def settle(self, settlements: Sequence[Settlement], also: Also = lambda tx: None) -> None:
        if not settlements:
            return

        def commit() -> None:
            with self._run.write() as tx:
                also(tx)
                self._record(tx, settlements)

        # Giving up at a dropped database connection would leave a confirmed write to be sent again.
        with_quick_retries(commit, self._run)
        with self._run.counting:
            for delivery, result in settlements:
                delivery.result = result
                self._writing.discard(delivery.item.record_id)
                was_rejected = delivery.state and delivery.state.outcome == Outcome.REJECTED
                if result.outcome is Outcome.REJECTED and not was_rejected:
                    self._new_rejections.append(delivery.item.record_id)
            self.on_settled(len(settlements))

    def reject(self, delivery: Delivery[Any], refusal: TajoError) -> None:
        self.settle([(delivery, Result(Outcome.REJECTED, refusal.code, refusal.cause))])

    @property
    def may_prove_broken(self) -> bool:
        return self._is_broken(threshold=1)

    def stop_if_broken(self) -> None:
        run, rejected = self._run, self._new_rejections
        if not self._is_broken(run.sync.rule.health.broken_after_rejections):
            return
        with run.write() as tx:
            example = records.get_many(tx, run.book, rejected[-1:])[rejected[-1]].detail
            # The records are probably sound, so the next run sends them again.
            records.change(tx, run.book, rejected, outcome=Outcome.PENDING, settled_hash=None)
        raise Stop(
            "broken_sync",
            f"Brevo rejected {len(rejected)} records, most of this run's writes. The last: {example}",
            "Run `tajo doctor`. If the records are at fault, raise health.broken_after_rejections.",
        )

    def _is_broken(self, threshold: int) -> bool:
        # The records of a refused batch have no answer of their own yet.
        answered = self._run.report.writes - len(self._writing)
        return is_broken(len(self._new_rejections), answered, threshold)

    def _charge(self, deliveries: Deliveries) -> None:
        """A record counts once against the budget, however many calls it takes."""
        with self._run.counting:
            if new := {delivery.item.record_id for delivery in deliveries} - self._writing:
                self._run.budget.check(writes=len(new))
                self._run.report.writes += len(new)
                self._writing |= new

    def _key(self, delivery: Delivery[Any]) -> str:
        run, item = self._run, delivery.item
        record = (item.record_id, item.updated_at, item.payload_hash)
        return fingerprint(run.sync.name, run.publication.digest, delivery.place, record)

    def _record(self, tx: Tx, settlements: Sequence[Settlement]) -> None:
        run, now = self._run, self._run.now()
        current = [(d, result) for d, result in settlements if result.outcome is not Outcome.STALE]
        records.save(tx, run.book, [state_after(d, result, now) for d, result in current])
        answered = [d.item.record_id for d, result in current if d.is_in_doubt and not result.is_put_off]
        ledger.close(tx, run.sync.name, answered, now)
