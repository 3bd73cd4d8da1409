"""Mapping Shopify's records one by one, so that a record which cannot be mapped is rejected alone."""

import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.flow import Flow
from tajo_pipelines.engine.items import Item, Result, fingerprint
from tajo_pipelines.errors import Rejected
from tajo_pipelines.rules.sync import SyncRule
from tajo_pipelines.shopify.ids import whole_of
from tajo_pipelines.shopify.source import Node, updated_at
from tajo_pipelines.state.records import Outcome
from tajo_pipelines.state.schema import slices

# Older than any real version, so that a record without a time never hides a later one that has it.
NO_TIME = datetime(1971, 1, 1, tzinfo=UTC)


def map_each(flow: Flow[Any, Any], rule: SyncRule, nodes: Sequence[Node]) -> list[Item[Any]]:
    return [_map_one(flow, rule, node) for node in nodes]


def map_and_fit(flow: Flow[Any, Any], connection: Connection, nodes: Sequence[Node]) -> list[Item[Any]]:
    return fit_each(flow, connection, map_each(flow, connection.sync.rule, nodes))


def fit_each(flow: Flow[Any, Any], connection: Connection, items: Sequence[Item[Any]]) -> list[Item[Any]]:
    """Adapt each item to Brevo's setup. This is a separate step, because mapping makes no calls."""
    return [item if item.rejection else _fit_one(flow, connection, item) for item in items]


def _fit_one(flow: Flow[Any, Any], connection: Connection, item: Item[Any]) -> Item[Any]:
    try:
        return flow.fit(connection.sync.rule, connection, item)
    except Rejected as refusal:
        return _rejected(item.record_id, item.updated_at, refusal)


def read_by_ids(
    connection: Connection, flow: Flow[Any, Any], record_ids: Sequence[str], *, with_parts: bool = False
) -> tuple[list[Item[Any]], datetime]:
    """Those of the records that Shopify still has, as they are now, and when the read began.

    A record that cannot be mapped stands in for its parts. So one that was rejected comes with all its parts,
    which may never have been read. Use `gone_among` to tell what is gone.
    """
    wholes, asked = dict.fromkeys(map(whole_of, record_ids)), set(record_ids)
    pages = [connection.reader.by_ids(ids) for ids in slices(list(wholes), 250)]
    nodes = [node for page in pages for node in page.nodes]
    items = flow.with_parts(connection.sync.rule, connection, map_and_fit(flow, connection, nodes))
    asked |= {item.record_id for item in items if item.rejection and item.record_id in wholes}
    if not with_parts and (others := [item.record_id for item in items if item.record_id not in asked]):
        known = connection.record_states(sorted(asked & set(map(whole_of, others))))
        rejected = {id_ for id_, state in known.items() if state.outcome == Outcome.REJECTED}
        asked |= {id_ for id_ in others if whole_of(id_) in rejected}
    return [item for item in items if with_parts or item.record_id in asked], pages[0].read_at


def gone_among(record_ids: Iterable[str], items: Sequence[Item[Any]]) -> list[str]:
    """The ids that a read by id did not give. The parts of a rejected record are unknown, and not gone."""
    present, rejected = {i.record_id for i in items}, {i.record_id for i in items if i.rejection}
    return sorted(id_ for id_ in record_ids if id_ not in present and whole_of(id_) not in rejected)


def map_part(record_id: str, at: datetime, mapping: Callable[[], Item[Any]]) -> Item[Any]:
    """Map one part of a record. If it cannot be sent, it is rejected alone."""
    try:
        return mapping()
    except Rejected as refusal:
        return _rejected(record_id, at, refusal)


@contextmanager
def refusing_faults() -> Iterator[None]:
    """Turn any error in mapping one record into a rejection, so that the other records go on."""
    try:
        yield
    except Exception as error:  # noqa: BLE001
        raise _refusal(error) from None


def _map_one(flow: Flow[Any, Any], rule: SyncRule, node: Node) -> Item[Any]:
    try:
        with refusing_faults():
            return flow.map(rule, node)
    except Rejected as refusal:
        return _rejected(node["id"], updated_at(node) or NO_TIME, refusal)


def _rejected(record_id: str, at: datetime, refusal: Rejected) -> Item[Any]:
    rejection = Result.rejected(refusal)
    return Item(record_id, at, None, fingerprint(rejection.reason, rejection.detail), rejection=rejection)


def _refusal(error: Exception) -> Rejected:
    """The rejection for an error. It names the field but never its value, which may be personal."""
    if isinstance(error, Rejected):
        return error
    if isinstance(error, ValidationError):
        field = ".".join(map(str, error.errors()[0]["loc"]))
        return Rejected("malformed_record", f"Shopify sent it with an unexpected `{field}`.")
    frame = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{Path(frame.filename).name}:{frame.lineno}"
    return Rejected("mapping_failed", f"Tajo's mapping raised {type(error).__name__} at {where}.")
