"""Writing contacts: look a group up together, then write those that differ."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from tajo_pipelines.audience import consent_history
from tajo_pipelines.audience.buyer import BUYER_NOT_MAILABLE
from tajo_pipelines.audience.desired import DesiredContact
from tajo_pipelines.audience.lookup import open_import
from tajo_pipelines.audience.lookup.directory import Directory
from tajo_pipelines.audience.lookup.finding import ContactLookup
from tajo_pipelines.audience.lookup.snapshots import CustomerContacts
from tajo_pipelines.audience.order_contacts import block_those_made_by_orders
from tajo_pipelines.audience.plan.next_step import plan
from tajo_pipelines.audience.plan.step import Step, is_withdrawn_since
from tajo_pipelines.audience.plan.write import call_brevo, save_confirmed, write_of
from tajo_pipelines.brevo.limits import CONTACTS
from tajo_pipelines.engine.items import Delivery, Result
from tajo_pipelines.engine.writer import Answer, Plan, RoundSize, SaveState, Write, WriterContext
from tajo_pipelines.errors import Rejected
from tajo_pipelines.kinds.contacts.attributes import options
from tajo_pipelines.kinds.contacts.imports.bulk import IMPORT_OPEN, Importer
from tajo_pipelines.kinds.contacts.rule import ContactsRule
from tajo_pipelines.kinds.contacts.steps import Progress, after_refusal, after_step, next_step
from tajo_pipelines.state.delivery import due
from tajo_pipelines.state.delivery.records import Outcome
from tajo_pipelines.state.people import contacts, seen_opt_outs
from tajo_pipelines.state.schema import Tx
from tajo_pipelines.state.sync import syncs

Contacts = Sequence[Delivery[DesiredContact]]


class ContactsWriter:
    def __init__(self, rule: ContactsRule, context: WriterContext) -> None:
        self._connection = context.connection
        self._sync = context.connection.sync
        self._directory = Directory(context.connection, context.lease)
        self._context = context
        self._importer = Importer(rule, context.connection, self._directory)
        self._options = options.CategoryOptions(context.connection)
        self._noted: dict[str, datetime] = {}
        """For each record in hand, the time of the read whose consent is in the customer's history."""

    def before_writes(self) -> Iterator[Answer]:
        block_those_made_by_orders(self._context)
        yield from ()

    def after_writes(self) -> None:
        """Bring forward the orders and events that wait for a buyer to be mailable."""
        with self._context.lease.write() as tx:
            for other in syncs.on_account(tx, self._connection.account_id):
                due.move_put_off(tx, other.sync, BUYER_NOT_MAILABLE, self._sync.clock.now())

    def plan(self, todo: Contacts, size: RoundSize) -> Plan:
        """Contacts that are partway through their steps go first, then an import, then a new group."""
        if unnoted := [d for d in todo if self._noted.get(d.record_id) != d.read_at]:
            return Plan(Answer(saves=[partial(self._note_consent, todo, unnoted)]))
        if adding := self._options.plan(todo):
            return adding
        if partway := [delivery for delivery in todo if delivery.progress]:
            # Few at a time, read-backs first, so that little can happen between a look-up and its write.
            partway.sort(key=lambda delivery: delivery.progress.unverified is None)
            lookup = ContactLookup(self._connection, is_writer=True)
            return self._plan_each(partway[: self._sync.account.requests_in_flight], lookup)
        if by_import := self._importer.plan(todo):
            return by_import
        find_many = partial(self._directory.find, ahead=len(todo) // 2)
        if any(d.is_forced and d.state and d.state.reason == "email_taken" for d in todo):
            # Brevo has a contact there that it will not let us look up, so only a listing finds it.
            find_many = partial(self._directory.find, ahead=2**30, fewest=1)
        lookup = ContactLookup(self._connection, find_many, is_writer=True)
        return self._plan_each(self._next_group(todo, size), lookup)

    def send(self, write: Write) -> Answer:
        if write.action == open_import.ACTION:
            return self._importer.send(write)
        if write.action == options.ACTION:
            return self._options.send(write)
        (step, progress), id_ = write.request, write.deliveries[0].record_id
        try:
            after = call_brevo(self._connection.brevo, step)
        except Rejected as refusal:
            return _answer(id_, after_refusal(progress, step, refusal), is_refused=True)
        account_id, now = self._connection.account_id, self._connection.brevo_time()
        save = partial(save_confirmed, account_id=account_id, step=step, after=after, at=now)
        return _answer(id_, after_step(progress, step), saves=[save])

    def _note_consent(self, todo: Contacts, unnoted: Contacts, tx: Tx) -> None:
        consent_history.note(tx, self._connection.account_id, ((d.item.desired, d.read_at) for d in unnoted))
        self._noted = {delivery.record_id: delivery.read_at for delivery in todo}

    def _next_group(self, todo: Contacts, size: RoundSize) -> Contacts:
        """The records for the next round.

        Someone who never answered in Shopify needs no call, and so is not counted.
        """
        calls_left = size.records_at(self._connection.brevo.pacer.recall(CONTACTS))
        for count, delivery in enumerate(todo, start=1):
            calls_left -= delivery.item.desired.has_answered
            if not calls_left or count >= size.records:
                return todo[:count]
        return todo

    def _plan_each(self, group: Contacts, lookup: ContactLookup) -> Plan:
        account_id, hasher = self._connection.account_id, self._sync.db.hasher
        so_far: list[Progress] = [delivery.progress or Progress(delivery.item.desired) for delivery in group]
        examined = {progress.desired.customer_id for progress in so_far if progress.needs_statistics}
        found = lookup.fetch([progress.desired for progress in so_far], with_statistics=examined)
        now = self._connection.brevo_time()
        answers: dict[str, Result | Progress] = {}
        saves: list[SaveState] = found.saves
        writes: list[Write] = []
        displaced = []
        for number in _independent(found.views):
            delivery, progress, view = group[number], so_far[number], found.views[number]
            step = next_step(progress, plan(progress.desired, view, delivery.read_at, now, hasher))
            if self._importer.may_overwrite(delivery, view):
                step = IMPORT_OPEN
            if isinstance(step, Step) and delivery.is_forced:
                displaced += _displaced_by(step, delivery.record_id)
            if not isinstance(step, Step):
                answers[delivery.record_id] = step
            elif step.body:
                is_allowed = partial(self._still_consents, progress.desired, delivery.read_at)
                writes.append(
                    write_of(step, [delivery], account_id, request=(step, progress), is_allowed=is_allowed)
                )
            else:
                answers[delivery.record_id] = _landed(after_step(progress, step), delivery)
                if step.after != step.place.state:
                    saves.append(partial(contacts.replace, account_id=account_id, state=step.after))
        results = {id_: answer for id_, answer in answers.items() if isinstance(answer, Result)}
        again = {id_: answer for id_, answer in answers.items() if isinstance(answer, Progress)}
        # Blocks go first.
        writes.sort(key=lambda write: (write.is_sensitive, write.shares_wave))
        return Plan(Answer(results, again, saves, read_again=displaced), writes)

    def _still_consents(self, desired: DesiredContact, read_at: datetime, tx: Tx) -> bool:
        """Check consent again as the write is reserved.

        The opt-out lane may have recorded an opt-out since the plan.
        """
        times = seen_opt_outs.times(tx, self._connection.account_id, [desired.customer_id])
        return not is_withdrawn_since(desired, times.get(desired.customer_id, {}), read_at)


def _independent(views: Sequence[CustomerContacts]) -> list[int]:
    """The customers who can be written in one round.

    Those who swap or pass on an address go in separate rounds, the one who is leaving it first.
    """
    taken: set[str] = set()
    chosen = []
    for number in sorted(range(len(views)), key=lambda number: not views[number].has_moved):
        addresses = {place.state.address for place in views[number].places}
        if taken.isdisjoint(addresses):
            chosen.append(number)
        taken |= addresses
    return sorted(chosen)


def _displaced_by(step: Step, customer_id: str) -> list[str]:
    """The customer who loses their contact by this step, and may need a new one."""
    state = step.place.state
    is_taken_over = step.after.customer_id == customer_id != state.customer_id and not state.is_released
    return [state.customer_id] if state.customer_id and is_taken_over else []


def _landed(outcome: Result | Progress, delivery: Delivery[DesiredContact]) -> Result | Progress:
    """A write in doubt that turns out to have landed was a delivery."""
    if isinstance(outcome, Result) and delivery.is_in_doubt and outcome.outcome is Outcome.UNCHANGED:
        return replace(outcome, outcome=Outcome.DELIVERED)
    return outcome


def _answer(
    record_id: str, outcome: Result | Progress, *, saves: Sequence[SaveState] = (), is_refused: bool = False
) -> Answer:
    if isinstance(outcome, Result):
        return Answer({record_id: outcome}, saves=saves, is_refused=is_refused)
    return Answer(progress={record_id: outcome}, saves=saves, is_refused=is_refused)
