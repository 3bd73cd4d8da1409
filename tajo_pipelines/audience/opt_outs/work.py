"""The lane's work: scan consent and record who lacks it, then read by id and block those who may need it."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial

from tajo_pipelines.audience import consent_history
from tajo_pipelines.audience.consent import CHANNELS, Consent
from tajo_pipelines.audience.customers import MERELY_MISSING
from tajo_pipelines.audience.desired import DesiredContact
from tajo_pipelines.audience.opt_outs.plan import may_need_block
from tajo_pipelines.audience.opt_outs.timing import EVERYONE, RECENT, owner_of, recent_cursor, unfinished
from tajo_pipelines.audience.opt_outs.writer import OptOuts, hold_syncs, item_of
from tajo_pipelines.audience.people import People, owned_by_customer
from tajo_pipelines.clock import seconds
from tajo_pipelines.engine import absences, lanes, publication
from tajo_pipelines.engine.budget import Budget
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.guard import CallGuard
from tajo_pipelines.engine.items import Chunk, Item, Result, deliveries_of
from tajo_pipelines.engine.lease import HeldLease
from tajo_pipelines.engine.mapping import map_each, read_by_ids
from tajo_pipelines.engine.scan import Scanner
from tajo_pipelines.engine.writer import SaveState
from tajo_pipelines.errors import Unreadable
from tajo_pipelines.state import cursors, inbox, withdrawals
from tajo_pipelines.state.inbox import Task
from tajo_pipelines.state.records import Outcome
from tajo_pipelines.state.schema import Tx, slices
from tajo_pipelines.state.syncs import Publication

_MOST_NAMED = 5_000


class OptOutWork:
    def __init__(
        self,
        flow: OptOuts,
        published: Publication,
        connection: Connection,
        lease: HeldLease,
        guard: CallGuard,
        budget: Budget,
        log: logging.Logger,
        *,
        reads_everyone: bool,
    ) -> None:
        self._flow = flow
        self._published = published
        self._owner = owner_of(published)
        self._connection = connection
        self._sync = connection.sync
        self._lease = lease
        self._guard = guard
        self._budget = budget
        self._log = log
        self._scans = [RECENT, EVERYONE] if reads_everyone else [RECENT]
        self._tried: set[str] = set()

    def chunks(self) -> Iterator[Chunk]:
        """What has changed lately goes first. The daily read of everyone uses what is left of the budget."""
        with self._lease.write() as tx:
            rejected = withdrawals.rejected_by_sync(
                tx, self._owner, publication.record_scope(self._published)
            )
            now = self._sync.clock.now()
            withdrawals.take_over(tx, self._owner, rejected, now)
            withdrawals.start_waiting(tx, self._owner, unfinished(tx, self._published), now)
        yield from self._named_by_webhooks()
        while self._scans:
            yield from self._scan(self._scans[0])
            self._scans.pop(0)

    def _named_by_webhooks(self) -> Iterator[Chunk]:
        """The customers that webhooks have named.

        They stay in the inbox, because only the sync itself handles deletions.
        """
        with self._sync.db.read() as tx:
            entries = inbox.oldest(tx, self._owner.sync, Task.READ, _MOST_NAMED, only_unchecked=True)
        for some in slices(entries, 250):
            items, read_at = read_by_ids(self._connection, self._flow, [entry.record_id for entry in some])
            people = [item.desired for item in items if item.desired]
            self._record(people, read_at, partial(inbox.mark_checked, entries=some))
            yield from self._waiting()

    def _scan(self, name: str) -> Iterator[Chunk]:
        with self._sync.db.read() as tx:
            cursor = (
                recent_cursor(tx, self._published)
                if name == RECENT
                else cursors.get(tx, self._owner.sync, name)
            )
        read = self._sync.rule.read
        since = lanes.next_since(cursor, seconds(read.overlap_seconds)) if name == RECENT else None
        scanner = Scanner(self._connection.reader, read, self._guard, self._log, cursor, (since, None))
        try:
            for batch in scanner.batches():
                people = [
                    item.desired
                    for item in map_each(self._flow, self._sync.rule, batch.nodes)
                    if item.desired
                ]
                self._record(
                    people,
                    batch.read_at,
                    partial(
                        cursors.save, sync=self._owner.sync, lane=name, cursor=batch.cursor_after or cursor
                    ),
                )
                yield from self._waiting()
                if not scanner.is_finished:
                    self._budget.require_reads_left()
        except Unreadable:
            with self._lease.write() as tx:
                cursors.save(tx, self._owner.sync, name, cursor.model_copy(update={"scan": None}))
            raise

    def _record(self, desired: Sequence[DesiredContact], read_at: datetime, save_place: SaveState) -> None:
        """Record every missing consent, even one that needs no write, and list those who may need a block."""
        people = People.load(self._connection, desired)
        with self._lease.write() as tx:
            self._note_missing_consent(tx, desired, read_at)
        # Once this is saved, no sync can make them mailable from older data. So the state that is loaded next
        # is complete.
        states = people.states()
        owned = owned_by_customer(states)
        unconsenting = [
            person
            for person in people.desired
            if may_need_block(person, [states[a] for a in people.addresses_of(person, owned) if a in states])
        ]
        candidates = _without_mass_absence(unconsenting)
        with self._lease.write() as tx:
            withdrawals.start_waiting(tx, self._owner, candidates, self._sync.clock.now())
            save_place(tx)
        self._tried -= set(candidates)

    def _note_missing_consent(self, tx: Tx, desired: Sequence[DesiredContact], read_at: datetime) -> None:
        hold_syncs(tx, self._owner.account_id)
        consent_history.note(tx, self._owner.account_id, ((person, read_at) for person in desired))
        for channel in CHANNELS:
            ids = [person.customer_id for person in desired if person.consent(channel) is not Consent.GIVEN]
            withdrawals.record(tx, self._owner, channel, ids, read_at)

    def _waiting(self) -> Iterator[Chunk]:
        """Read each waiting customer by id. Shopify's lists can lag, but a read by id is current."""
        with self._sync.db.read() as tx:
            waiting = [id_ for id_ in withdrawals.waiting(tx, self._owner) if id_ not in self._tried]
        for ids in slices(waiting, 250):
            present, read_at = read_by_ids(self._connection, self._flow, ids)
            items: dict[str, Item[DesiredContact]] = {id_: item_of(DesiredContact(id_)) for id_ in ids}
            items |= {item.record_id: item for item in present}
            with self._lease.write() as tx:
                self._note_missing_consent(
                    tx, [item.desired for item in items.values() if item.desired], read_at
                )
            self._tried |= set(ids)
            deliveries = deliveries_of(list(items.values()), read_at, is_forced=True)
            yield Chunk(deliveries, advance=self._note_results, on_stop=self._note_results)

    def _note_results(self, results: Mapping[str, Result]) -> None:
        refused = {
            id_: result.reason for id_, result in results.items() if result.outcome is Outcome.REJECTED
        }
        in_brevo = (Outcome.DELIVERED, Outcome.UNCHANGED)
        done = [
            id_ for id_, result in results.items() if result.outcome in in_brevo and not result.is_put_off
        ]
        with self._lease.write() as tx:
            withdrawals.end_waiting(tx, self._owner, done)
            withdrawals.note_refusals(tx, self._owner, refused)


def _without_mass_absence(people: Sequence[DesiredContact]) -> list[str]:
    """Their ids. Many missing addresses or phones may be a bad read, so the sync's guard judges those."""
    missing = [person.customer_id for person in people if person.note == MERELY_MISSING]
    stated = [person.customer_id for person in people if person.note != MERELY_MISSING]
    return stated if len(missing) >= absences.FEWEST else stated + missing
