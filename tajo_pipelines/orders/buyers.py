"""An order for an unknown address makes Brevo create a contact in a state that we did not choose.

So each buyer is created first, blocked. Only the contacts sync makes anyone mailable.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from tajo_pipelines.brevo.replies import Taken
from tajo_pipelines.contacts.consent import Consent
from tajo_pipelines.contacts.directory import Directory
from tajo_pipelines.contacts.finder import Finder
from tajo_pipelines.contacts.mapping import Wanted, is_valid_address
from tajo_pipelines.contacts.memory import CHANNELS, Place, View
from tajo_pipelines.contacts.plan import FLAGS, Step, blocked_by_us
from tajo_pipelines.contacts.write import Overtaken, look_and_learn, write_contact
from tajo_pipelines.engine.items import Delivery, Result
from tajo_pipelines.engine.parallel import in_parallel
from tajo_pipelines.engine.run import Run
from tajo_pipelines.errors import Rejected, Retry
from tajo_pipelines.orders.mapping import WantedOrder
from tajo_pipelines.state import contacts, ledger
from tajo_pipelines.state.records import Outcome

_MAX_LOOKS = 3


def buyer_of(order: WantedOrder) -> Wanted:
    # The consent here only makes the finder look the address up; nothing is planned from it.
    return Wanted(order.customer_id or "", order.email, Consent.WITHDRAWN)


def objection(order: WantedOrder, view: View) -> str | None:
    """Why the order must not be sent to this buyer. Pure."""
    if view.is_erased:
        return "erased"
    if view.here and view.here.seen:
        return None
    if any(place.is_deleted for place in view.places):
        return "contact_deleted"
    return None if is_valid_address(order.email) else "invalid_email"


def _creation(buyer: Wanted, place: Place, now: datetime) -> Step:
    blocks: dict[str, object] = {channel: blocked_by_us(place.channel(channel), now) for channel in CHANNELS}
    # Linked to the customer, so that an erasure finds it, but not theirs until the contacts sync adopts it.
    link = {} if place.state.customer_id else {"customer_id": buyer.customer_id or None, "is_released": True}
    intent = place.state.model_copy(update={**blocks, **link, "asked_at": now})
    body = {"email": buyer.email, **dict.fromkeys(FLAGS.values(), True)}
    return Step(place, "create buyer", body, intent, intent.model_copy(update={"asked_at": None}), None)


class Buyers:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._directory = Directory(run)

    def provide_for(self, deliveries: Sequence[Delivery[WantedOrder]]) -> list[Delivery[WantedOrder]]:
        """The orders whose buyer is now in Brevo. The others are settled."""
        run = self._run
        groups = defaultdict(list)
        for delivery in deliveries:
            groups[delivery.item.wanted.customer_id, delivery.item.wanted.email].append(delivery)
        buyers = [buyer_of(orders[0].item.wanted) for orders in groups.values()]
        views = look_and_learn(run, Finder(run.connection, self._directory.find), buyers)
        unsure = [
            (orders, view)
            for orders, view in zip(groups.values(), views, strict=True)
            if view.is_erased or not (view.here and view.here.seen)
        ]
        in_parallel(
            lambda pair: self._provide(*pair), unsure, run.sync.account.requests_in_flight, run.stopping
        )
        return [delivery for delivery in deliveries if delivery.result is None]

    def _provide(self, orders: list[Delivery[WantedOrder]], view: View) -> None:
        run, order = self._run, orders[0].item.wanted
        for _ in range(_MAX_LOOKS):
            if reason := objection(order, view):
                return run.journal.settle(
                    [(delivery, Result(Outcome.FILTERED, reason)) for delivery in orders]
                )
            assert view.here
            if view.here.seen:
                return None
            run.budget.check()
            try:
                return self._create(orders[0], _creation(buyer_of(order), view.here, run.now()))
            except Taken:
                # The contact exists, even if Brevo will not let us look it up.
                return None
            except Overtaken:
                view = look_and_learn(run, Finder(run.connection), [buyer_of(order)])[0]
            except Rejected as refusal:
                result = Result(Outcome.REJECTED, refusal.code, refusal.cause)
                return run.journal.settle([(delivery, result) for delivery in orders])
        raise Retry("buyer_keeps_changing", "A buyer's contact kept changing while it was being created.")

    def _create(self, delivery: Delivery[WantedOrder], step: Step) -> None:
        run, was_in_doubt = self._run, delivery.is_in_doubt
        after = write_contact(run, [delivery], step)
        with run.write() as tx:
            contacts.replace(tx, run.connection.account_id, after)
            if not was_in_doubt:
                ledger.close(tx, run.sync.name, [delivery.item.record_id], run.now())
        delivery.is_in_doubt = was_in_doubt
