"""Who was erased, for whatever shows or stores people outside the delivery loop."""

from collections.abc import Collection

from tajo_pipelines.addresses import normal_address, spellings
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.state.people import tombstones
from tajo_pipelines.state.schema import Tx
from tajo_pipelines.state.sync import syncs


class Erased:
    """The people who were erased from the connection's shop."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._hasher = connection.sync.db.hasher
        with connection.sync.db.read() as tx:
            self.refresh(tx)

    def refresh(self, tx: Tx) -> None:
        """Take in the erasures that this transaction sees."""
        self._barred = tombstones.in_force(tx)
        self._shop_id = self._find_shop_id(tx) if self._barred else ""

    def has(self, customer_id: str | None, address: str | None = None) -> bool:
        """True if the customer with this id, or with this address, was erased."""
        if not self._barred:
            return False
        if customer_id and tombstones.of_customer(self._hasher, self._shop_id, customer_id) in self._barred:
            return True
        return bool(address and self.has_hashed(list(map(self._hasher, spellings(normal_address(address))))))

    def has_hashed(self, addresses: Collection[str]) -> bool:
        return bool(self._barred) and not self._barred.isdisjoint(
            tombstones.of_addresses(self._hasher, self._shop_id, addresses)
        )

    def _find_shop_id(self, tx: Tx) -> str:
        """Shopify is asked only if none of the shop's syncs is published."""
        domain = self._connection.sync.shop.domain
        published = (each.shop_id for each in syncs.every(tx) if each.terms and each.terms["shop"] == domain)
        return next(published, None) or self._connection.shop.id
