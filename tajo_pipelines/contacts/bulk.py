"""The bulk route: thousands of new contacts in one import.

An import reports on no single row, can merge contacts that share an identifier, and may lift blocks.
So it carries only addresses that Brevo does not have, with no number and no ext_id; it updates nobody;
and a row counts as delivered only once it is read back. The rest go one by one.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

from tajo_pipelines.brevo import contacts as brevo
from tajo_pipelines.clock import seconds
from tajo_pipelines.contacts import memory
from tajo_pipelines.contacts.consent import Consent
from tajo_pipelines.contacts.directory import Directory
from tajo_pipelines.contacts.mapping import Wanted
from tajo_pipelines.contacts.memory import Place, View
from tajo_pipelines.contacts.plan import Step, plan
from tajo_pipelines.contacts.rule import ContactsRule
from tajo_pipelines.engine.items import Delivery, Result
from tajo_pipelines.engine.run import Run
from tajo_pipelines.errors import Rejected
from tajo_pipelines.state import bookmarks, contacts, opt_outs, tombstones
from tajo_pipelines.state.contacts import ContactState
from tajo_pipelines.state.records import Outcome
from tajo_pipelines.state.schema import Tx

BOOKMARK = "import"
_MAX_BYTES = 8_000_000
# Each poll spends the hourly allowance, so they thin out to one in two minutes.
_FIRST_POLL_SECONDS = 1
_LAST_POLL_SECONDS = 120

Row = tuple[Delivery[Wanted], Step]


class OpenImport(BaseModel):
    sent_at: datetime
    process_id: int | None = None


def suits_import(wanted: Wanted) -> bool:
    return wanted.email_consent is Consent.GIVEN and wanted.sms_consent is not Consent.GIVEN


class Importer:
    def __init__(self, rule: ContactsRule, run: Run, directory: Directory) -> None:
        self._rule = rule
        self._run = run
        self._directory = directory
        self._first_poll_seconds: float = _FIRST_POLL_SECONDS
        self._is_refused = False

    def is_open(self) -> bool:
        return self._open_import() is not None

    def import_new(self, deliveries: Sequence[Delivery[Wanted]]) -> None:
        self._see_through()
        if not self._rule.bulk.enabled or self._is_refused:
            return
        rows = self._rows([d for d in deliveries if d.result is None and suits_import(d.item.wanted)])
        if len(rows) < self._rule.bulk.min_contacts:
            return
        try:
            self._send(rows)
        except Rejected as refusal:
            self._run.log.warning("Brevo refused the import, so contacts go one by one. %s", refusal)
            self._is_refused = True
            return
        self._confirm(rows, self._see_through())

    def _rows(self, deliveries: list[Delivery[Wanted]]) -> list[Row]:
        """Those that neither Brevo nor our state has ever heard of. So none is imported twice."""
        run, hasher, account_id = self._run, self._run.sync.db.hasher, self._run.connection.account_id
        if len(deliveries) < self._rule.bulk.min_contacts:
            return []
        by_address = {hasher(d.item.wanted.email or ""): d for d in deliveries if not d.is_in_doubt}
        ids = [delivery.item.record_id for delivery in by_address.values()]
        marks = {id_: tombstones.of_customer(hasher, run.connection.shop.id, id_) for id_ in ids}
        with run.sync.db.read() as tx:
            known = {state.address for state in contacts.at_addresses(tx, account_id, list(by_address))}
            known |= {state.customer_id or "" for state in contacts.of_customers(tx, account_id, ids)}
            known |= set(opt_outs.channels(tx, account_id, ids))
            known |= tombstones.among(tx, [*by_address, *marks.values()])
        new = [
            a
            for a, d in by_address.items()
            if known.isdisjoint((a, d.item.record_id, marks[d.item.record_id]))
        ]
        fewest = self._rule.bulk.min_contacts
        listed = self._directory.find(new, fewest) if len(new) >= fewest else None
        rows: list[Row] = []
        size, now = 0, run.now()
        for address in (address for address in new if listed is not None and address not in listed):
            delivery = by_address[address]
            view = View(here=Place(ContactState(address=address)))
            if isinstance(step := plan(delivery.item.wanted, view, delivery.read_at, now, hasher), Step):
                size += len(to_json(_row(step))) + 1
                if size > _MAX_BYTES or len(rows) >= run.budget.writes_left:
                    break
                rows.append((delivery, step))
        return rows

    def _send(self, rows: list[Row]) -> None:
        run, account_id = self._run, self._run.connection.account_id
        run.require_target()
        sent = OpenImport(sent_at=run.now())
        due = {"due_at": sent.sent_at + seconds(self._rule.bulk.give_up_seconds)}

        def intend(tx: Tx) -> None:
            contacts.add(tx, account_id, [step.intent.model_copy(update=due) for _, step in rows])
            bookmarks.save(tx, run.sync.name, BOOKMARK, sent)

        def undo(tx: Tx) -> None:
            contacts.drop_unconfirmed(tx, account_id, [step.intent for _, step in rows])
            bookmarks.drop(tx, run.sync.name, BOOKMARK)

        with run.journal.calling([delivery for delivery, _ in rows], "import", intent=intend, undo=undo):
            payload = [_row(step) for _, step in rows]
            sent.process_id = brevo.start_import(run.connection.brevo, payload, self._rule.list_id)
        with run.write() as tx:
            bookmarks.save(tx, run.sync.name, BOOKMARK, sent)

    def _see_through(self) -> dict[str, Place]:
        """Wait for the open import, this run's or an earlier one's, and learn which contacts it made."""
        run, account_id = self._run, self._run.connection.account_id
        sent = self._open_import()
        if sent is None:
            return {}
        self._wait_for(sent)
        self._directory.catch_up()
        with run.write() as tx:
            awaited = [state for state in contacts.without_id(tx, account_id) if state.due_at]
            listed = self._directory.at([state.address for state in awaited])
            places = {
                state.address: Place(memory.observe(state, seen), seen)
                for state in awaited
                if (seen := listed.get(state.address))
            }
            contacts.save(tx, account_id, [place.state for place in places.values()])
            bookmarks.drop(tx, run.sync.name, BOOKMARK)
        return places

    def _wait_for(self, sent: OpenImport) -> None:
        run, settings = self._run, self._rule.bulk
        patience = settings.give_up_seconds if sent.process_id else settings.lost_reply_seconds
        pause = self._first_poll_seconds
        waited = 0.0
        while (left := patience - (run.now() - sent.sent_at).total_seconds()) > 0:
            run.wait(min(pause, left))
            waited += pause
            if sent.process_id and brevo.is_import_over(run.connection.brevo, sent.process_id):
                # The next one will take about as long, and a poll just after that is the cheapest.
                self._first_poll_seconds = min(waited * 0.9, _LAST_POLL_SECONDS)
                return
            pause = min(max(waited / 2, _FIRST_POLL_SECONDS), _LAST_POLL_SECONDS)
            run.checkpoint()

    def _confirm(self, rows: list[Row], places: dict[str, Place]) -> None:
        run, now = self._run, self._run.now()
        # A withdrawal may have overtaken some while we waited.
        run.journal.sift([delivery for delivery, _ in rows])
        settled = []
        for delivery, step in rows:
            if delivery.result is None and (place := places.get(step.intent.address)):
                check = plan(
                    delivery.item.wanted, View(place, place), delivery.read_at, now, run.sync.db.hasher
                )
                if (
                    isinstance(check, Step)
                    and not check.body
                    and check.result
                    and check.result.outcome is Outcome.UNCHANGED
                ):
                    settled.append(
                        (delivery, Result(Outcome.DELIVERED, delivery.item.wanted.note or "created"))
                    )
        run.journal.settle(settled)
        run.report.imported += len(settled)

    def _open_import(self) -> OpenImport | None:
        with self._run.sync.db.read() as tx:
            return bookmarks.get(tx, self._run.sync.name, BOOKMARK, OpenImport)


def _row(step: Step) -> dict[str, Any]:
    return {"email": step.body["email"], "attributes": step.body["attributes"]}
