"""Searching Brevo's orders for entries that we sent.

Brevo cannot be asked for an order by id, so a search lists entries. It does not say which clock
`modifiedSince` reads, so a search has two passes:

1. Since the writes were sent. This finds them if Brevo filters on the time of arrival.
2. Since the oldest version's own `updatedAt`. This finds them if Brevo filters on that.

An entry that is older than the filter proves that Brevo filters on arrival, which ends the second pass.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import takewhile

from pydantic import BaseModel

from tajo_pipelines.brevo import orders
from tajo_pipelines.brevo.client import BrevoClient
from tajo_pipelines.brevo.models import StoredOrder

MARGIN = timedelta(minutes=1)
# A quick search starts as late as it can, because one batch of a backfill fills ten pages.
_QUICK_MARGIN, _JUST_CHANGED = timedelta(seconds=5), timedelta(seconds=30)
_OLD, _MOST_BATCHES_SKIPPED = timedelta(hours=1), 2


class OrderSearch(BaseModel, frozen=True):
    began_at: datetime
    sent_since: datetime
    changed_since: datetime
    most_entries: int | None
    """Set for a quick search, while Brevo may still be storing the orders.

    That can find an order, but cannot show that one is missing.
    """
    is_second_pass: bool = False
    filters_on_arrival: bool = False
    offset: int = 0

    @classmethod
    def since_sending(
        cls, now: datetime, sent_at: datetime, version: datetime, most_entries: int | None = None
    ) -> "OrderSearch":
        """A new search. `sent_at` is by Brevo's clock."""
        changed_since, sent_since = version - timedelta(seconds=1), sent_at - MARGIN
        if most_entries:
            sent_since = sent_at - _QUICK_MARGIN
            if sent_at - version < _JUST_CHANGED:
                sent_since = min(sent_since, changed_since)
        return cls(
            began_at=now, sent_since=sent_since, changed_since=changed_since, most_entries=most_entries
        )

    @property
    def since(self) -> datetime:
        return self.changed_since if self.is_second_pass else self.sent_since

    def page_if_free(self, client: BrevoClient, *, is_bulk: bool = True) -> list[StoredOrder] | None:
        """The next page, or None while the hourly allowance is used up."""
        return orders.page_if_free(client, self.since, self.offset, "asc", is_bulk=is_bulk)

    def after(self, page: Sequence[StoredOrder], *, skips_batches: bool = False) -> "OrderSearch | None":
        """The search after this page, or None at its end. Pure."""
        on_arrival = self.filters_on_arrival or any(entry.updated_at < self.since - MARGIN for entry in page)
        offset = self.offset + len(page)
        if skips_batches and self.most_entries and (skipped := self._rest_of_batch(page)):
            moved = {"offset": offset + skipped, "most_entries": self.most_entries + skipped}
            if self.offset < _MOST_BATCHES_SKIPPED * orders.BATCH_ORDERS:
                return self.model_copy(update=moved | {"filters_on_arrival": True})
        is_pass_over = len(page) < orders.PAGE_SIZE or offset >= (self.most_entries or offset + 1)
        is_covered = on_arrival or self.sent_since <= self.changed_since
        if (is_covered and is_pass_over) or (self.is_second_pass and (on_arrival or is_pass_over)):
            return None
        if is_pass_over:
            return self.model_copy(update={"is_second_pass": True, "offset": 0})
        return self.model_copy(update={"offset": offset, "filters_on_arrival": on_arrival})

    def _rest_of_batch(self, page: Sequence[StoredOrder]) -> int:
        """If the page ends in old orders, they probably begin a backfill's full batch. This many more follow.

        It is a guess, so only a quick search may skip them.
        """
        old = len(list(takewhile(lambda entry: entry.updated_at < self.since - _OLD, reversed(page))))
        return orders.BATCH_ORDERS - old if old and len(page) == orders.PAGE_SIZE else 0
