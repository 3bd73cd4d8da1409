"""How one shop behaves. Any of these may be changed while it is being read."""

from collections.abc import Collection
from dataclasses import dataclass, field


@dataclass(eq=False, repr=False, kw_only=True)
class ShopSettings:
    domain: str
    access_token: str
    client_id: str
    client_secret: str
    currency: str = "EUR"
    timezone: str = "Europe/Paris"
    api_version: str = "2026-10"

    scopes: Collection[str] = field(
        default_factory=lambda: {"read_customers", "read_orders", "read_products", "read_all_orders"}
    )
    customer_data: bool = True  # protected data, level 1: customers and orders at all
    protected_data: bool = True  # level 2: names, emails, phones and addresses
    same_organization: bool = True
    app_installed: bool = True
    token_lifetime_seconds: int = 86399
    new_token_revokes_old: bool = False

    throttled: bool = True
    bucket: float = 2000
    restore_rate: float = 100

    index_lag_seconds: float = 0
    day_granular_customers: bool = False
    day_granular_count: bool = True  # whether the count rounds too, where the list does
    rounds_in_own_timezone: bool = False
    counts_hidden_orders: bool = False  # whether the count includes orders that the list hides for their age
    hides_old_last_order: bool = True  # whether the 60 days also apply to a customer's last order
    has_password: bool = False  # which hides every product's link
    password_hides_published_at: bool = False
    checkout_lag_seconds: float = 0  # how long a new checkout stays out of the list
    finds_checkouts_by_id: bool = True
    letters_in_ids: bool = False  # for new records; Shopify has announced that ids need not be digits
    inclusive_bounds: bool = False
    refuse_cursors: bool = False
    # Asking one of these records for more than its id and updatedAt fails the whole query.
    broken_ids: set[str] = field(default_factory=set)

    def grants(self, scope: str) -> bool:
        return scope in self.scopes or scope.replace("read_", "write_") in self.scopes
