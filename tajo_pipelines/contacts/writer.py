"""Writing a group of contacts: look at all at once, then write those that differ."""

from collections import Counter
from collections.abc import Sequence

from tajo_pipelines.contacts.bulk import Importer
from tajo_pipelines.contacts.directory import Directory
from tajo_pipelines.contacts.finder import Finder
from tajo_pipelines.contacts.mapping import Wanted
from tajo_pipelines.contacts.memory import View
from tajo_pipelines.contacts.plan import plan
from tajo_pipelines.contacts.rule import ContactsRule
from tajo_pipelines.contacts.write import ContactWrite, look_and_learn, with_doubt
from tajo_pipelines.engine.delivery import write_each
from tajo_pipelines.engine.items import Delivery, Result
from tajo_pipelines.engine.parallel import in_parallel
from tajo_pipelines.engine.run import Run
from tajo_pipelines.state import contacts
from tajo_pipelines.state.contacts import ContactState
from tajo_pipelines.state.schema import Tx


class ContactsWriter:
    def __init__(self, rule: ContactsRule, run: Run) -> None:
        self._run = run
        self.directory = Directory(run)
        self._importer = Importer(rule, run, self.directory)
        self._held: dict[str, Delivery[Wanted]] = {}

    def write_together(self, deliveries: Sequence[Delivery[Wanted]]) -> None:
        self._importer.import_new(deliveries)
        if self._held:
            # Withdrawals that had to wait for the import come before the rows that it dropped.
            with self._run.budget.stretched():
                write_each(self._run, list(self._held.values()))
            self._held.clear()

    def write_each(self, deliveries: Sequence[Delivery[Wanted]]) -> None:
        run = self._run
        run.budget.check()
        finder = Finder(run.connection, self.directory.find)
        views = look_and_learn(run, finder, [delivery.item.wanted for delivery in deliveries])
        pairs = list(zip(deliveries, views, strict=True))
        if self._importer.is_open():
            # A contact that an import is about to create can be neither blocked nor called absent.
            self._held |= {d.item.record_id: d for d, view in pairs if _is_awaited(view)}
            pairs = [(delivery, view) for delivery, view in pairs if not _is_awaited(view)]
        uses = Counter(address for _, view in pairs for address in _addresses(view))
        entangled = [pair for pair in pairs if any(uses[address] > 1 for address in _addresses(pair[1]))]
        apart = self._settle_those_in_line([p for p in pairs if all(uses[a] == 1 for a in _addresses(p[1]))])
        if apart or entangled:
            run.require_target()
        apart.sort(key=lambda pair: not pair[0].item.is_withdrawal)
        threads = run.sync.account.requests_in_flight
        in_parallel(lambda pair: ContactWrite(run, *pair).carry_out(), apart, threads, run.stopping)
        # Customers who swap or pass on an address go one at a time, those who are leaving one first.
        entangled.sort(key=lambda pair: not pair[1].has_moved)
        in_parallel(lambda pair: ContactWrite(run, pair[0], None).carry_out(), entangled, 1)

    def _settle_those_in_line(
        self, pairs: list[tuple[Delivery[Wanted], View]]
    ) -> list[tuple[Delivery[Wanted], View]]:
        """Settle, in one transaction, those for which Brevo is already right. Return the rest."""
        run, now = self._run, self._run.now()
        rest, settled = [], []
        states: list[ContactState] = []
        for delivery, view in pairs:
            step = plan(delivery.item.wanted, view, delivery.read_at, now, run.sync.db.hasher)
            if isinstance(step, Result):
                settled.append((delivery, step))
            elif step.body or step.result is None:
                rest.append((delivery, view))
            else:
                settled.append((delivery, with_doubt(step.result, delivery)))
                states += [step.after] if step.after != step.place.state else []

        def remember(tx: Tx) -> None:
            for state in states:
                contacts.replace(tx, run.connection.account_id, state)

        run.journal.settle(settled, remember)
        return rest


def _addresses(view: View) -> set[str]:
    return {place.state.address for place in view.places}


def _is_awaited(view: View) -> bool:
    return any(place.state.due_at and not place.seen for place in view.places)
