"""Mapping Shopify's records one by one, so that a record which cannot be mapped is rejected alone."""

import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.flow import Flow
from tajo_pipelines.engine.items import Item, Result, fingerprint
from tajo_pipelines.errors import Rejected
from tajo_pipelines.rules.sync import SyncRule
from tajo_pipelines.shopify.ids import whole_of
from tajo_pipelines.shopify.source import UNREADABLE, Node, updated_at
from tajo_pipelines.state.schema import slices

# Older than any real version, so that a record without a time never hides a later one that has it.
NO_TIME = datetime(1971, 1, 1, tzinfo=UTC)
SHOPIFY_ERROR = "shopify_error"
_SOONEST_RETRY, _LATEST_RETRY = timedelta(minutes=5), timedelta(hours=1)


@dataclass(frozen=True)
class ReadById:
    """Shopify's answer for some ids. Each is present, rejected or gone."""

    items: list[Item[Any]]
    """With all their parts. A record that is rejected stands in for its parts."""
    gone: list[str]
    read_at: datetime

    def only(self, record_ids: Iterable[str]) -> list[Item[Any]]:
        """The items that were asked for, without the other parts of their records."""
        asked = set(record_ids)
        wholes = set(map(whole_of, asked))
        return [i for i in self.items if i.record_id in asked or (i.rejection and i.record_id in wholes)]


def map_each(flow: Flow[Any, Any], rule: SyncRule, nodes: Sequence[Node]) -> list[Item[Any]]:
    return [_map_one(flow, rule, node) for node in nodes]


def map_and_fit(flow: Flow[Any, Any], connection: Connection, nodes: Sequence[Node]) -> list[Item[Any]]:
    return fit_each(flow, connection, map_each(flow, connection.sync.rule, nodes))


def fit_each(flow: Flow[Any, Any], connection: Connection, items: Sequence[Item[Any]]) -> list[Item[Any]]:
    """Adapt each item to Brevo's setup. This is a separate step, because mapping makes no calls."""
    now = connection.sync.clock.now()
    return [_with_retry(item, now) if item.rejection else _fit_one(flow, connection, item) for item in items]


def _with_retry(item: Item[Any], now: datetime) -> Item[Any]:
    """Shopify's own fault may pass, so such a record is read again: soon at first, and then every hour."""
    if not (item.rejection and item.rejection.reason == SHOPIFY_ERROR):
        return item
    wait = min(max(now - item.updated_at, _SOONEST_RETRY), _LATEST_RETRY)
    return replace(item, rejection=replace(item.rejection, retry_at=now + wait))


def _fit_one(flow: Flow[Any, Any], connection: Connection, item: Item[Any]) -> Item[Any]:
    try:
        return flow.fit(connection.sync.rule, connection, item)
    except Rejected as refusal:
        return _rejected(item.record_id, item.updated_at, refusal)


def read_by_ids(connection: Connection, flow: Flow[Any, Any], record_ids: Sequence[str]) -> ReadById:
    wholes = list(dict.fromkeys(map(whole_of, record_ids)))
    pages = [connection.reader.by_ids(ids) for ids in slices(wholes, 250)]
    nodes = [node for page in pages for node in page.nodes]
    items = flow.with_parts(connection.sync.rule, connection, map_and_fit(flow, connection, nodes))
    present, rejected = {i.record_id for i in items}, {i.record_id for i in items if i.rejection}
    gone = sorted({id_ for id_ in record_ids if id_ not in present and whole_of(id_) not in rejected})
    return ReadById(items, gone, pages[0].read_at)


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
        if UNREADABLE in node:
            raise Rejected(SHOPIFY_ERROR, "Shopify answers INTERNAL_SERVER_ERROR to any query for it.")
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
