"""How history is cut into calls, of which Brevo allows few. Pure."""

from collections.abc import Sequence

from pydantic_core import to_json

from tajo_pipelines.brevo.orders import BATCH_BYTES, BATCH_ORDERS
from tajo_pipelines.engine.items import Delivery
from tajo_pipelines.kinds.orders.mapping import DesiredOrder


def how_many_fit(orders: Sequence[Delivery[DesiredOrder]]) -> int:
    """How many orders fit in one call. At least one: only Brevo may refuse an order for its size."""
    size = 0
    for count, order in enumerate(orders[:BATCH_ORDERS]):
        size += len(to_json(order.item.desired.payload)) + 1
        if count and size > BATCH_BYTES:
            return count
    return min(len(orders), BATCH_ORDERS)


class BatchSize:
    """Chooses how many orders to send next, when some in the queue may be bad.

    One bad order fails its whole batch, and Brevo does not say which. Halving the batch finds it, and the
    orders behind it then go together. If bad orders are common, batches stay as small as the gaps between
    them.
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
