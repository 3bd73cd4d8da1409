"""The products sweep compares the whole catalogue. Deletions and collection changes move no timestamp."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import Any

from tajo_pipelines.brevo import catalogue as brevo
from tajo_pipelines.engine.items import Item
from tajo_pipelines.engine.sweep.frame import DRIFTED, MISSING, REJECTED, WAITING, Difference, Phases, Sweep
from tajo_pipelines.kinds.products.mapping import (
    CatalogueRow,
    brevo_id,
    is_held,
    is_retired,
    stray_fields,
    table_of,
)
from tajo_pipelines.kinds.products.source import COLLECTIONS
from tajo_pipelines.kinds.products.writer import REPAIRED
from tajo_pipelines.shopify.ids import is_part
from tajo_pipelines.shopify.source import Reader
from tajo_pipelines.state.delivery import read_back
from tajo_pipelines.state.delivery.due import Priority
from tajo_pipelines.state.delivery.records import Outcome, RecordState

PRODUCT_GONE, VARIANT_GONE, COLLECTION_GONE = (
    Difference(f"{what}_gone", priority=Priority.REMOVAL) for what in ("product", "variant", "collection")
)
NOT_KEPT = Difference("not_kept", is_harmless=True, is_ours_to_repair=False)
DIFFERENCES = (PRODUCT_GONE, VARIANT_GONE, COLLECTION_GONE, NOT_KEPT)


def classify(
    item: Item[CatalogueRow],
    stored: dict[str, Any] | None,
    state: RecordState | None,
    polled_since: datetime | None,
) -> Difference | None:
    """Name the difference between what Brevo has and should have. Pure."""
    if item.rejection:
        return REJECTED
    if item.desired.payload is None:
        return VARIANT_GONE
    if stored and is_held(item.desired.payload, stored):
        return None
    is_unread = state is None or state.updated_at < item.updated_at
    if is_unread and polled_since and item.updated_at >= polled_since:
        return WAITING
    if state and state.settled_hash == item.payload_hash:
        if state.outcome == Outcome.REJECTED:
            return REJECTED
        if stored and state.reason == REPAIRED:
            return NOT_KEPT
    return DRIFTED if stored else MISSING


class ProductsSweep:
    def __init__(self, sweep: Sweep) -> None:
        self._sweep = sweep
        self._connection = sweep.connection
        self._db = sweep.sync.db

    def phases(self) -> Phases:
        return {
            "read categories": partial(self._read_back, "categories"),
            "read products": partial(self._read_back, "products"),
            "compare collections": self._compare_collections,
            "compare": self._compare_products,
            "find gone": self._find_gone,
        }

    def _read_back(self, table: brevo.Table) -> None:
        sweep = self._sweep
        while True:
            offset = int(sweep.progress.place or 0)
            rows = brevo.page(self._connection.brevo, table, offset)
            with sweep.lease.write() as tx:
                read_back.save(tx, sweep.scope, {f"{table} {id_}": row for id_, row in rows.items()})
            sweep.progress.read_back += len(rows)
            if len(rows) < brevo.PAGE_SIZE[table]:
                return
            sweep.move_on(str(offset + len(rows)))

    def _compare_collections(self) -> None:
        """Compare every collection. That includes empty ones, which the schedule never reads."""
        nodes = list(Reader(self._connection.shopify, COLLECTIONS, page_size=250).each(None))
        self._compare(self._sweep.map(nodes))

    def _compare_products(self) -> None:
        for items, _ in self._sweep.walk(None, "ID"):
            self._compare(self._sweep.with_parts(items))

    def _compare(self, items: Sequence[Item[CatalogueRow]]) -> None:
        sweep, ids = self._sweep, [item.record_id for item in items]
        stored = self._stored(ids)
        known = self._connection.record_states(ids)
        polled_since = sweep.polled_since()
        differences: dict[str, Difference | None] = {}
        due, strays, held_again = [], {}, []
        for item in sweep.not_met_yet(items):
            id_, state = item.record_id, known.get(item.record_id)
            is_written_since = state is not None and self._is_written_since(state)
            differences[id_] = found = (
                None if is_written_since else classify(item, stored.get(id_), state, polled_since)
            )
            if found in (DRIFTED, NOT_KEPT) and item.desired.payload:
                strays[id_] = " ".join(stray_fields(item.desired.payload, stored[id_]))
                due.append(id_)
            elif found not in (None, WAITING) or (
                state and state.confirmed_hash != item.payload_hash and not (found or is_written_since)
            ):
                due.append(id_)
            elif not found and not is_written_since and state and state.reason == REPAIRED:
                held_again.append(id_)
        sweep.change_reason(held_again, REPAIRED, None)
        sweep.found(differences, due, strays)

    def _find_gone(self) -> None:
        """Ask by id for each row that we know and the listings left out."""
        sweep = self._sweep
        for unmet in sweep.unmet():
            stored = self._stored([state.record_id for state in unmet])
            # A retired row is looked at again only if someone has brought it back in Brevo.
            ids = [
                state.record_id
                for state in unmet
                if not is_retired(state)
                or not (
                    self._is_written_since(state) or stored.get(state.record_id, {}).get("isDeleted", True)
                )
            ]
            if ids:
                read = sweep.read_by_ids(ids)
                sweep.found({id_: _gone(id_) for id_ in read.gone})
                self._compare(read.only(ids))

    def _is_written_since(self, state: RecordState) -> bool:
        """True if the row was written after it was read back, so that the copy is out of date."""
        return state.written_at is not None and state.written_at > self._sweep.progress.began_at

    def _stored(self, record_ids: Sequence[str]) -> dict[str, dict[str, Any]]:
        keys = {f"{table_of(id_)} {brevo_id(id_)}": id_ for id_ in record_ids}
        with self._db.read() as tx:
            return {
                keys[key]: row for key, row in read_back.get_many(tx, self._sweep.scope, list(keys)).items()
            }


def _gone(record_id: str) -> Difference:
    if is_part(record_id):
        return VARIANT_GONE
    return COLLECTION_GONE if table_of(record_id) == "categories" else PRODUCT_GONE
