"""Shopify's replies, translated once into what to do next."""

from typing import Any

import httpx

from tajo_pipelines.calls import redact
from tajo_pipelines.errors import Retry, Stop, TajoError

_STATUSES = {
    402: ("shopify_frozen", "The shop is frozen over an unpaid bill.", "The shop's owner must settle it."),
    403: ("shopify_forbidden", "Shopify refused access.", "Check the app's scopes with `tajo doctor`."),
    404: ("shopify_no_shop", "Shopify knows no open shop at this address.", "Check `domain` in tajo.yaml."),
    423: ("shopify_locked", "The shop is locked.", "The shop's owner must contact Shopify support."),
}
_FINAL_CODES = {"SHOP_INACTIVE", "INVALID_VARIABLE", "MAX_INPUT_SIZE_EXCEEDED"}


class TooDear(Stop):
    """The query costs more than Shopify allows: ask for less."""


class CursorRefused(Stop):
    """Shopify calls the request bad, as it does for a page cursor that it no longer takes."""


def unreachable(error: httpx.RequestError) -> Retry:
    return Retry(
        "shopify_unreachable",
        f"Shopify did not answer ({type(error).__name__}).",
        "Check the network, and `domain` and `base_url` in tajo.yaml.",
    )


def bad_credentials(variables: str) -> Stop:
    return Stop(
        "shopify_bad_credentials",
        f"Shopify refused the access token from {variables}: it is wrong, expired or revoked.",
        "Set a current one. A Dev Dashboard token lasts a day, so give its client id and secret instead.",
    )


def check_status(response: httpx.Response) -> None:
    status = response.status_code
    if response.is_success:
        return
    if status in _STATUSES:
        raise Stop(*_STATUSES[status])
    if response.is_redirect:
        host = httpx.URL(response.headers.get("location", "")).host
        raise Stop(
            "shopify_moved", f"Shopify redirects this shop to {host}.", "Set `domain` to the main one."
        )
    cause = f"Shopify answered HTTP {status} (request {_request_id(response)})."
    if status in (408, 429) or status >= 500:
        raise Retry("shopify_unavailable", cause, "If it lasts, see shopifystatus.com.")
    raise Stop("shopify_refused", cause, "Run `tajo doctor`.")


def _request_id(response: httpx.Response) -> str:
    return str(response.headers.get("x-request-id", "unknown"))[:80]


def error_codes(body: dict[str, Any]) -> set[str]:
    errors = body.get("errors")
    listed = errors if isinstance(errors, list) else []
    return {str((error.get("extensions") or {}).get("code")) for error in listed if isinstance(error, dict)}


def sound_data(body: dict[str, Any]) -> dict[str, Any]:
    """The data of a reply with no error and no warning.

    A denied field comes back null, like a missing one, and an ignored filter returns everything:
    neither page can be used in part.
    """
    if body.get("errors"):
        raise _graphql_error(body)
    for search in (body.get("extensions") or {}).get("search") or []:
        for warning in search.get("warnings") or []:
            raise Stop(
                "shopify_search_warning",
                f"Shopify ignored part of the search filter: {redact(warning.get('message'))}",
                "Its search syntax may have changed; upgrade tajo-pipelines.",
            )
    if not isinstance(body.get("data"), dict):
        raise Retry("shopify_bad_reply", "Shopify's reply held neither data nor an error.")
    return dict(body["data"])


def _graphql_error(body: dict[str, Any]) -> TajoError:
    errors = body["errors"]
    first = errors[0] if isinstance(errors, list) else errors
    message = redact(first.get("message") if isinstance(first, dict) else first)
    codes = error_codes(body)
    if "not approved to" in message:
        return Stop(
            "shopify_protected_data",
            "The app may not read protected customer data.",
            "In the Dev Dashboard, open the app's Settings > Access requests and switch on customer data, "
            "with name, email, phone and address.",
        )
    if "ACCESS_DENIED" in codes:
        return Stop("shopify_missing_scope", f"Shopify denied access: {message}", "Run `tajo doctor`.")
    if "MAX_COST_EXCEEDED" in codes:
        return TooDear(
            "shopify_too_dear", f"Shopify refused the query's cost: {message}", "Upgrade tajo-pipelines."
        )
    if "BAD_REQUEST" in codes:
        return CursorRefused("shopify_bad_request", f"Shopify refused the request: {message}")
    # Faults in the query itself have camel-case codes, such as undefinedField.
    if codes & _FINAL_CODES or any(code[:1].islower() for code in codes):
        return Stop("shopify_refused", f"Shopify refused the query: {message}", "Run `tajo doctor`.")
    return Retry("shopify_unavailable", f"Shopify failed: {message}", "If it lasts, see shopifystatus.com.")
