"""What every type of record in a shop needs: ids, times and a place in a search index."""

from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import count
from threading import RLock
from typing import Any

from ..clock import Clock
from .index import SearchIndex
from .records import Record
from .settings import ShopSettings


class Store(ShopSettings):
    def __init__(self, clock: Clock, lock: RLock, number: int, **settings: Any) -> None:
        super().__init__(**settings)
        self.clock = clock
        self.number = number
        self._serials = count(1)
        self._lock = lock

    def _new_id(self, kind: str) -> str:
        # Multiplying modulo a prime never repeats, and hides the order of creation.
        serial = self.number * 10**8 + next(self._serials)
        letters = "Zk" if self.letters_in_ids else ""
        return f"gid://shopify/{kind}/{letters}{7 * 10**12 + serial * 618_033_988_749 % 999_999_999_989}"

    def _moment(self, at: datetime | None) -> datetime:
        return (at or self.clock.now()).astimezone(UTC).replace(microsecond=0)

    def _change(
        self, index: SearchIndex, record: Record, fields: Mapping[str, Any], touch: bool, at: datetime | None
    ) -> None:
        for name, value in fields.items():
            setattr(record, name, value)
        if touch:
            record.updated_at = self._moment(at)
            self._index(index, record)

    def _index(self, index: SearchIndex, record: Record) -> None:
        lag = self.index_lag_seconds
        index.note(record, record.updated_at.timestamp() + lag if lag else None)
