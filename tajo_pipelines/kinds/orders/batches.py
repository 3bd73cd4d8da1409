"""How history is cut into calls, of which Brevo allows few. Pure."""

from collections.abc import Sequence

from pydantic_core import to_json

from tajo_pipelines.brevo.orders import BATCH_BYTES, BATCH_ORDERS
from tajo_pipelines.engine.items import Delivery
from tajo_pipelines.kinds.orders.mapping import DesiredOrder


def how_many_fit(orders: Sequence[Delivery[DesiredOrder]]) -> int:
    """In one call. Never none: Brevo may refuse an order for its size, but we do not."""
    size = 0
    for count, order in enumerate(orders[:BATCH_ORDERS]):
        size += len(to_json(order.item.desired.payload)) + 1
        if count and size > BATCH_BYTES:
            return count
    return min(len(orders), BATCH_ORDERS)


class Search:
    """How many orders to send next, from the head of a queue in which some may be bad.

    One bad order sinks its batch, and Brevo does not say which. Halving finds it; the orders behind it
    then go together. Where bad ones prove common, calls stay as small as the gaps between them.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._suspects = 0
        self._since_bad: int | None = None

    @property
    def size(self) -> int:
        return max(1, self._suspects // 2) if self._suspects else self._size

    def accepted(self, count: int) -> None:
        if self._since_bad is not None:
            self._since_bad += count
        if self._suspects:
            self._suspects -= count
        else:
            self._size = min(2 * self._size, BATCH_ORDERS)

    def refused(self, count: int) -> None:
        if count > 1:
            self._suspects = count
            return
        if self._since_bad is not None:
            self._size = max(1, self._since_bad)
        self._suspects = self._since_bad = 0
