"""The contacts sweep finds what polling cannot see: deletions, merges, silent changes, and edits in Brevo."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from tajo_pipelines.audience import consent_history, losses
from tajo_pipelines.audience.addresses import spellings
from tajo_pipelines.audience.desired import DesiredContact
from tajo_pipelines.audience.differences import CUSTOMER_GONE
from tajo_pipelines.audience.directory import Directory
from tajo_pipelines.audience.lookup import ContactLookup
from tajo_pipelines.audience.snapshots import value_hash
from tajo_pipelines.engine import lanes
from tajo_pipelines.engine.failures import MOST_SET_ASIDE
from tajo_pipelines.engine.items import Chunk, Forecast, Item
from tajo_pipelines.engine.mapping import gone_among
from tajo_pipelines.engine.sweep import REJECTED, Difference, Sweep
from tajo_pipelines.errors import Retry
from tajo_pipelines.kinds.contacts.differences import classify, is_due
from tajo_pipelines.kinds.contacts.drift_candidates import drift_candidates
from tajo_pipelines.kinds.contacts.forecast import look_ahead, number_refusal, without_number
from tajo_pipelines.kinds.contacts.mapping import map_gone
from tajo_pipelines.kinds.contacts.rule import ContactsRule
from tajo_pipelines.state import contacts, cursors, directory, ledger, records, sweep_results
from tajo_pipelines.state.records import Outcome, RecordState
from tajo_pipelines.state.runs import Lane

_LIST_BREVO, _COMPARE, _FIND_GONE, _BLOCK_GONE = range(4)

Customers = Sequence[Item[DesiredContact]]


class ContactsSweep:
    def __init__(self, rule: ContactsRule, sweep: Sweep) -> None:
        self._rule = rule
        self._sweep = sweep
        self._connection = sweep.connection
        self._db = sweep.sync.db
        self._directory = Directory(sweep.connection, sweep.lease, is_pinned=True)

    def chunks(self) -> Iterator[Chunk]:
        sweep = self._sweep
        if sweep.is_at(_LIST_BREVO):
            self._directory.start_over()
            sweep.move_on()
        if sweep.is_at(_COMPARE):
            while not self._directory.read_page():
                sweep.stop_at_budget()
                yield Chunk()
            for items, read_at in sweep.walk(None, "ID"):
                yield from self._compare(items, read_at)
        if sweep.is_at(_FIND_GONE):
            self._weigh_losses()
            yield from self._find_gone()
        if sweep.is_at(_BLOCK_GONE):
            yield from self._block_gone()

    def _compare(self, items: Customers, read_at: datetime) -> Iterator[Chunk]:
        sweep = self._sweep
        with self._db.read() as tx:
            met = sweep_results.met(tx, sweep.scope, [item.record_id for item in items])
            items = [item for item in items if item.record_id not in met]
            known = records.get_many(tx, sweep.record_scope, [item.record_id for item in items])
            doubted = {reservation.record_id for reservation in ledger.in_doubt(tx, sweep.sync.name)}
            cursor = cursors.get(tx, sweep.sync.name, Lane.SCHEDULED)
        compared = self._as_deliverable([item for item in items if not item.rejection], known)
        with sweep.lease.write() as tx:
            consent_history.note(tx, self._connection.account_id, ((i.desired, read_at) for i in compared))
        candidates = drift_candidates(
            self._connection, self._directory, [i.desired for i in compared], read_at
        )
        ahead, unreadable = self._look_ahead(
            [item for item in compared if item.record_id in candidates.drifted], read_at
        )

        polled_since = lanes.next_since(cursor, self._rule.overlap)
        differences: dict[str, Difference | None] = {item.record_id: None for item in items}
        due = [item for item in items if item.rejection]
        for item in compared:
            id_ = item.record_id
            if id_ in ahead:
                differences[id_] = classify(item, ahead[id_], known.get(id_), polled_since)
            if (
                id_ in doubted
                or id_ in unreadable
                or id_ in candidates.outdated
                or is_due(item, ahead.get(id_), known.get(id_))
            ):
                due.append(item)
        differences |= {
            item.record_id: REJECTED for item in due if item.rejection or item.record_id in unreadable
        }
        owners = self._owners_at(due)
        yield sweep.repair(differences, due, read_at)
        # A customer who used to have one of these addresses has just lost their contact, and may need a new
        # one.
        if displaced := sorted(owners - self._owners_at(due)):
            yield sweep.repair({}, *sweep.read_by_ids(displaced))

    def _look_ahead(self, items: Customers, read_at: datetime) -> tuple[dict[str, Forecast], set[str]]:
        """Forecast each customer.

        Those whom Brevo fails to look up are returned apart, for the delivery loop to judge.
        """
        unreadable: set[str] = set()
        while True:
            asked = [item for item in items if item.record_id not in unreadable]
            try:
                lookup = ContactLookup(self._connection, self._directory.find)
                found = lookup.fetch([item.desired for item in asked])
                # Save this even if the sweep only reports. Otherwise a mass deletion would raise no finding.
                with self._sweep.lease.write() as tx:
                    for save in found.saves:
                        save(tx)
                return {
                    item.record_id: look_ahead(self._connection, item.desired, view, read_at)
                    for item, view in zip(asked, found.views, strict=True)
                }, unreadable
            except Retry as error:
                unreadable |= set(error.record_ids)
                if not error.record_ids or len(unreadable) > MOST_SET_ASIDE:
                    raise

    def _owners_at(self, items: Customers) -> set[str]:
        emails = [item.desired.email for item in items if not item.rejection and item.desired.email]
        addresses = [self._db.hasher(spelling) for email in emails for spelling in spellings(email)]
        with self._db.read() as tx:
            states = contacts.at_addresses(tx, self._connection.account_id, addresses)
        return {state.customer_id for state in states if state.customer_id and not state.is_released}

    def _as_deliverable(self, items: Customers, known: dict[str, RecordState]) -> Customers:
        """Leave out a number that Brevo has refused, unless whoever held it has let it go."""
        refused = {
            item.record_id: (why, value_hash(self._db.hasher, "SMS", item.desired.attributes.get("SMS")))
            for item in items
            if (why := number_refusal(item, known.get(item.record_id)))
        }
        with self._db.read() as tx:
            in_use = directory.numbers_in_use(
                tx, self._directory.scope, [number for _, number in refused.values()]
            )
        still = {
            id_: why for id_, (why, number) in refused.items() if why == "number_refused" or number in in_use
        }
        return [
            without_number(item, still[item.record_id]) if item.record_id in still else item for item in items
        ]

    def _weigh_losses(self) -> None:
        sweep = self._sweep
        day_before = sweep.progress.began_at - timedelta(hours=self._rule.sweep.every_hours)
        since = (sweep.previous and sweep.previous.finished_at) or day_before
        losses.weigh(
            self._connection, sweep.lease, [self._rule.list_id, *self._rule.conditional_list_ids], since
        )

    def _find_gone(self) -> Iterator[Chunk]:
        """Ask by id for each customer that we know and the listing left out."""
        sweep = self._sweep
        for unmet in sweep.unmet():
            if ids := [state.record_id for state in unmet if not self._is_known_gone(state)]:
                present, read_at = sweep.read_by_ids(ids)
                sweep.note(dict.fromkeys(gone_among(ids, present), CUSTOMER_GONE))
                yield from self._compare(present, read_at)

    def _is_known_gone(self, state: RecordState) -> bool:
        gone = map_gone(self._rule, state.record_id, state.updated_at)
        is_settled = state.outcome != Outcome.REJECTED and state.settled_hash == gone.payload_hash
        return is_settled or state.reason == "erased"

    def _block_gone(self) -> Iterator[Chunk]:
        for known, read_at in self._sweep.with_difference(CUSTOMER_GONE):
            items = [map_gone(self._rule, id_, state.updated_at) for id_, state in known.items()]
            yield self._sweep.repair(dict.fromkeys(known, CUSTOMER_GONE), items, read_at)
