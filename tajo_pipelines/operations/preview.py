"""What a rule would write, block and refuse. Nothing is written to Brevo."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.items import Forecast
from tajo_pipelines.engine.mapping import map_each
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.state import syncs
from tajo_pipelines.state.syncs import Publication

SAMPLE_RECORDS = 250


class Change(BaseModel):
    key: str
    published: Any
    now: Any


class Count(BaseModel):
    action: str
    reason: str | None
    records: int


class Example(BaseModel):
    record_id: str
    action: str
    payload: dict[str, Any]


class Preview(BaseModel):
    sync: str
    digest: str
    published_digest: str | None
    changes: list[Change]
    is_sample: bool
    examined: int
    total: int
    counts: list[Count]
    examples: list[Example]
    problems: list[str]
    """What would stop the rule from being published."""
    warning: str


def preview(sync: Sync, *, sample: int | None = SAMPLE_RECORDS, examples: int = 3) -> Preview:
    """Examine the most recently changed records, or all of them when `sample` is None."""
    tally: Counter[tuple[str, str | None]] = Counter()
    shown: list[Example] = []
    with Connection(sync) as connection:
        connection.require_secrets()
        connection.require_scopes()
        digest = sync.digest(connection)
        problems = [str(problem) for problem in sync.kind.target_problems(sync.rule, connection)]
        total = connection.reader.count(None).count
        for record_id, ahead in _forecasts(sync, connection, sample):
            # "create, because created" says nothing.
            tally[ahead.action, None if (ahead.reason or "").startswith(ahead.action) else ahead.reason] += 1
            if ahead.payload and len(shown) < examples:
                shown.append(Example(record_id=record_id, action=ahead.action, payload=ahead.payload))
            sync.host.progress("Previewing", tally.total(), min(total, sample or total))
        with sync.db.write() as tx:
            published = syncs.get(tx, sync.name)
            syncs.change(tx, sync.name, previewed_digest=digest, previewed_terms=sync.terms)
        return Preview(
            sync=sync.name,
            digest=digest,
            published_digest=published.digest,
            changes=changes(published, sync.terms, connection.shop.id, connection.account_id),
            is_sample=tally.total() < total,
            examined=tally.total(),
            total=total,
            counts=[Count(action=a, reason=r, records=n) for (a, r), n in tally.most_common()],
            examples=shown,
            problems=problems,
            warning=sync.kind.automation_warning,
        )


def changes(published: Publication, terms: dict[str, Any], shop_id: str, account_id: str) -> list[Change]:
    """How a rule differs from the published one. Pure."""
    if published.terms is None:
        return []
    before = _flat(published.terms, published.shop_id, published.account_id)
    after = _flat(terms, shop_id, account_id)
    return [
        Change(key=key, published=before.get(key), now=after.get(key))
        for key in sorted(before | after)
        if before.get(key) != after.get(key)
    ]


def _flat(terms: dict[str, Any], shop_id: str | None, account_id: str | None) -> dict[str, Any]:
    flat: dict[str, Any] = {"shop identity": shop_id, "Brevo account identity": account_id}
    for key, value in terms.items():
        flat |= {f"{key}.{k}": v for k, v in value.items()} if isinstance(value, dict) else {key: value}
    return flat


def _forecasts(sync: Sync, connection: Connection, sample: int | None) -> Iterator[tuple[str, Forecast]]:
    after, left = None, sample
    while left is None or left > 0:
        page = connection.reader.page(None, after, at_most=left or SAMPLE_RECORDS, reverse=True)
        items = map_each(sync.kind, sync.rule, page.nodes)
        forecasts = sync.kind.forecast_each(sync.rule, connection, items, page.read_at)
        yield from zip((item.record_id for item in items), forecasts, strict=True)
        if not page.has_more:
            return
        after, left = page.end_cursor, left and left - len(items)
