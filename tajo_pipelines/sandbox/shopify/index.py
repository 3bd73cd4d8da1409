"""The search index: records in sorted order, as they stood a moment ago."""

import heapq
from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from itertools import count
from typing import NamedTuple

from .records import Record

SORT_KEYS = {"ID": 0, "CREATED_AT": 1, "UPDATED_AT": 2}

Position = tuple[int, int]  # the sorted value, then the id's number to break ties
Ranges = Mapping[str, tuple[float, float]]  # by sort key; both ends included


class Entry(NamedTuple):
    """The first three fields are in the order of SORT_KEYS."""

    number: int
    created: int
    updated: int
    record: Record

    def position(self, sort_key: str) -> Position:
        return self[:3][SORT_KEYS[sort_key]], self.number

    def within(self, ranges: Ranges) -> bool:
        return all(low <= self.position(key)[0] <= high for key, (low, high) in ranges.items())


def milliseconds(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)


class SortedEntries:
    """Each ordering is built when first asked for, so filling a large shop sorts nothing."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.entries = {entry.number: entry for entry in entries}
        self._orderings: dict[str, list[Position]] = {}

    def put(self, entry: Entry) -> None:
        self.discard(entry.number)
        self.entries[entry.number] = entry
        for key, ordering in self._orderings.items():
            insort(ordering, entry.position(key))

    def discard(self, number: int) -> None:
        if entry := self.entries.pop(number, None):
            for key, ordering in self._orderings.items():
                del ordering[bisect_left(ordering, entry.position(key))]

    def scan(
        self, sort_key: str, ranges: Ranges, after: Position | None = None, reverse: bool = False
    ) -> Iterator[Entry]:
        ordering, start, stop = self._span(sort_key, ranges)
        if after and reverse:
            stop = min(stop, bisect_left(ordering, after))
        elif after:
            start = max(start, bisect_right(ordering, after))
        others = {key: bounds for key, bounds in ranges.items() if key != sort_key}
        for place in reversed(range(start, stop)) if reverse else range(start, stop):
            entry = self.entries[ordering[place][1]]
            if not others or entry.within(others):
                yield entry

    def count(self, ranges: Ranges) -> int:
        if not ranges:
            return len(self.entries)
        sizes = {key: len(range(*self._span(key, ranges)[1:])) for key in ranges}
        narrowest = min(sizes, key=sizes.__getitem__)
        return sizes[narrowest] if len(ranges) == 1 else sum(1 for _ in self.scan(narrowest, ranges))

    def _span(self, sort_key: str, ranges: Ranges) -> tuple[list[Position], int, int]:
        if sort_key not in self._orderings:
            self._orderings[sort_key] = sorted(entry.position(sort_key) for entry in self.entries.values())
        ordering = self._orderings[sort_key]
        if sort_key not in ranges:
            return ordering, 0, len(ordering)
        low, high = ranges[sort_key]
        return ordering, bisect_left(ordering, (low,)), bisect_left(ordering, (high + 1,))


class SearchIndex:
    """Takes in each change only once its lag has passed."""

    def __init__(self) -> None:
        self._all = SortedEntries()
        self._recent: SortedEntries | None = None
        self._horizon = 0
        self._waiting: list[tuple[float, int, Entry]] = []
        self._sequence = count()
        self._taken: dict[int, float] = {}  # the newest change taken in, per record

    def note(self, record: Record, due: float | None) -> None:
        """Index the record's timestamps as they are now: at `due` in epoch seconds, or at once."""
        entry = Entry(record.number, milliseconds(record.created_at), milliseconds(record.updated_at), record)
        if due is None:
            self._take(next(self._sequence), entry)
        else:
            heapq.heappush(self._waiting, (due, next(self._sequence), entry))

    def remove(self, record: Record) -> None:
        self._taken[record.number] = float("inf")
        self._all.discard(record.number)
        if self._recent:
            self._recent.discard(record.number)

    def forget_orderings(self) -> None:
        """Before a mass insert: sorting once afterwards is far cheaper than keeping order."""
        self._all, self._recent = SortedEntries(self._all.entries.values()), None

    def view(self, now: float, created_since: datetime | None = None) -> SortedEntries:
        while self._waiting and self._waiting[0][0] <= now:
            self._take(*heapq.heappop(self._waiting)[1:])
        if created_since is None:
            return self._all
        horizon = milliseconds(created_since)
        if self._recent is None or horizon < self._horizon:
            self._recent = SortedEntries(e for e in self._all.entries.values() if e.created >= horizon)
        self._horizon = horizon
        for entry in list(self._recent.scan("CREATED_AT", {"CREATED_AT": (float("-inf"), horizon - 1)})):
            self._recent.discard(entry.number)
        return self._recent

    def _take(self, sequence: int, entry: Entry) -> None:
        if sequence < self._taken.get(entry.number, -1):
            return
        self._taken[entry.number] = sequence
        self._all.put(entry)
        if self._recent:
            self._recent.put(entry)
