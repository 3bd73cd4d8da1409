"""The orders sweep: read accepted orders back, and find those that polling missed."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

import pandas as pd

from tajo_pipelines.brevo import orders as brevo
from tajo_pipelines.brevo.models import StoredOrder
from tajo_pipelines.clock import seconds
from tajo_pipelines.engine import lanes
from tajo_pipelines.engine.items import Item
from tajo_pipelines.engine.sweep import Difference, Sweep, read_afresh
from tajo_pipelines.orders.mapping import WantedOrder, receipt
from tajo_pipelines.orders.rule import OrdersRule
from tajo_pipelines.shopify import search
from tajo_pipelines.shopify.ids import full_id
from tajo_pipelines.state import cursors, ledger, records, swept
from tajo_pipelines.state.records import Outcome, RecordState
from tajo_pipelines.state.runs import Lane

_READ_BACK, _RESEND, _RESCAN = range(3)
_RESCAN_OVERLAP = timedelta(days=1)


class OrdersSweep:
    def __init__(self, rule: OrdersRule, sweep: Sweep) -> None:
        self._rule = rule
        self._sweep = sweep
        self._run = sweep.run

    def carry_out(self) -> None:
        if self._sweep.is_at(_READ_BACK):
            self._read_back()
        if self._sweep.is_at(_RESEND):
            self._resend()
        if self._sweep.is_at(_RESCAN):
            self._rescan()

    def _read_back(self) -> None:
        """Brevo cannot be asked for an order by id, so list all that it may have stored since."""
        sweep, run = self._sweep, self._run
        if sweep.progress.place is None:
            with run.sync.db.read() as tx:
                # An order's own time is before Brevo's, so the bound holds whichever it filters on.
                sweep.progress.since = swept.oldest_unconfirmed(tx, run.book)
        while since := sweep.progress.since:
            offset = int(sweep.progress.place or 0)
            stored = run.attempt(brevo.page, run.connection.brevo, since - timedelta(hours=1), offset)
            self._confirm(stored)
            sweep.progress.read_back += len(stored)
            if len(stored) < brevo.PAGE_SIZE:
                break
            sweep.move_on(str(offset + len(stored)))
        sweep.move_on()

    def _confirm(self, stored: Sequence[StoredOrder]) -> None:
        run = self._run
        theirs = pd.DataFrame(
            [
                (full_id("Order", order.id), receipt(order.status, order.amount, order.updated_at))
                for order in stored
            ],
            columns=["record_id", "receipt"],
        )
        with run.write() as tx:
            known = records.get_many(tx, run.book, list(theirs["record_id"]))
            ours = pd.DataFrame([(id_, s.receipt or "") for id_, s in known.items()], columns=theirs.columns)
            arrived = [known[id_] for id_ in theirs.merge(ours)["record_id"]]
            # An order can arrive although a later version of it has been filtered, refused or left in doubt.
            closed = [s.record_id for s in arrived if s.settled_hash and s.outcome != Outcome.REJECTED]
            swept.note(tx, self._sweep.scope, dict.fromkeys(closed))
            if self._sweep.progress.is_repairing:
                records.change(tx, run.book, [state.record_id for state in arrived], receipt=None)
                current = [s.record_id for s in arrived if s.settled_hash == s.confirmed_hash]
                records.change(tx, run.book, current, reason="confirmed")

    def _resend(self) -> None:
        """Orders that Brevo accepted and did not store, rejected ones, and those left in doubt or put off."""
        sweep, run = self._sweep, self._run
        while True:
            with run.sync.db.read() as tx:
                unmet = swept.unmet(
                    tx, sweep.scope, run.book, sweep.progress.place or "", only_open=True, limit=1_000
                )
            if not unmet:
                return sweep.move_on()
            found = {state.record_id: self._difference(state) for state in unmet}
            sweep.note({id_: kind for id_, kind in found.items() if kind is Difference.WAITING})
            if due := {id_: kind for id_, kind in found.items() if kind is not Difference.WAITING}:
                self._send_afresh(due)
            sweep.move_on(unmet[-1].record_id)

    def _send_afresh(self, due: Mapping[str, Difference]) -> None:
        items, read_at = read_afresh(self._run, list(due))
        present = {item.record_id: due[item.record_id] for item in items}
        if self._sweep.progress.is_repairing:
            self._give_up(sorted(due.keys() - present.keys()))
        self._sweep.repair(present, items, read_at)

    def _difference(self, state: RecordState) -> Difference:
        if state.outcome == Outcome.REJECTED:
            return Difference.REJECTED
        if state.reason == Difference.CONTACT_DELETED:
            return Difference.CONTACT_DELETED
        if state.receipt and state.written_at and state.settled_hash:
            is_overdue = (
                state.written_at + seconds(self._rule.sweep.order_grace_seconds)
                <= self._sweep.progress.began_at
            )
            return Difference.ORDER_NOT_STORED if is_overdue else Difference.WAITING
        is_young = self._run.now() - state.updated_at < timedelta(hours=self._rule.live_hours)
        return Difference.WAITING if state.reason == "live_order" and is_young else Difference.MISSING

    def _give_up(self, record_ids: list[str]) -> None:
        run = self._run
        with run.write() as tx:
            ending = {
                "outcome": Outcome.FILTERED,
                "reason": "order_gone",
                "settled_hash": "",
                "receipt": None,
            }
            records.change(tx, run.book, record_ids, **ending)
            ledger.close(tx, run.sync.name, record_ids, run.now())

    def _rescan(self) -> None:
        """Read again what the schedule has passed since the last sweep, in case the index lagged for long."""
        sweep, run = self._sweep, self._run
        with run.sync.db.read() as tx:
            cursor = cursors.get(tx, run.sync.name, Lane.SCHEDULED)
        if cursor.began_at is None:
            return sweep.move_on()
        since = max(
            cursor.began_at, sweep.previous.began_at - _RESCAN_OVERLAP if sweep.previous else cursor.began_at
        )
        polled_since = lanes.next_since(cursor, seconds(self._rule.read.overlap_seconds)) or cursor.began_at
        for items, read_at in sweep.chunks(search.updated_between(since, None), "UPDATED_AT"):
            self._find_missed([item for item in items if item.updated_at < polled_since], read_at)
        return None

    def _find_missed(self, items: list[Item[WantedOrder]], read_at: datetime) -> None:
        with self._run.sync.db.read() as tx:
            known = records.get_many(tx, self._run.book, [item.record_id for item in items])
        missed = [
            i for i in items if i.record_id not in known or known[i.record_id].updated_at < i.updated_at
        ]
        self._sweep.repair(
            {
                item.record_id: Difference.DRIFTED if state else Difference.MISSING
                for item in missed
                if not item.filtered
                and item.payload_hash != ((state := known.get(item.record_id)) and state.confirmed_hash)
            },
            missed,
            read_at,
            is_forced=False,
        )
