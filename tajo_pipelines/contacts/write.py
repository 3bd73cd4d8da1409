"""Writing one contact: plan, write, and look again wherever Brevo shows that we were wrong."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tajo_pipelines.brevo import contacts as brevo
from tajo_pipelines.brevo.replies import NotFound, NumberRefused, Taken
from tajo_pipelines.contacts.finder import Finder
from tajo_pipelines.contacts.mapping import Wanted
from tajo_pipelines.contacts.memory import View
from tajo_pipelines.contacts.plan import FLAGS, Step, plan
from tajo_pipelines.engine.items import Delivery, Result
from tajo_pipelines.engine.run import Run
from tajo_pipelines.errors import Rejected
from tajo_pipelines.state import contacts
from tajo_pipelines.state.contacts import ContactState
from tajo_pipelines.state.records import Outcome
from tajo_pipelines.state.schema import Tx

# A release, an adoption, a refused number and a read-back, with room for a race or two.
_MAX_LOOKS = 10


class Overtaken(Exception):
    """Another sync changed the contact's state after we looked."""


def look_and_learn(
    run: Run, finder: Finder, people: Sequence[Wanted], *, with_statistics: bool = False
) -> list[View]:
    look = finder.look(people, with_statistics=with_statistics)
    if look.learned or look.opt_outs:
        with run.write() as tx:
            look.save(tx, run.connection.account_id)
    return look.views


def with_doubt(result: Result, delivery: Delivery[Any]) -> Result:
    """A write in doubt that turns out to have landed was a delivery."""
    has_landed = delivery.is_in_doubt and result.outcome is Outcome.UNCHANGED
    return replace(result, outcome=Outcome.DELIVERED) if has_landed else result


def write_contact(run: Run, deliveries: Sequence[Delivery[Any]], step: Step) -> ContactState:
    """Make the step's call under the journal, and return the state to save once it is confirmed."""
    account_id, client, before = run.connection.account_id, run.connection.brevo, step.place.state

    def intend(tx: Tx) -> None:
        if not contacts.replace(tx, account_id, step.intent):
            raise Overtaken

    def undo(tx: Tx) -> None:
        contacts.replace(tx, account_id, before.model_copy(update={"revision": before.revision + 1}))

    with run.journal.calling(
        deliveries, step.action, is_sensitive=step.is_sensitive, intent=intend, undo=undo
    ):
        if step.place.seen:
            contact_id = step.place.seen.contact_id
            brevo.update(client, contact_id, step.kept_blocks | step.body)
        else:
            contact_id = brevo.create(client, step.body)
    return step.after.model_copy(update={"contact_id": contact_id, "revision": before.revision + 1})


class ContactWrite:
    def __init__(self, run: Run, delivery: Delivery[Wanted], view: View | None) -> None:
        self._run = run
        self._delivery = delivery
        self._wanted = delivery.item.wanted
        self._view = view
        self._is_examined = False
        self._sends_ext_id = True
        self._sends_only_blocks = False
        self._exposing: Step | None = None
        self._refusal = Rejected("kept_changing", "The contact kept changing while it was being written.")

    def carry_out(self) -> None:
        self._run.budget.check()
        for _ in range(_MAX_LOOKS):
            step = self._next_step()
            if isinstance(step, Result):
                return self._settle(step)
            try:
                self._take(step)
            except (Overtaken, NotFound):
                continue
            except Rejected as refusal:
                # Taken twice is an address that we cannot look up. The sweep finds it by paging.
                is_repeat = isinstance(refusal, Taken) and refusal.code == self._refusal.code
                self._refusal = refusal
                if is_repeat or not self._find_way_round(step, refusal):
                    break
            if self._delivery.result:
                return None
        return self._run.journal.reject(self._delivery, self._refusal)

    def _next_step(self) -> Step | Result:
        run = self._run
        view, self._view = self._view, None
        if view is None:
            finder = Finder(run.connection)
            view = look_and_learn(run, finder, [self._wanted], with_statistics=self._is_examined)[0]
        step = plan(self._wanted, view, self._delivery.read_at, run.now(), run.sync.db.hasher)
        if isinstance(step, Result):
            return step
        if self._exposing and step.is_sensitive:
            return Result(
                Outcome.REJECTED, "not_applied", f"Brevo accepted the {step.action} but did not apply it."
            )
        if self._exposing and step.action == "update" and step.result:
            # The read-back is for consent. An attribute that Brevo dropped is the sweep's business.
            is_sound = step.result.outcome is not Outcome.FILTERED
            return (self._exposing.result if is_sound else None) or step.result
        if step.needs_statistics and not self._is_examined:
            self._is_examined = True
            return self._next_step()
        if not self._sends_ext_id:
            step.body.pop("ext_id", None)
        return _only_blocks(step) if self._sends_only_blocks else step

    def _take(self, step: Step) -> None:
        after = write_contact(self._run, [self._delivery], step) if step.body else step.after
        if step.result and not step.is_sensitive:
            # After a partial write, only the intent is known to be true.
            self._settle(step.result, None if self._sends_only_blocks else after)
        else:
            with self._run.write() as tx:
                if step.action == "rename":
                    # The address is free now, so another sync may have put a contact there already.
                    contacts.replace(tx, self._run.connection.account_id, after)
                else:
                    contacts.save(tx, self._run.connection.account_id, [after])
            if step.is_sensitive:
                self._exposing = step
            self._sends_only_blocks = False

    def _find_way_round(self, step: Step, refusal: Rejected) -> bool:
        if isinstance(refusal, Taken):
            # An ext_id is taken by a contact that this customer left behind; an address, by one we missed.
            self._sends_ext_id &= refusal.code != "ext_id_taken"
        elif isinstance(refusal, NumberRefused) and step.body.get("attributes", {}).get("SMS"):
            self._wanted = self._wanted.without_number(refusal.code)
        elif step.action == "rename":
            # Brevo will not have the new address, and the old one is no longer the customer's.
            self._wanted = self._wanted.without_person("invalid_email")
            self._sends_only_blocks = True
        elif step.place.seen and (blocks := _only_blocks(step).body) and blocks != step.body:
            # Whatever Brevo dislikes, the opt-out in this write must still land.
            self._sends_only_blocks = True
        else:
            return False
        return True

    def _settle(self, result: Result, state: ContactState | None = None) -> None:
        run, states = self._run, [state] if state else []
        if self._sends_only_blocks:
            result = Result(Outcome.REJECTED, self._refusal.code, self._refusal.cause)
        settlement = (self._delivery, with_doubt(result, self._delivery))
        run.journal.settle([settlement], lambda tx: contacts.save(tx, run.connection.account_id, states))


def _only_blocks(step: Step) -> Step:
    body = {
        key: value
        for key, value in step.body.items()
        if key == "unlinkListIds" or (key in FLAGS.values() and value)
    }
    return replace(step, action="block", body=body)
