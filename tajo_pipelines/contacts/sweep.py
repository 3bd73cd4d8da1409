"""The contacts sweep: what polling cannot see. Deletions, merges, silent changes, and edits made in Brevo."""

from collections.abc import Sequence
from datetime import datetime

from tajo_pipelines.clock import seconds
from tajo_pipelines.contacts.directory import Directory
from tajo_pipelines.contacts.forecast import look_ahead, number_refusal, was_rejected, without_number
from tajo_pipelines.contacts.mapping import Wanted, map_gone
from tajo_pipelines.contacts.memory import value_hash
from tajo_pipelines.contacts.rule import ContactsRule
from tajo_pipelines.contacts.suspects import suspects
from tajo_pipelines.engine import lanes
from tajo_pipelines.engine.items import Forecast, Item
from tajo_pipelines.engine.sweep import Difference, Sweep, read_afresh
from tajo_pipelines.errors import Stop
from tajo_pipelines.state import contacts, cursors, directory, ledger, records, swept
from tajo_pipelines.state.records import Outcome, RecordState
from tajo_pipelines.state.runs import Lane

_LIST_BREVO, _COMPARE, _FIND_GONE, _BLOCK_GONE = range(4)
# In a tiny shop, a few deletions are a large share.
_FEWEST_IMPLAUSIBLE = 10
_WRITING = {"create", "update", "block", "unblock", "rename", "release"}
_BARRED = {
    "subscribed_but_blocked": Difference.SUBSCRIBED_BUT_BLOCKED,
    "sms_blocked": Difference.SUBSCRIBED_BUT_BLOCKED,
    "contact_deleted": Difference.CONTACT_DELETED,
}


def classify(
    item: Item[Wanted], ahead: Forecast, state: RecordState | None, polled_since: datetime | None
) -> Difference | None:
    """Name the difference between what Brevo has and should have. Pure."""
    if state and state.updated_at > item.updated_at:
        return None  # a newer version went out after this one was read
    if ahead.action not in _WRITING:
        return _BARRED.get(ahead.reason or "")
    is_unread = state is None or state.updated_at < item.updated_at
    if is_unread and polled_since and item.updated_at >= polled_since:
        return Difference.WAITING
    if ahead.action == "block":
        return Difference.MISSED_WITHDRAWAL
    if was_rejected(item, state):
        return Difference.REJECTED
    if ahead.action == "create":
        return Difference.MISSING
    was_sent = state is not None and state.confirmed_hash == item.payload_hash
    return Difference.ATTRIBUTE_DROPPED if ahead.blanks and was_sent else Difference.DRIFTED


def is_due(item: Item[Wanted], ahead: Forecast | None, state: RecordState | None) -> bool:
    """Whether to deliver it: Brevo is wrong, or our record of it is. Pure."""
    if state is None or state.settled_hash != item.payload_hash or state.outcome == Outcome.REJECTED:
        return True
    if ahead is None:
        return state.reason in _BARRED
    return ahead.action in _WRITING or (
        ahead.reason != state.reason and not _BARRED.keys().isdisjoint((ahead.reason, state.reason))
    )


class ContactsSweep:
    def __init__(self, rule: ContactsRule, sweep: Sweep, listing: Directory) -> None:
        self._rule = rule
        self._sweep = sweep
        self._run = sweep.run
        self._directory = listing

    def carry_out(self) -> None:
        sweep, run = self._sweep, self._run
        if sweep.is_at(_LIST_BREVO):
            self._directory.start_over()
            sweep.move_on()
        if sweep.is_at(_COMPARE):
            while not run.attempt(self._directory.read_page):
                run.budget.check()
                run.attempt(run.checkpoint)
            self._directory.is_pinned = True
            for items, read_at in sweep.chunks(None, "ID"):
                self._compare(items, read_at)
        if sweep.is_at(_FIND_GONE):
            self._find_gone()
        if sweep.is_at(_BLOCK_GONE):
            self._require_plausible()
            self._block_gone()

    def _compare(self, items: Sequence[Item[Wanted]], read_at: datetime) -> None:
        run, hasher = self._run, self._run.sync.db.hasher
        with run.sync.db.read() as tx:
            met = swept.met(tx, self._sweep.scope, [item.record_id for item in items])
            items = [item for item in items if item.record_id not in met]
            ids = [item.record_id for item in items]
            known = records.get_many(tx, run.book, ids)
            states = contacts.of_customers(tx, run.connection.account_id, ids)
            doubted = {reservation.record_id for reservation in ledger.in_doubt(tx, run.sync.name)}
            cursor = cursors.get(tx, run.sync.name, Lane.SCHEDULED)
        compared = self._as_deliverable(items, known)
        listed = self._directory.at([hasher(item.wanted.email) for item in items if item.wanted.email])
        suspected = suspects(
            self._rule, [item.wanted for item in compared], states, list(listed.values()), hasher
        )
        examined = [item for item in compared if item.record_id in suspected]
        forecasts = run.attempt(lambda: look_ahead(run.connection, examined, read_at, self._directory.find))

        ahead = {item.record_id: found for item, found in zip(examined, forecasts, strict=True)}
        polled_since = lanes.next_since(cursor, seconds(self._rule.read.overlap_seconds))
        differences: dict[str, Difference | None] = dict.fromkeys(ids)
        for item in examined:
            id_ = item.record_id
            differences[id_] = classify(item, ahead[id_], known.get(id_), polled_since)
        due = [
            item
            for item in compared
            if item.record_id in doubted or is_due(item, ahead.get(item.record_id), known.get(item.record_id))
        ]
        owners = self._owners_at(due)
        self._sweep.repair(differences, due, read_at)
        # Whoever had left a contact at one of these addresses has just lost it, and may need another.
        if displaced := sorted(owners - self._owners_at(due)):
            self._sweep.repair({}, *read_afresh(run, displaced))

    def _owners_at(self, items: Sequence[Item[Wanted]]) -> set[str]:
        run = self._run
        addresses = [run.sync.db.hasher(item.wanted.email) for item in items if item.wanted.email]
        with run.sync.db.read() as tx:
            states = contacts.at_addresses(tx, run.connection.account_id, addresses)
        return {state.customer_id for state in states if state.customer_id and not state.is_released}

    def _as_deliverable(
        self, items: Sequence[Item[Wanted]], known: dict[str, RecordState]
    ) -> list[Item[Wanted]]:
        """Leave out a number that Brevo has refused, unless whoever held it has let it go."""
        run = self._run
        refused = {
            item.record_id: (why, value_hash(run.sync.db.hasher, "SMS", item.wanted.attributes.get("SMS")))
            for item in items
            if (why := number_refusal(item, known.get(item.record_id)))
        }
        with run.sync.db.read() as tx:
            in_use = directory.numbers_in_use(
                tx, self._directory.scope, [number for _, number in refused.values()]
            )
        still = {
            id_: why for id_, (why, number) in refused.items() if why == "number_refused" or number in in_use
        }
        return [
            without_number(item, still[item.record_id]) if item.record_id in still else item for item in items
        ]

    def _find_gone(self) -> None:
        """Ask by id for each customer that we know and the listing left out."""
        sweep, run = self._sweep, self._run
        while True:
            with run.sync.db.read() as tx:
                unmet = swept.unmet(tx, sweep.scope, run.book, sweep.progress.place or "")
            if not unmet:
                return sweep.move_on()
            run.attempt(run.checkpoint)
            ids = [state.record_id for state in unmet if not self._is_known_gone(state)]
            if ids:
                present, read_at = read_afresh(run, ids)
                gone = set(ids) - {item.record_id for item in present}
                sweep.note(dict.fromkeys(gone, Difference.CUSTOMER_GONE))
                self._compare(present, read_at)
            sweep.move_on(unmet[-1].record_id)

    def _is_known_gone(self, state: RecordState) -> bool:
        gone = map_gone(self._rule, state.record_id, state.updated_at)
        is_settled = state.outcome != Outcome.REJECTED and state.settled_hash == gone.payload_hash
        return is_settled or state.reason == "erased"

    def _require_plausible(self) -> None:
        sweep, run = self._sweep, self._run
        with run.write() as tx:
            gone, _ = swept.tally(tx, sweep.scope).get(Difference.CUSTOMER_GONE, (0, 0))
            known = gone + sweep.progress.compared
            if gone < _FEWEST_IMPLAUSIBLE or gone <= known * self._rule.sweep.max_vanished_share:
                return
            refusal = Stop(
                "too_many_vanished",
                f"{gone:,} of {known:,} customers are gone from Shopify at once, so none was blocked.",
                "If they really were deleted, raise sweep.max_vanished_share and run "
                f"`tajo reconcile {run.sync.name} --repair`.",
            )
            sweep.progress.stopped = str(refusal)
            sweep.summarize(tx)
        raise refusal

    def _block_gone(self) -> None:
        sweep, run = self._sweep, self._run
        while sweep.progress.is_repairing:
            with run.sync.db.read() as tx:
                gone = swept.with_difference(
                    tx, sweep.scope, Difference.CUSTOMER_GONE, sweep.progress.place or ""
                )
                known = records.get_many(tx, run.book, [id_ for id_, is_done in gone.items() if not is_done])
            if not gone:
                break
            items = [map_gone(self._rule, id_, state.updated_at) for id_, state in known.items()]
            read_at = max([run.connection.shop.read_at, *(state.read_at for state in known.values())])
            sweep.repair(dict.fromkeys(known, Difference.CUSTOMER_GONE), items, read_at)
            sweep.move_on(list(gone)[-1])
        sweep.move_on()
