"""The transactions around every write to Brevo: skip what is unchanged, reserve a key, settle it.

Each method takes deliveries and returns them as they stand afterwards.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from tajo_pipelines.calls import Supervisor, with_quick_retries
from tajo_pipelines.clock import Clock
from tajo_pipelines.engine.counting import changes_to_totals
from tajo_pipelines.engine.items import Delivery, Result, fingerprint
from tajo_pipelines.engine.lease import HeldLease
from tajo_pipelines.engine.outcomes import outcome_without_call, state_after, trusts_delivery_key
from tajo_pipelines.engine.writer import Answer, Write
from tajo_pipelines.state import ledger, records, totals
from tajo_pipelines.state.records import Outcome, RecordScope, RecordState
from tajo_pipelines.state.schema import Tx, slices

Deliveries = Sequence[Delivery[Any]]


@dataclass(frozen=True, slots=True)
class Sent:
    """What became of a reserved write."""

    write: Write
    answer: Answer | None = None
    was_called: bool = False
    is_in_doubt: bool = False

    @property
    def had_no_effect(self) -> bool:
        return self.answer.is_refused if self.answer else not self.is_in_doubt


class Ledger:
    def __init__(
        self,
        lease: HeldLease,
        scope: RecordScope,
        digest: str | None,
        clock: Clock,
        supervisor: Supervisor,
        *,
        is_appended: bool,
    ) -> None:
        self._lease = lease
        self._scope = scope
        self._digest = digest
        self._clock = clock
        self._supervisor = supervisor
        self._is_appended = is_appended

    def skip_unchanged(self, deliveries: Deliveries) -> list[Delivery[Any]]:
        """Load each record's state, and settle those that need no call."""
        return [delivery for part in slices(deliveries) for delivery in self._skip_unchanged(part)]

    def reserve(self, wave: Sequence[Write]) -> list[Write]:
        """Reserve the keys, and return the writes that may go. Until they are settled, they are in doubt."""
        now, name = self._clock.now(), self._scope.sync
        with self._lease.write() as tx:
            claimed = [write for write in wave if write.claim(tx)]
            pairs = [(write, delivery) for write in claimed for delivery in write.deliveries]
            keys = [
                ledger.Reservation(
                    self._key(d, write),
                    name,
                    d.record_id,
                    write.action,
                    write.is_sensitive,
                    now,
                    payload_hash=d.item.payload_hash,
                    summary=d.item.summary,
                )
                for write, d in pairs
            ]
            ledger.reserve(tx, keys)
            # Save the version as seen now, so that an older version cannot be written after it.
            records.save(tx, self._scope, [state_after(d, Result(Outcome.PENDING), now) for _, d in pairs])
        return claimed

    def settle(self, wave: Sequence[Sent]) -> list[Delivery[Any]]:
        """Record what became of each reserved write."""
        deliveries = [_after_call(delivery, sent) for sent in wave for delivery in sent.write.deliveries]

        def commit() -> None:
            with self._lease.write() as tx:
                for sent in wave:
                    self._end_call(tx, sent)
                self._record(tx, deliveries)

        if wave:
            # Retry if the database connection drops. Otherwise a write that Brevo confirmed would be sent
            # again.
            with_quick_retries(commit, self._supervisor)
        return deliveries

    def settle_without_call(self, todo: Mapping[str, Delivery[Any]], answer: Answer) -> list[Delivery[Any]]:
        """Record what a writer found out by reading."""
        deliveries = [_answered(todo[id_], answer) for id_ in {**answer.progress, **answer.results}]
        if answer.results or answer.saves:
            with self._lease.write() as tx:
                for save in answer.saves:
                    save(tx)
                self._record(tx, deliveries)
        reloaded = self.skip_unchanged([todo[id_] for id_ in answer.reloads])
        return deliveries + [_count_as_delivered(d, before=todo[d.record_id]) for d in reloaded]

    def take_back_rejections(self, deliveries: Deliveries) -> None:
        """Have the next run send these records again. A refused opt-out stays listed as rejected."""
        ordinary = [delivery.record_id for delivery in deliveries if not delivery.item.is_withdrawal]
        with self._lease.write() as tx:
            records.change(tx, self._scope, [d.record_id for d in deliveries], settled_hash=None)
            records.change(tx, self._scope, ordinary, outcome=Outcome.PENDING)

    def _skip_unchanged(self, deliveries: Deliveries) -> list[Delivery[Any]]:
        ids = [delivery.record_id for delivery in deliveries]
        with self._lease.write() as tx:
            states, doubted = (
                records.get_many(tx, self._scope, ids),
                ledger.doubted(tx, self._scope.sync, ids),
            )
            loaded = [
                Delivery(
                    d.item,
                    d.read_at,
                    d.is_forced,
                    states.get(d.record_id),
                    d.record_id in doubted,
                    self._is_appended,
                    d.is_started,
                )
                for d in deliveries
            ]
            results = [outcome_without_call(delivery) for delivery in loaded]
            keys = {
                self._key(d): n for n, d in enumerate(loaded) if not results[n] and trusts_delivery_key(d)
            }
            for key in ledger.confirmed(tx, list(keys)):
                results[keys[key]] = Result(Outcome.UNCHANGED)
            sifted = [
                replace(d, result=result) if result else d for d, result in zip(loaded, results, strict=True)
            ]
            self._record(tx, sifted, states)
        return sifted

    def _end_call(self, tx: Tx, sent: Sent) -> None:
        write = sent.write
        if sent.had_no_effect:
            ledger.cancel(tx, [self._key(d, write) for d in write.deliveries if not d.is_in_doubt])
            if write.is_sensitive:
                ledger.clear_sensitive(tx, [self._key(d, write) for d in write.deliveries])
            write.undo(tx)
        elif sent.answer and write.is_preparation:
            ledger.close_keys(tx, [self._key(d, write) for d in write.deliveries], self._clock.now())
        elif sent.answer is None:
            ledger.note_unanswered(tx, [self._key(d, write) for d in write.deliveries], self._clock.now())
        for save in sent.answer.saves if sent.answer else ():
            save(tx)

    def _record(self, tx: Tx, deliveries: Deliveries, stored: Mapping[str, RecordState] = {}) -> None:
        """Save the results. `stored` has the states that this very transaction loaded, if any."""
        now: datetime = self._clock.now()
        # By id, because a page may list a record twice.
        settled = {
            d.record_id: (d, d.result)
            for d in deliveries
            if d.result and d.result.outcome is not Outcome.STALE
        }
        self._save(
            tx, [(stored.get(d.record_id), state_after(d, result, now)) for d, result in settled.values()]
        )
        totals.add(tx, self._scope, changes_to_totals(settled.values()))
        answered = [(d, result) for d, result in settled.values() if _ends_doubt(d, result)]
        confirmed = {
            d.record_id: self._key(d) for d, result in answered if result.outcome is Outcome.DELIVERED
        }
        ledger.close(tx, self._scope.sync, [d.record_id for d, _ in answered], now, confirmed)

    def _save(self, tx: Tx, changes: Sequence[tuple[RecordState | None, RecordState]]) -> None:
        """Save the states.

        In a re-read most differ only in their read time, so one statement updates all of those.
        """
        changed, only_read = [], defaultdict(list)
        for before, after in changes:
            if before and before == after._replace(read_at=before.read_at):
                only_read[after.read_at].append(after.record_id)
            else:
                changed.append(after)
        records.save(tx, self._scope, changed)
        for read_at, ids in only_read.items():
            records.change(tx, self._scope, ids, read_at=read_at)

    def _key(self, delivery: Delivery[Any], write: Write | None = None) -> str:
        """The delivery key: one version of one record, under one published rule."""
        item, step = delivery.item, write.action if write and write.is_preparation else None
        return fingerprint(
            self._scope.sync, self._digest, item.record_id, item.updated_at, item.payload_hash, step
        )


def _ends_doubt(delivery: Delivery[Any], result: Result) -> bool:
    if delivery.is_appended and result.outcome is not Outcome.DELIVERED:
        return False
    return delivery.is_in_doubt and not result.is_put_off


def _count_as_delivered(delivery: Delivery[Any], before: Delivery[Any]) -> Delivery[Any]:
    """A write in doubt that turns out to have landed was a delivery."""
    result, state = delivery.result, delivery.state
    has_landed = state and state.written_at != (before.state and before.state.written_at)
    if result and result.outcome is Outcome.UNCHANGED and before.is_in_doubt and has_landed:
        return replace(delivery, result=replace(result, outcome=Outcome.DELIVERED))
    return delivery


def _answered(delivery: Delivery[Any], answer: Answer, **changes: Any) -> Delivery[Any]:
    id_ = delivery.record_id
    progress = answer.progress.get(id_, delivery.progress)
    return replace(delivery, result=answer.results.get(id_), progress=progress, **changes)


def _after_call(delivery: Delivery[Any], sent: Sent) -> Delivery[Any]:
    is_untouched = sent.had_no_effect or (sent.answer is not None and sent.write.is_preparation)
    return _answered(
        delivery,
        sent.answer or Answer(),
        is_in_doubt=delivery.is_in_doubt or not is_untouched,
        is_started=delivery.is_started or sent.was_called,
    )
