"""Keeping the directory: the account's contacts, read a thousand at a time."""

import math
from datetime import datetime, timedelta

from pydantic import BaseModel

from tajo_pipelines.brevo import contacts as brevo
from tajo_pipelines.contacts.memory import seen_as
from tajo_pipelines.engine.run import Run
from tajo_pipelines.errors import Rejected
from tajo_pipelines.state import bookmarks, directory
from tajo_pipelines.state.directory import Seen

_BOOKMARK = "directory"
# Reading on from the end finds new contacts but not renamed ones, so it is not trusted for long.
_LIFETIME = timedelta(hours=1)
# Deletions shift offsets down. Pages overlap by this much, and after a larger shift the read steps back.
_OVERLAP = 10
_FEWEST_LOOKUPS = 10


class _Progress(BaseModel):
    began_at: datetime
    offset: int = 0


class Directory:
    def __init__(self, run: Run) -> None:
        self._run = run
        self.scope = run.lease.name
        self.is_pinned = False
        """A sweep keeps the copy that it began with, however old."""
        self._pages_needed = 0

    def find(self, addresses: list[str], fewest: int = _FEWEST_LOOKUPS) -> dict[str, Seen] | None:
        """None where looking each one up is the cheaper way."""
        if not self.is_pinned:
            ahead = max(len(addresses), (self._run.report.read - self._run.report.outcomes.total()) // 2)
            if len(addresses) < fewest or not self._is_cheaper_than(ahead):
                return None
        try:
            self.catch_up()
        except Rejected:
            # Brevo may have a ceiling on offsets.
            self._pages_needed = 2**31
            return None
        return self.at(addresses)

    def at(self, addresses: list[str]) -> dict[str, Seen]:
        with self._run.sync.db.read() as tx:
            return directory.at_addresses(tx, self.scope, addresses)

    def start_over(self) -> _Progress:
        progress = _Progress(began_at=self._run.now())
        with self._run.write() as tx:
            directory.clear(tx, self.scope)
            bookmarks.save(tx, self.scope, _BOOKMARK, progress)
        return progress

    def catch_up(self) -> None:
        """Read the contacts that are newer than the last one we have."""
        if self._progress() is None:
            self.start_over()
        while not self.read_page():
            self._run.budget.check()

    def read_page(self) -> bool:
        """Read and save the next page. True at the end of the account."""
        run = self._run
        progress = self._progress(any_age=True) or self.start_over()
        offset = max(0, progress.offset - _OVERLAP)
        page = brevo.page(run.connection.brevo, offset)
        contacts = [seen_as(run.sync.db.hasher, contact) for contact in page.contacts]
        with run.write() as tx:
            is_joined = not offset or bool(
                contacts and directory.has_contact(tx, self.scope, contacts[0].contact_id)
            )
            if is_joined:
                directory.add(tx, self.scope, contacts)
            progress.offset = offset + len(contacts) if is_joined else max(0, offset - brevo.PAGE_SIZE // 2)
            bookmarks.save(tx, self.scope, _BOOKMARK, progress)
        return is_joined and len(contacts) < brevo.PAGE_SIZE

    def _is_cheaper_than(self, lookups: int) -> bool:
        if self._progress() is None and not self._pages_needed:
            count = brevo.page(self._run.connection.brevo, 0, limit=1).count
            self._pages_needed = math.ceil(count / brevo.PAGE_SIZE) + 1
        return self._pages_needed < lookups

    def _progress(self, *, any_age: bool = False) -> _Progress | None:
        with self._run.sync.db.read() as tx:
            progress = bookmarks.get(tx, self.scope, _BOOKMARK, _Progress)
        is_usable = progress and (
            any_age or self.is_pinned or self._run.now() - progress.began_at < _LIFETIME
        )
        return progress if is_usable else None
