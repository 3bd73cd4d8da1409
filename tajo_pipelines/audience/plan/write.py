"""A step as a write for the delivery loop, and the call that makes it."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import Any

from tajo_pipelines.audience.lookup.block_ownership import moved, vacated
from tajo_pipelines.audience.plan.step import Step
from tajo_pipelines.brevo import contacts as brevo
from tajo_pipelines.brevo.client import BrevoClient
from tajo_pipelines.engine.items import Delivery
from tajo_pipelines.engine.writer import Write
from tajo_pipelines.state.people import contacts
from tajo_pipelines.state.people.contacts import ContactState
from tajo_pipelines.state.schema import Tx

_HELD_UP = timedelta(minutes=1)


def write_of(
    step: Step,
    deliveries: Sequence[Delivery[Any]],
    account_id: str,
    *,
    request: object,
    is_allowed: Callable[[Tx], bool] = lambda tx: True,
    is_preparation: bool = False,
) -> Write:
    """Reserving it saves the step's intent, unless the contact's state has changed since the look-up."""
    changes = [(step.place.state, step.intent)]
    if step.destination and (arrival := _arrival(step)):
        changes.insert(0, (step.destination, arrival))

    def undo(tx: Tx) -> None:
        for before, _ in changes:
            contacts.replace(tx, account_id, before.model_copy(update={"revision": before.revision + 1}))

    return Write(
        deliveries,
        step.action,
        request,
        # Reserve each block alone. If one were reserved and never sent, we could later take someone else's
        # block for ours.
        shares_wave=step.action in ("create", "update", "create buyer"),
        is_sensitive=step.is_sensitive,
        is_preparation=is_preparation,
        on_reserve=lambda tx: (
            is_allowed(tx) and all(contacts.replace(tx, account_id, new) for _, new in changes)
        ),
        undo=undo,
    )


def _arrival(step: Step) -> ContactState | None:
    """The state of a rename's new address while the call is in doubt: the contact may be there too.

    So if someone deletes the contact before we have looked again, it is not created anew at either address.
    """
    if step.destination is None or step.destination.asked_at:
        return None
    unowned = {"contact_id": step.place.state.contact_id, "customer_id": None, "is_released": False}
    return step.destination.model_copy(update=unowned)


def save_confirmed(tx: Tx, account_id: str, step: Step, after: ContactState, at: datetime) -> None:
    """Save the state that `call_brevo` returned at that time.

    If throttling held a block up, note when it landed. Otherwise it would look like an admin's later one.
    """
    email = after.email
    if (
        email.is_blocked_since(step.place.state.email)
        and email.blocked_at
        and at - email.blocked_at > _HELD_UP
    ):
        after = after.model_copy(update={"email": email.model_copy(update={"blocked_at": at})})
    if step.action != "rename":
        return contacts.save_after_call(tx, account_id, after)
    if arrival := _arrival(step):
        saved = arrival.model_copy(update={"revision": arrival.revision + 1})
        if contacts.replace(tx, account_id, moved(after, saved)):
            after = vacated(after)
    # The old address is free now, so another sync may have put a contact there already.
    contacts.replace(tx, account_id, after)
    return None


def call_brevo(client: BrevoClient, step: Step) -> ContactState:
    """Make the step's call, and return the state to save now that it is confirmed."""
    if step.place.snapshot:
        contact_id = step.place.snapshot.contact_id
        brevo.update(client, contact_id, step.kept_blocks | step.body)
    else:
        contact_id = brevo.create(client, step.body)
    return step.after.model_copy(update={"contact_id": contact_id, "revision": step.place.state.revision + 1})
