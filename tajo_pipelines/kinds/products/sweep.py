"""The products sweep compares the whole catalogue. Deletions and collection changes move no timestamp."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from tajo_pipelines.brevo import catalogue as brevo
from tajo_pipelines.engine import lanes
from tajo_pipelines.engine.items import Chunk, Item
from tajo_pipelines.engine.mapping import gone_among
from tajo_pipelines.engine.sweep import DRIFTED, MISSING, REJECTED, WAITING, Difference, Sweep
from tajo_pipelines.kinds.products.mapping import (
    Row,
    brevo_id,
    is_held,
    is_retired,
    map_gone,
    stray_fields,
    table_of,
)
from tajo_pipelines.kinds.products.source import COLLECTIONS
from tajo_pipelines.kinds.products.writer import REPAIRED
from tajo_pipelines.shopify.ids import is_part
from tajo_pipelines.shopify.source import Reader
from tajo_pipelines.state import cursors, read_back, records, sweep_results
from tajo_pipelines.state.records import Outcome, RecordState
from tajo_pipelines.state.runs import Lane

PRODUCT_GONE, VARIANT_GONE, COLLECTION_GONE = map(
    Difference, ("product_gone", "variant_gone", "collection_gone")
)
NOT_KEPT = Difference("not_kept", is_harmless=True, is_ours_to_repair=False)
DIFFERENCES = (PRODUCT_GONE, VARIANT_GONE, COLLECTION_GONE, NOT_KEPT)

_START, _READ_CATEGORIES, _READ_PRODUCTS, _COLLECTIONS, _PRODUCTS, _FIND_GONE, _RETIRE = range(7)


def classify(
    item: Item[Row], stored: dict[str, Any] | None, state: RecordState | None, polled_since: datetime | None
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

    def chunks(self) -> Iterator[Chunk]:
        sweep = self._sweep
        if sweep.is_at(_START):
            self._forget_brevo()
            sweep.move_on()
        if sweep.is_at(_READ_CATEGORIES):
            yield from self._read_back("categories")
        if sweep.is_at(_READ_PRODUCTS):
            yield from self._read_back("products")
        if sweep.is_at(_COLLECTIONS):
            yield from self._compare_collections()
        if sweep.is_at(_PRODUCTS):
            for items, read_at in sweep.walk(None, "ID"):
                yield self._compare(sweep.with_parts(items), read_at)
        if sweep.is_at(_FIND_GONE):
            yield from self._find_gone()
        for phase, gone in enumerate((PRODUCT_GONE, VARIANT_GONE, COLLECTION_GONE), _RETIRE):
            if sweep.is_at(phase):
                for known, read_at in sweep.with_difference(gone):
                    yield sweep.repair(
                        dict.fromkeys(known, gone), list(map(map_gone, known.values())), read_at
                    )
        self._forget_brevo()

    def _forget_brevo(self) -> None:
        with self._sweep.lease.write() as tx:
            read_back.clear(tx, self._sweep.scope)

    def _read_back(self, table: brevo.Table) -> Iterator[Chunk]:
        sweep = self._sweep
        while True:
            offset = int(sweep.progress.place or 0)
            rows = brevo.page(self._connection.brevo, table, offset)
            with sweep.lease.write() as tx:
                read_back.save(tx, sweep.scope, {f"{table} {id_}": row for id_, row in rows.items()})
            sweep.progress.read_back += len(rows)
            if len(rows) < brevo.PAGE_SIZE[table]:
                return sweep.move_on()
            sweep.move_on(str(offset + len(rows)))
            yield Chunk()

    def _compare_collections(self) -> Iterator[Chunk]:
        """Compare every collection. That includes empty ones, which the schedule never reads."""
        connection = self._connection
        nodes = list(Reader(connection.shopify, COLLECTIONS, page_size=250).each(None))
        yield self._compare(self._sweep.map(nodes), connection.shop.read_at)
        self._sweep.move_on()

    def _compare(self, items: Sequence[Item[Row]], read_at: datetime) -> Chunk:
        sweep, ids = self._sweep, [item.record_id for item in items]
        stored = self._stored(ids)
        with self._db.read() as tx:
            met, known = (
                sweep_results.met(tx, sweep.scope, ids),
                records.get_many(tx, sweep.record_scope, ids),
            )
            cursor = cursors.get(tx, sweep.sync.name, Lane.SCHEDULED)
        polled_since = lanes.next_since(cursor, sweep.sync.rule.overlap)
        differences: dict[str, Difference | None] = {}
        due, held_again = [], []
        for item in (item for item in items if item.record_id not in met):
            id_, state = item.record_id, known.get(item.record_id)
            is_written_since = state is not None and self._is_written_since(state)
            differences[id_] = found = (
                None if is_written_since else classify(item, stored.get(id_), state, polled_since)
            )
            if found in (DRIFTED, NOT_KEPT) and item.desired.payload:
                stray = stray_fields(item.desired.payload, stored[id_])
                due.append(replace(item, desired=replace(item.desired, stray=stray)))
            elif found not in (None, WAITING) or (
                state and state.confirmed_hash != item.payload_hash and not found
            ):
                due.append(item)
            elif not found and not is_written_since and state and state.reason == REPAIRED:
                held_again.append(id_)
        if sweep.progress.is_repairing:
            with sweep.lease.write() as tx:
                records.change(tx, sweep.record_scope, held_again, reason=None)
        return sweep.repair(differences, due, read_at)

    def _find_gone(self) -> Iterator[Chunk]:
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
                present, read_at = sweep.read_by_ids(ids)
                sweep.note({id_: _gone(id_) for id_ in gone_among(ids, present)})
                yield self._compare(present, read_at)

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
