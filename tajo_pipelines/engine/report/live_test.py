"""What the trials of `tajo doctor --live-test` share: the test address, waiting, verdicts and cleaning up."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import httpx

from tajo_pipelines.brevo import contacts
from tajo_pipelines.brevo.limits import ALLOWANCE, Bucket
from tajo_pipelines.brevo.pacing import Pacer
from tajo_pipelines.calls import CommandSupervisor
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.report.findings import Level, Notes
from tajo_pipelines.errors import BadInput, Retry, TajoError

T = TypeVar("T")

# Few looks, because most of them spend the hourly allowance.
_WAITS = (1, 4, 15, 40, 60, 60)
PATIENCE = "three minutes"
_DELETE_BY_HAND = "Search Brevo's contacts for the address, with and without +tajo-test, and delete them."


class _NotingPacer(Pacer):
    def __init__(self, connection: Connection, limits: dict[str, str]) -> None:
        sync = connection.sync
        super().__init__(
            connection.account_id, sync.account, sync.db, sync.clock, CommandSupervisor(sync.clock)
        )
        self._limits = limits

    def learn(self, bucket: Bucket, response: httpx.Response) -> None:
        endpoint = re.search(r"(?<=/v3)/(?!account|ecommerce)[a-z/]*[a-z]", response.request.url.path)
        if endpoint and bucket is ALLOWANCE:
            limit = response.headers.get("x-sib-ratelimit-limit", "")
            self._limits[endpoint.group()] = limit if limit.isdecimal() else "none"
        super().learn(bucket, response)


class LiveTestContext:
    def __init__(self, connection: Connection, address: str, notes: Notes) -> None:
        self.connection = connection
        self.address = address
        # A rename needs a second address. This one reaches the same mailbox, and is only ever blocked.
        self.former_address = "+tajo-test@".join(address.rsplit("@", 1))
        self.clock = connection.sync.clock
        self.notes = notes
        self.stated_limits: dict[str, str] = {}
        self.tried: set[str] = set()
        """Trials that several kinds share, so that each runs once."""
        self.unfinished: set[str] = set()
        """Background work in Brevo that was not seen to end, and so could bring the contact back."""
        self.brevo = connection.brevo
        self.brevo.pacer = _NotingPacer(connection, self.stated_limits)
        self._progress = connection.sync.host.progress

    def require_unused(self) -> None:
        if self._is_in_use():
            raise BadInput(
                "address_in_use",
                "That address, or its +tajo-test form, is a contact already. The test would delete it.",
                "Give an address that Brevo does not have.",
            )

    @contextmanager
    def trial(self, code: str, what: str) -> Iterator[None]:
        """Run one trial. If it cannot be finished, that is a finding, and the next trial goes on."""
        self._progress(f"Trying {what}", 0, None)
        try:
            yield
        except TajoError as error:
            self.notes.add(Level.ERROR, code, f"Could not try {what}. {error.cause}", error.fix)

    def safe(self, code: str, observed: str, because: str = "") -> None:
        verdict = f"Tajo is safe with this: {because}." if because else "Tajo is safe with this."
        self.notes.add(Level.OK, code, f"{observed} {verdict}")

    def unsafe(self, code: str, observed: str, harm: str, fix: str, level: Level = Level.ERROR) -> None:
        self.notes.add(level, code, f"{observed} Tajo is not safe with this: {harm}.", fix)

    def wait_for(self, look: Callable[[], T]) -> T | None:
        """Ask repeatedly, and return the first answer that is true."""
        for wait in _WAITS:
            self.clock.sleep(wait)
            if answer := look():
                return answer
        return None

    def remove_contacts(self) -> None:
        for address in (self.address, self.former_address):
            contacts.delete(self.brevo, address, "email_id")

    def clean_up(self) -> None:
        try:
            is_clean = self.wait_for(self._is_gone)
        except TajoError:
            is_clean = False
        if not is_clean:
            self.notes.add(
                Level.ERROR, "clean_up", "The test contact may still be in Brevo.", _DELETE_BY_HAND
            )
        elif self.unfinished:
            work = " or ".join(sorted(self.unfinished))
            message = f"The test contact is deleted, but the {work} may still land and bring it back."
            self.notes.add(Level.WARNING, "clean_up", message, f"Wait an hour. {_DELETE_BY_HAND}")
        else:
            self.notes.add(Level.OK, "clean_up", "The test contact is deleted.")

    def _is_gone(self) -> bool:
        try:
            self.remove_contacts()
            return not self._is_in_use()
        except Retry:
            return False

    def _is_in_use(self) -> bool:
        return any(contacts.get(self.brevo, a, "email_id") for a in (self.address, self.former_address))
