"""Reading a checkout once more just before its reminder goes: a run's scan can be many minutes old."""

from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.items import Delivery, Result
from tajo_pipelines.engine.mapping import refusing_faults
from tajo_pipelines.kinds.checkouts.mapping import STILL_ACTIVE, Reminder, as_of, map_checkout, with_contents
from tajo_pipelines.kinds.checkouts.rule import CheckoutsRule
from tajo_pipelines.kinds.checkouts.source import Checkout, Contents, read_in_full
from tajo_pipelines.kinds.events.event import Event
from tajo_pipelines.state.delivery.records import Outcome


def last_check(rule: CheckoutsRule, connection: Connection, delivery: Delivery[Event]) -> Event | Result:
    event = delivery.item.desired
    if not (isinstance(event, Reminder) and event.began_at):
        return event
    node = read_in_full(connection.reader, delivery.record_id, event.began_at)
    if node is None:
        return Result(Outcome.FILTERED, "checkout_gone")
    with refusing_faults():
        item = as_of(map_checkout(rule, Checkout.model_validate(node)), connection.sync.clock.now())
        contents = Contents.model_validate(node)
    if item.filtered:
        return Result(Outcome.FILTERED, item.filtered)
    if item.desired.buyer.email != event.buyer.email:
        # The contact that was looked up is someone else's now.
        return Result(Outcome.FILTERED, STILL_ACTIVE, is_put_off=True)
    return with_contents(rule, item.desired, contents)
