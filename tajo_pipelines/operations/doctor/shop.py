"""The doctor's questions to Shopify."""

from collections.abc import Sequence

from tajo_pipelines.engine import windows
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.report.findings import Level, Notes
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.operations.doctor.clock import note_clock_skew
from tajo_pipelines.shopify import search
from tajo_pipelines.shopify.client import API_VERSION, ShopifyClient
from tajo_pipelines.shopify.shop import ShopFacts
from tajo_pipelines.shopify.source import Reader, Source

_CHANGE_SCOPES = "release the version, and approve it in the shop."


def examine_shop(connection: Connection, syncs: Sequence[Sync], notes: Notes) -> ShopFacts | None:
    """Check the shop that these syncs read. Returns None if it did not answer."""
    shop = None
    with notes.catching():
        shop = connection.shop
        notes.add(Level.OK, "shop", f"The credentials open {shop.domain}, which sells in {shop.currency}.")
        note_clock_skew(notes, "Shopify", connection.sync.clock.now() - shop.read_at)
    if shop:
        sources = list({sync.source.fields: sync.source for sync in syncs}.values())
        _compare_domain(shop, connection.sync.shop.domain, notes)
        _examine_scopes(shop, sources, notes)
        for source in sources:
            if all(map(shop.may, source.scopes)):
                _try_queries(
                    Reader(connection.shopify, source, 1, windows.hidden_before(source, shop)), notes
                )
    _examine_version(connection.shopify, notes)
    return shop


def _compare_domain(shop: ShopFacts, configured: str, notes: Notes) -> None:
    if shop.domain.lower() != configured:
        notes.add(
            Level.WARNING,
            "other_domain",
            f"tajo.yaml says {configured}, but the shop that answered is {shop.domain}.",
            "Check that it is the shop you mean, and set `domain` to that.",
        )


def _examine_scopes(shop: ShopFacts, sources: Sequence[Source], notes: Notes) -> None:
    if missing := sorted({scope for source in sources for scope in source.scopes if not shop.may(scope)}):
        notes.add(
            Level.ERROR,
            "shopify_missing_scope",
            f"The app lacks {', '.join(missing)}.",
            f"Add that to the app's scopes, {_CHANGE_SCOPES}",
        )
    for source in sources:
        for scope, loss in (advice for advice in source.advised_scopes if not shop.may(advice[0])):
            fix = f"Request {scope} for the app, {_CHANGE_SCOPES}"
            notes.add(Level.WARNING, "scope_advised", f"Without {scope}, {loss}", fix)
        if source.history_scope and not shop.may(source.history_scope[0]):
            scope, days = source.history_scope
            notes.add(
                Level.WARNING,
                "history_hidden",
                f"Without {scope}, Shopify hides {source.name} over {days} days old: they cannot be "
                "backfilled, and a later refund or other change to one is not seen.",
                f"Request {scope} for the app, {_CHANGE_SCOPES}",
            )
    if writes := sorted(scope for scope in shop.scopes if scope.startswith("write_")):
        notes.add(
            Level.WARNING,
            "write_scopes",
            f"The app has {', '.join(writes)}, but Tajo never writes to Shopify.",
            "Leave it only read scopes, so that a leaked secret cannot change the shop.",
        )


def _try_queries(reader: Reader, notes: Notes) -> None:
    """Try each query. The list of scopes does not show whether protected customer data is switched on."""
    source = reader.source
    with notes.catching():
        page = reader.page(None, reverse=True)
        reader.count(search.updated_between(page.read_at, None))
        if page.nodes:
            reader.by_ids([page.nodes[0]["id"]])
            notes.add(Level.OK, "readable", f"The app can read {source.name}, with every field in use.")
        else:
            notes.add(
                Level.SKIPPED,
                "nothing_to_read",
                f"The shop shows no {source.name}, so access to their fields is untested.",
            )


def _examine_version(client: ShopifyClient, notes: Notes) -> None:
    upgrade = "Upgrade tajo-pipelines."
    if client.answering_version != API_VERSION:
        message = f"Shopify no longer serves API {API_VERSION}; {client.answering_version} answered instead."
        notes.add(Level.WARNING, "api_version_retired", message, upgrade)
    if client.uses_deprecated:
        notes.add(Level.WARNING, "api_deprecated", "Shopify calls part of a query deprecated.", upgrade)
