"""How one Brevo account behaves. Any of these may be changed while it is in use."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(eq=False, repr=False, kw_only=True)
class AccountSettings:
    api_key: str
    organization_id: str
    key_enabled: bool = True
    ip_blocked: bool = False
    # What a restricted key may not do: a resource, and "read", "write" or "delete".
    denied: set[tuple[str, str]] = field(default_factory=set)
    plan: Literal["general", "advanced", "extended"] | None = "general"  # None: no rate limits

    lists: dict[int, str] = field(default_factory=lambda: {7: "Shopify customers"})
    folders: dict[int, str] = field(default_factory=lambda: {1: "Your first folder"})
    attributes: dict[str, str] = field(
        default_factory=lambda: dict.fromkeys(("FIRSTNAME", "LASTNAME", "SMS", "EXT_ID"), "text")
    )
    options: dict[str, list[str]] = field(default_factory=dict)  # of each multiple-choice attribute
    ecommerce: bool = True
    activation_seconds: float = 300
    currency: str | None = "EUR"  # with none chosen, the reply's `code` is empty ("") or missing (None)
    import_rows_per_second: float = 1000
    order_storage_seconds: float = 0
    event_listing_seconds: float = 0  # how long until GET /events shows a new event

    # Where Brevo's documentation is silent or disputed, either reading can be chosen.
    header_window: Literal["second", "hour"] = "second"
    batch_shares_order_limit: bool = False
    clash_code: str = "duplicate_parameter"
    rename_keeps_block_flag: bool = False
    omitted_flag_keeps_block: bool = True
    api_can_lift_block: bool = True
    api_block_shows_as_admin: bool = True
    opt_out_moves_modified_at: bool = True
    blank_clears_attribute: bool = True
    sms_reads_back_as_digits: bool = True
    options_are_replaced: bool = True  # otherwise an update adds to them
    unknown_option_is_refused: bool = False  # otherwise it is dropped
    import_lifts_block: bool = True
    import_undoes_list_unsubscribe: bool = True
    import_takes_ext_id: bool = True
    order_creates_mailable: bool = True
    order_finds_contact_when_stored: bool = False  # otherwise it is found, or created, when the order arrives
    older_order_overwrites: bool = True
    orders_filter_clock: Literal["ingest", "order"] = "ingest"
    batch_id_key: str = "batch_id"
    product_update_merges: bool = True  # otherwise a field that is left out is lost
    blank_product_field: Literal["clears", "ignored", "refused"] = "clears"
    retired_product_revives: bool = True
    unknown_reference_is_refused: bool = False  # a category or a parent that was not sent first
    prices_read_back_as_text: bool = False
    event_for_unknown_id_is_refused: bool = True  # otherwise it is dropped
    event_decimal_is_refused: bool = False  # in a top-level property
    reads_share_route_limit: bool = False  # GET /orders, /products and /events count with their POST
    refusals_quote_the_record: bool = False

    # Records singled out for bad treatment.
    refused_emails: set[str] = field(default_factory=set)
    refused_phones: set[str] = field(default_factory=set)
    refused_options: set[str] = field(default_factory=set)
    refused_orders: set[str] = field(default_factory=set)
    refused_rows: set[str] = field(default_factory=set)  # ids of products and categories
    import_drops: set[str] = field(default_factory=set)
    dropped_orders: set[str] = field(default_factory=set)
