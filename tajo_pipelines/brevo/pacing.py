"""Turns at Brevo's rate limits, shared through the database by everything that uses one account.

In-process rate limiters cannot do this job: the limits belong to the account, not to a run.
"""

import math
import threading
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

import httpx

from tajo_pipelines.brevo.allowance import HOUR, free_at, is_scarce
from tajo_pipelines.brevo.limits import ALLOWANCE, Bucket, is_believable, stated_in
from tajo_pipelines.calls import Supervisor
from tajo_pipelines.clock import Clock, seconds
from tajo_pipelines.errors import Retry
from tajo_pipelines.rules.connections import BrevoAccount
from tajo_pipelines.state.database import Database
from tajo_pipelines.state.service import allowance, paces

# Stay a little under the limit, because calls do not arrive as evenly as they are sent.
_MARGIN = 0.98
_LONGEST_GUESS = 300
# Times are kept in microseconds.
_FASTEST = 100_000


@dataclass
class _Turns:
    next_at: datetime
    gap: timedelta
    left: int

    def take(self, not_before: datetime) -> datetime | None:
        missed = max(0, math.ceil((not_before - self.next_at) / self.gap))
        turn = self.next_at + self.gap * missed
        self.next_at, self.left = turn + self.gap, self.left - missed - 1
        return turn if self.left >= 0 else None


class Pacer:
    def __init__(
        self,
        account_id: str,
        settings: BrevoAccount,
        db: Database,
        clock: Clock,
        supervisor: Supervisor,
        kind: str = "",
    ) -> None:
        self._kind = kind
        self.account_id = account_id
        self._settings = settings
        self._db = db
        self._clock = clock
        self._supervisor = supervisor
        self._lock = threading.Lock()
        self._turns: dict[Bucket, _Turns] = {}
        self._stated: dict[Bucket, float] = {}
        self._recalled: set[Bucket] = set()

    def limit(self, bucket: Bucket) -> float:
        """Calls a second; for the allowance, calls an hour."""
        is_hourly = bucket is ALLOWANCE
        chosen = self._settings.hourly_allowance if is_hourly else self._settings.requests_per_second
        return chosen or self._stated.get(bucket) or bucket.lowest_limit

    def recall(self, bucket: Bucket) -> float:
        """The limit, after asking the database what earlier runs learned of it."""
        if bucket not in self._recalled:
            self._recalled.add(bucket)
            with self._db.write() as tx:
                self._adopt(bucket, paces.lock(tx, self.account_id, bucket.name))
        return self.limit(bucket)

    def wait_turn(self, bucket: Bucket, *, is_bulk: bool = False) -> None:
        if bucket is ALLOWANCE:
            while wait := self.allowance_wait(is_bulk=is_bulk, spend=True):
                self._supervisor.wait(wait)
            return
        with self._lock:
            # Turns that went unused must not be spent in a burst.
            booked = self._turns.get(bucket)
            turn = booked and booked.take(not_before=self._clock.now() - seconds(0.02))
            if turn is None:
                self._turns[bucket] = booked = self._book(bucket)
                turn = booked.take(not_before=booked.next_at)
            assert turn
            wait = (turn - self._clock.now()).total_seconds()
        if wait > 0:
            self._supervisor.wait(wait)

    def allowance_wait(self, *, is_bulk: bool, spend: bool = False) -> float:
        """Seconds until the hourly allowance has room for a call."""
        with self._db.write() as tx:
            pace = self._adopt(ALLOWANCE, paces.lock(tx, self.account_id, ALLOWANCE.name))
            now = self._db.time(tx)
            calls = allowance.spent_between(tx, self.account_id, now - HOUR, now)
            room_at = free_at(calls, self.limit(ALLOWANCE), now, bulk_of=self._kind if is_bulk else None)
            wait = max(0, (max(pace.free_at(now), room_at) - now).total_seconds())
            if spend and not wait:
                allowance.spend(tx, self.account_id, allowance.Call(now, self._kind, is_bulk))
        return wait

    def is_allowance_scarce(self) -> bool:
        limit = self.recall(ALLOWANCE)
        with self._db.write() as tx:
            now = self._db.time(tx)
            return is_scarce(allowance.spent_between(tx, self.account_id, now - HOUR, now), limit)

    def learn(self, bucket: Bucket, response: httpx.Response) -> None:
        stated = stated_in(response, bucket)
        # Brevo has answered the call. If a database error were raised here, the call would look unsent.
        with suppress(Retry):
            if stated.limit and stated.limit != self._stated.get(bucket):
                self._stated[bucket] = stated.limit
                with self._db.write() as tx:
                    paces.lock(tx, self.account_id, bucket.name)
                    paces.change(tx, self.account_id, bucket.name, stated_limit=stated.limit)
            # Other tools use the limits too. A one-second window needs no hold, because it ends before our
            # next turn.
            if stated.spent_for > 1:
                self._hold(bucket, stated.spent_for)

    def back_off(self, bucket: Bucket, response: httpx.Response, throttles: int) -> float:
        """After a 429, hold back everyone on the account, and say for how long."""
        # The headers may describe another window than the one that is used up.
        wait = max(stated_in(response, bucket).spent_for, min(2.0**throttles, _LONGEST_GUESS))
        self._hold(bucket, wait)
        return wait

    def _hold(self, bucket: Bucket, wait: float) -> None:
        with self._lock, self._db.write() as tx:
            self._turns.pop(bucket, None)
            pace = paces.lock(tx, self.account_id, bucket.name)
            now = self._db.time(tx)
            until = max(now + seconds(wait), pace.free_at(now))
            paces.change(tx, self.account_id, bucket.name, next_at=until, changed_at=now)

    def _book(self, bucket: Bucket) -> _Turns:
        """Book the turns of the next twentieth of a second, and convert their times to our own clock."""
        with self._db.write() as tx:
            pace = self._adopt(bucket, paces.lock(tx, self.account_id, bucket.name))
            now, our_now = self._db.time(tx), self._clock.now()
            count = math.ceil(min(self.limit(bucket), _FASTEST) / 20)
            gap = seconds(1 / (min(self.limit(bucket), _FASTEST) * _MARGIN))
            first = pace.free_at(now)
            paces.change(tx, self.account_id, bucket.name, next_at=first + gap * count, changed_at=now)
        return _Turns(our_now + (first - now), gap, count)

    def _adopt(self, bucket: Bucket, pace: paces.Pace) -> paces.Pace:
        if pace.stated_limit and is_believable(pace.stated_limit, bucket):
            self._stated.setdefault(bucket, pace.stated_limit)
        return pace
