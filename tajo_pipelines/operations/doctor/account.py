"""The doctor's questions to Brevo, and the faults that it can put right."""

import logging
from functools import partial
from typing import Any

from tajo_pipelines.brevo import account, contacts
from tajo_pipelines.brevo.client import BrevoClient
from tajo_pipelines.brevo.replies import NoPermission
from tajo_pipelines.engine.config import Host
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.kind import Examined, WritesAttributes
from tajo_pipelines.engine.report.findings import Level, Notes
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.errors import Rejected, Stop, TajoError
from tajo_pipelines.shopify.shop import ShopFacts

_MOST_MINUTES_TO_ACTIVATE = 10


class AskingOnce(BrevoClient):
    """Remembers every answer, refusals too, until a write of its own succeeds."""

    def __init__(self, client: BrevoClient) -> None:
        self._client = client
        self._answers: dict[str, dict[str, Any] | TajoError] = {}
        self.has_tried_activation = False
        """The syncs of one account share one wait for ecommerce."""

    def forget(self) -> None:
        self._answers.clear()

    def call(self, method: str, path: str, body: object = None, **options: Any) -> dict[str, Any]:
        question = f"{method} {path} {body} {options}"
        if question not in self._answers:
            try:
                reply = self._client.call(method, path, body, **options)
            except TajoError as error:
                self._answers[question] = error
            else:
                if method != "GET":
                    self.forget()
                self._answers[question] = reply
        if isinstance(answer := self._answers[question], TajoError):
            raise answer
        return answer


class _ShopUnknown(Exception):
    pass


class _Examined(Connection):
    """A sync's view of a shop and an account that have been asked already."""

    def __init__(self, sync: Sync, brevo: AskingOnce, shop: ShopFacts | None) -> None:
        super().__init__(sync)
        self.brevo = brevo
        self._known_shop = shop

    @property
    def shop(self) -> ShopFacts:
        if self._known_shop is None:
            raise _ShopUnknown
        return self._known_shop


def examine_target(sync: Sync, brevo: AskingOnce, shop: ShopFacts | None, notes: Notes, *, fix: bool) -> None:
    """The same checks as publishing and every writing run make."""
    try:
        with _Examined(sync, brevo, shop) as connection:
            if fix and isinstance(sync.kind, WritesAttributes):
                with notes.catching():
                    sync.kind.fix_target(sync.rule, connection, notes)
            find_problems = partial(sync.kind.target_problems, sync.rule, connection)
            if fix and _has("ecommerce_inactive", find_problems()) and _activate_ecommerce(brevo, sync.host):
                notes.add(Level.FIXED, "ecommerce_activated", "Activated ecommerce.")
            if fix and _has("currency_missing", find_problems()):
                account.set_currency(brevo, currency := connection.shop.currency)
                notes.add(Level.FIXED, "currency_set", f"Set Brevo's currency to the shop's, {currency}.")
            problems = find_problems()
    except _ShopUnknown:
        return notes.add(Level.SKIPPED, "needs_shop", "Not compared with the shop, which did not answer.")
    except TajoError as error:
        return notes.fault(error)
    for problem in problems:
        notes.fault(problem)
    if not problems:
        _examine_permissions(sync, brevo, notes)
    if not notes.has_errors:
        notes.add(Level.OK, "target", f"Brevo is set up to take these {sync.kind.name}.")
    return None


def examine_reading(brevo: BrevoClient, notes: Notes) -> None:
    """Check that Brevo can filter contacts by id.

    Every run relies on that, and Brevo added it only recently.
    """
    with notes.catching():
        known = [contact.id for contact in contacts.page(brevo, 0, limit=1).contacts]
        try:
            is_usable = [contact.id for contact in contacts.get_many(brevo, known or [1])] == known
        except Rejected:
            is_usable = False
        if not is_usable:
            cause = "Brevo does not filter contacts by `ids`, which every run needs."
            raise Stop("brevo_ids_unusable", cause, "Ask Brevo's support to enable it for this account.")


def _examine_permissions(sync: Sync, brevo: BrevoClient, notes: Notes) -> None:
    for permission in sync.kind.permissions(sync.rule) if isinstance(sync.kind, Examined) else ():
        try:
            permission.test(brevo)
        except TajoError as error:
            if permission.without_it and isinstance(error, NoPermission):
                notes.add(Level.WARNING, error.code, f"{error.cause} {permission.without_it}", error.fix)
            else:
                notes.fault(error)


def _has(code: str, problems: list[TajoError]) -> bool:
    return any(problem.code == code for problem in problems)


def _activate_ecommerce(brevo: AskingOnce, host: Host) -> bool:
    """Activate it, and wait until it is usable. False if that takes too long, or was tried already."""
    if brevo.has_tried_activation:
        return False
    brevo.has_tried_activation = True
    account.activate_ecommerce(brevo)
    logging.getLogger("tajo_pipelines").warning(
        "Brevo takes about five minutes to activate ecommerce. Waiting."
    )
    for _ in range(_MOST_MINUTES_TO_ACTIVATE):
        # Each look spends the hourly allowance, so they are a minute apart.
        host.clock.sleep(60)
        brevo.forget()
        if account.currency(brevo) is not None:
            return True
    return False
