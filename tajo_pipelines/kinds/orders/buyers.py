"""An order for an unknown address makes Brevo create a contact in a state that we did not choose.

So each buyer is created first, blocked. Only the contacts sync makes anyone mailable.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import partial

from tajo_pipelines.audience.consent import CHANNELS, Consent
from tajo_pipelines.audience.desired import DesiredContact, is_valid_address
from tajo_pipelines.audience.directory import Directory
from tajo_pipelines.audience.lookup import ContactLookup
from tajo_pipelines.audience.snapshots import AddressState, CustomerContacts
from tajo_pipelines.audience.step import FLAGS, Step, blocked_by_us
from tajo_pipelines.audience.write import call_brevo, write_of
from tajo_pipelines.brevo.replies import Taken
from tajo_pipelines.engine.items import Delivery, Result
from tajo_pipelines.engine.writer import Answer, Plan, Write, WriterContext
from tajo_pipelines.errors import Rejected
from tajo_pipelines.kinds.orders.mapping import DesiredOrder
from tajo_pipelines.state import contacts
from tajo_pipelines.state.records import Outcome


def buyer_of(order: DesiredOrder) -> DesiredContact:
    # The consent here only makes the look-up ask for the address; nothing is planned from it.
    return DesiredContact(order.customer_id or "", order.email, Consent.WITHDRAWN)


def objection(order: DesiredOrder, view: CustomerContacts) -> str | None:
    """Why the order must not be sent to this buyer. Pure."""
    if view.is_erased:
        return "erased"
    if view.here and view.here.snapshot:
        return None
    if any(place.is_deleted for place in view.places):
        return "contact_deleted"
    return None if is_valid_address(order.email) else "invalid_email"


def _creation(buyer: DesiredContact, place: AddressState, now: datetime) -> Step:
    blocks: dict[str, object] = {channel: blocked_by_us(place.channel(channel), now) for channel in CHANNELS}
    # Linked to the customer, so that an erasure finds it, but not theirs until the contacts sync adopts it.
    link = {} if place.state.customer_id else {"customer_id": buyer.customer_id or None, "is_released": True}
    intent = place.state.model_copy(update={**blocks, **link, "asked_at": now})
    body = {"email": buyer.email, **dict.fromkeys(FLAGS.values(), True)}
    return Step(place, "create buyer", body, intent, intent.model_copy(update={"asked_at": None}), None)


class Buyers:
    """An order's `progress` is the time at which its buyer was last known to be in Brevo."""

    def __init__(self, context: WriterContext) -> None:
        self._connection = context.connection
        self._directory = Directory(context.connection, context.lease)

    def plan(self, orders: Sequence[Delivery[DesiredOrder]], ahead: int) -> Plan:
        """Look the buyers up, settle the orders that must not be sent, and create the missing buyers."""
        groups = defaultdict(list)
        for delivery in orders:
            groups[delivery.item.desired.customer_id, delivery.item.desired.email].append(delivery)
        buyers = [buyer_of(group[0].item.desired) for group in groups.values()]
        ids = [[delivery.record_id for delivery in group] for group in groups.values()]
        lookup = ContactLookup(self._connection, partial(self._directory.find, ahead=ahead))
        found = lookup.fetch(buyers, record_ids=ids)
        now, account_id = self._connection.sync.clock.now(), self._connection.account_id
        results: dict[str, Result] = {}
        ready: dict[str, object] = {}
        writes: dict[str, Write] = {}
        for group, order_ids, buyer, view in zip(groups.values(), ids, buyers, found.views, strict=True):
            if reason := objection(group[0].item.desired, view):
                results |= dict.fromkeys(order_ids, Result(Outcome.FILTERED, reason))
            elif view.here and view.here.snapshot:
                ready |= dict.fromkeys(order_ids, now)
            elif view.here and view.here.state.address not in writes:
                step = _creation(buyer, view.here, now)
                writes[step.intent.address] = write_of(
                    step, group, account_id, request=step, is_preparation=True
                )
        return Plan(Answer(results, ready, found.saves), list(writes.values()))

    def send(self, write: Write) -> Answer:
        ids, account_id = [delivery.record_id for delivery in write.deliveries], self._connection.account_id
        ready = dict.fromkeys(ids, self._connection.sync.clock.now())
        try:
            after = call_brevo(self._connection.brevo, write.request)
        except Taken:
            # The contact exists, even if Brevo will not let us look it up.
            return Answer(progress=ready, is_refused=True)
        except Rejected as refusal:
            return Answer(dict.fromkeys(ids, Result.rejected(refusal)), is_refused=True)
        return Answer(progress=ready, saves=[lambda tx: contacts.replace(tx, account_id, after)])
