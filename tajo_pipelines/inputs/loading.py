"""One load of an input. Its changes are kept apart until the guard has passed them."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from uuid import uuid4

from tajo_pipelines.audience.erased import Erased
from tajo_pipelines.engine import publication
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.kind import TakesInputs
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.errors import Collision, Stop, TajoError
from tajo_pipelines.inputs import customers
from tajo_pipelines.inputs.guard import Changes, Row
from tajo_pipelines.rules.inputs import Input
from tajo_pipelines.state.delivery import due
from tajo_pipelines.state.delivery.due import Cause, Priority
from tajo_pipelines.state.inputs import notes, rows
from tajo_pipelines.state.inputs.notes import Copy
from tajo_pipelines.state.schema import Tx
from tajo_pipelines.state.sync import runs, syncs
from tajo_pipelines.state.sync.runs import Lane, Status

HELD = "input_held"


@dataclass(frozen=True)
class Incoming:
    chunks: Iterable[Mapping[str, str]]
    """By key, each row's named columns as JSON."""
    has: Callable[[Sequence[str]], Sequence[bool]]
    """Whether each stored key is still there. One whose rows are rejected is, and so keeps its last value."""
    rejected: Counter[str] = field(default_factory=Counter)
    """By reason. It is complete once the chunks have been read."""
    segment_id: str | None = None
    edited_at: datetime | None = None


@dataclass(frozen=True)
class Loaded:
    rows: int
    added: int
    changed: int
    removed: int
    rejected: Counter[str]
    queued: int


def load(sync: Sync, needed: Input, read: Callable[[], Incoming]) -> Loaded:
    """Whatever goes wrong, the stored copy stays as it is, and the checks say why."""
    slot = f"{needed.name} {uuid4()}"
    with sync.db.write() as tx:
        rows.drop(tx, sync.name, notes.lock(tx, sync.name, needed.name).changes_slot)
        notes.change(tx, sync.name, needed.name, changes_slot=slot, held=None, tried_at=sync.clock.now())
    try:
        with Connection(sync) as connection:
            return _Load(sync, connection, needed, slot).run(read())
    except Exception as error:
        # Another error's message may quote a row.
        problem = str(error) if isinstance(error, TajoError) else f"Loading it raised {type(error).__name__}."
        with suppress(TajoError), sync.db.write() as tx:
            if (note := notes.lock(tx, sync.name, needed.name)).changes_slot == slot:
                notes.change(tx, sync.name, needed.name, problem=problem)
            if not (note.changes_slot == slot and note.held):
                rows.drop(tx, sync.name, slot)
        raise
    finally:
        with suppress(TajoError):
            sync.db.scrub()


def accept(sync: Sync, needed: Input) -> None:
    """Apply the very changes that the guard held back."""
    with sync.db.write() as tx:
        note = notes.lock(tx, sync.name, needed.name)
        if note.held and note.changes_slot:
            _apply(tx, sync, needed, note.changes_slot, note.held)
    count_matches(sync, needed)


def count_matches(sync: Sync, needed: Input) -> None:
    with sync.db.read() as tx:
        published, matched = syncs.get(tx, sync.name), None
        last = runs.latest(tx, sync.name, lanes=(Lane.SCHEDULED,), statuses=(Status.SUCCEEDED,))
        if published.account_id and last and last[0].report.is_caught_up:
            scope = publication.record_scope(published)
            matched = rows.count_matched(
                tx, scope, needed.name, published.account_id, by_address=needed.is_by_address
            )
    with sync.db.write() as tx:
        notes.change(tx, sync.name, needed.name, matched=matched)


class _Load:
    def __init__(self, sync: Sync, connection: Connection, needed: Input, slot: str) -> None:
        assert isinstance(sync.kind, TakesInputs)
        self._sync, self._needed, self._slot = sync, needed, slot
        self._changes = Changes(needed, sync.kind.row_tests(sync.rule, needed.name, sync.clock.now().date()))
        self._customer_tests = sync.kind.customer_tests(sync.rule, needed.name)
        self._connection, self._erased = connection, Erased(connection)

    def run(self, incoming: Incoming) -> Loaded:
        sync, needed, changes = self._sync, self._needed, self._changes
        with sync.db.read() as tx:
            stored, before = (
                notes.get(tx, sync.name, needed.name).stored,
                rows.count(tx, sync.name, needed.name),
            )
        if sum(map(self._compare, incoming.chunks)) < before:
            for page in self._stored_pages():
                gone = [
                    key for key, is_there in zip(page, incoming.has(list(page)), strict=True) if not is_there
                ]
                self._keep(dict.fromkeys(gone), page)
        copy = Copy(
            origin=needed.origin,
            shop=sync.shop.domain,
            columns=needed.columns,
            loaded_at=sync.clock.now(),
            segment_id=incoming.segment_id,
            edited_at=incoming.edited_at,
        )
        objections = list(changes.objections(sync.rule, before, self._stored_rows)) if before else []
        if needed.table and not (stored or changes.added):
            objections = ["It has no row with a usable key."]
        if not objections:
            objections = customers.objections(
                sync, self._connection, needed, self._slot, self._customer_tests
            )
        with sync.db.write() as tx:
            self._require_newest(tx)
            if objections:
                notes.change(tx, sync.name, needed.name, held=copy)
            else:
                queued = _apply(tx, sync, needed, self._slot, copy)
        if objections:
            raise Stop(
                HELD,
                f"The input {needed.name} changed too much to be believed, so its last good copy stays in "
                f"use. {' '.join(objections)}",
                f"If that is right, run `tajo accept {sync.name}`. If not, mend it and load it again.",
            )
        count_matches(sync, needed)
        after = before + changes.added - changes.removed
        return Loaded(after, changes.added, changes.changed, changes.removed, incoming.rejected, queued)

    def _compare(self, chunk: Mapping[str, str]) -> int:
        """Keep the rows that differ, and say how many keys were stored already."""
        with self._sync.db.read() as tx:
            stored = rows.get_many(tx, self._sync.name, self._needed.name, list(chunk))
        self._keep({key: content for key, content in chunk.items() if stored.get(key) != content}, stored)
        return len(stored)

    def _keep(self, changed: Mapping[str, str | None], stored: Mapping[str, str | None]) -> None:
        if not changed:
            return
        with self._sync.db.write() as tx:
            self._require_newest(tx)
            # In this transaction, so that an erasure either bars the row or purges it.
            self._erased.refresh(tx)
            changed = {key: content for key, content in changed.items() if not self._is_erased(key)}
            rows.save(tx, self._sync.name, self._slot, changed)
        for key, content in changed.items():
            self._changes.add(_row(stored.get(key)), _row(content))

    def _is_erased(self, key: str) -> bool:
        return self._erased.has_hashed([key]) if self._needed.is_by_address else self._erased.has(key)

    def _require_newest(self, tx: Tx) -> None:
        if notes.lock(tx, self._sync.name, self._needed.name).changes_slot != self._slot:
            raise Collision("collision", f"A newer load of {self._needed.name} has taken this one's place.")

    def _stored_pages(self) -> Iterator[dict[str, str | None]]:
        with self._sync.db.read() as tx:
            yield from rows.pages(tx, self._sync.name, self._needed.name)

    def _stored_rows(self) -> Iterator[Row]:
        return (json.loads(content or "{}") for page in self._stored_pages() for content in page.values())


def _row(content: str | None) -> Row | None:
    return None if content is None else dict(json.loads(content))


def _apply(tx: Tx, sync: Sync, needed: Input, slot: str, copy: Copy) -> int:
    """Make the changes part of the stored copy, and queue their customers. Gives how many were queued."""
    queued = customers.concerned(tx, sync, needed, slot)
    due.add(tx, due.rows(sync.name, Cause.INPUT, Priority.BULK, queued, sync.clock.now()))
    rows.apply(tx, sync.name, slot, needed.name)
    stored = copy.model_copy(update={"rows": rows.count(tx, sync.name, needed.name)})
    notes.change(tx, sync.name, needed.name, stored=stored, changes_slot=None, held=None, problem=None)
    return len(queued)
