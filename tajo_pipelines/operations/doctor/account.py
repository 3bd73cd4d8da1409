"""The doctor's questions to Brevo, and the faults that it can put right."""

from typing import Any

from tajo_pipelines.brevo import account, contacts
from tajo_pipelines.brevo.client import BrevoClient
from tajo_pipelines.brevo.replies import NoPermission
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.kind import Examined, WritesAttributes
from tajo_pipelines.engine.report.findings import Level, Notes
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.errors import Rejected, Stop, TajoError
from tajo_pipelines.shopify.shop import ShopFacts


class AskingOnce(BrevoClient):
    """Remembers every answer, refusals too, until a write of its own succeeds."""

    def __init__(self, client: BrevoClient) -> None:
        self._client = client
        self._answers: dict[str, dict[str, Any] | TajoError] = {}

    def call(self, method: str, path: str, body: object = None, **options: Any) -> dict[str, Any]:
        question = f"{method} {path} {body} {options}"
        if question not in self._answers:
            try:
                reply = self._client.call(method, path, body, **options)
            except TajoError as error:
                self._answers[question] = error
            else:
                if method != "GET":
                    self._answers.clear()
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
            problems = sync.kind.target_problems(sync.rule, connection)
            if fix and any(problem.code == "currency_missing" for problem in problems):
                account.set_currency(brevo, currency := connection.shop.currency)
                notes.add(Level.FIXED, "currency_set", f"Set Brevo's currency to the shop's, {currency}.")
                problems = sync.kind.target_problems(sync.rule, connection)
        if fix and any(problem.code == "ecommerce_inactive" for problem in problems):
            return _activate_ecommerce(brevo, notes)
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


def _activate_ecommerce(brevo: BrevoClient, notes: Notes) -> None:
    account.activate_ecommerce(brevo)
    notes.add(
        Level.FIXED,
        "ecommerce_activated",
        "Activated ecommerce, which Brevo makes usable in about five minutes.",
        "Run `tajo doctor --fix` again then, to check or set the currency.",
    )
