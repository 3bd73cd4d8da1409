"""Brevo's replies, translated once into what to do next."""

import json
import re
from typing import Any

import httpx

from tajo_pipelines.calls import known_parts
from tajo_pipelines.errors import InDoubt, Rejected, Retry, Stop, TajoError

_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
_KEY_CODES = ("permission_denied", "unauthorized", None)
_ACCOUNT_CODES = {"account_under_validation", "not_enough_credits", "permission_denied", "unauthorized"}
# Brevo's edge proxy refuses paths that look like backup files, and .zip is a top-level domain.
_PROXY_REFUSES = (".old", ".zip", ".tar", ".back")
# Brevo's `code` is an open string, and may be a sentence. Only these shapes are kept.
_CODE = re.compile(r"unauthorized|[a-z]{2,15}(_[a-z]{2,15}){1,3}")
# All that an error can repeat of Brevo's message.
_PHRASES = (
    *("Key not found", "API Key is not enabled", "expired", "not activated", "Invalid route", "Quota"),
    *(
        "Invalid email address",
        "Invalid phone number",
        "Invalid option",
        "Invalid attribute",
        "Invalid order",
    ),
    *("already associated", "already exist", "already exists", "must be unique", "does not exist"),
    *("not found", "missing", "wrong type", "too long", "too large"),
)
_FIELDS = (
    *("email", "email_id", "SMS", "phone", "phone_id", "ext_id", "identifiers", "attributes", "listIds"),
    *("status", "amount", "createdAt", "updatedAt", "products", "productId", "quantity", "price", "coupons"),
    *("billing", "address", "city", "region", "postCode", "countryCode", "paymentMethod", "metaInfo"),
    *("name", "url", "imageUrl", "sku", "stock", "categories", "parentId", "event_name", "event_properties"),
)


class NotFound(Rejected):
    pass


class Taken(Rejected):
    """Another contact holds this email or ext_id."""


class NumberRefused(Rejected):
    """The phone number is invalid, or another contact holds it."""


class Forbidden(Stop):
    pass


class NoPermission(Forbidden):
    """The key is restricted, and lacks what this call needs."""


def no_reply(error: httpx.RequestError, *, is_write: bool) -> Retry:
    kind = InDoubt if is_write and not isinstance(error, _NEVER_SENT) else Retry
    return kind(
        "brevo_unreachable",
        f"Brevo did not answer ({type(error).__name__}).",
        "Check the network, and `base_url` in tajo.yaml.",
    )


def body_of(response: httpx.Response, key_variable: str) -> dict[str, Any]:
    """The JSON of a successful reply. An update's has none."""
    is_write = response.request.method != "GET"
    try:
        body = dict(json.loads(response.content)) if response.content or not is_write else {}
    except (ValueError, TypeError):
        if response.is_success:
            raise bad_reply(is_write=is_write) from None
        body = {}
    if not response.is_success:
        raise _error(response, body, is_write, key_variable)
    return body


def bad_reply(*, is_write: bool, field: str | None = None) -> Retry:
    kind = InDoubt if is_write else Retry
    if field:
        cause = f"Brevo's reply lacks `{field}`, or has it in an unexpected form."
        return kind("brevo_bad_reply", cause, "If it lasts, upgrade tajo-pipelines or report it.")
    return kind("brevo_bad_reply", "Brevo's reply was cut off or malformed.")


def permission_for(request: httpx.Request) -> str:
    """What a restricted key needs for the call, such as "write Contacts"."""
    access = {"GET": "read", "DELETE": "delete"}.get(request.method, "write")
    found = re.search(r"/(account|contacts|events|processes)(?:/|$)", request.url.path)
    return f"{access} {found[1].title() if found else 'Ecommerce'}"


def _in_our_words(status: int, code: str | None, message: str) -> str:
    phrases, fields = known_parts(message, _PHRASES), known_parts(message, _FIELDS)
    said = f"Brevo answered HTTP {status}" + (f" {code}" if code else "")
    said += f": {'; '.join(phrases)}." if phrases else "."
    if fields := [field for field in fields if not known_parts(phrases, [field])]:
        said += f" It mentions {', '.join(f'`{field}`' for field in fields)}."
    return said


def _error(response: httpx.Response, body: dict[str, Any], is_write: bool, key_variable: str) -> TajoError:
    status, path, message = response.status_code, response.request.url.path, str(body.get("message", ""))
    code = found[0] if (found := _CODE.fullmatch(str(body.get("code")))) else None
    said = _in_our_words(status, code, message)
    if status == 401 and re.search(r"unrecogni[sz]ed IP", message, re.I):
        return Stop(
            "brevo_ip_refused",
            "Brevo refuses this machine's IP address; the key itself is not at fault.",
            "Authorise the address at https://app.brevo.com/security/authorised_ips.",
        )
    if status == 401:
        why = next(iter(known_parts(message, _PHRASES)), "it is wrong, disabled or expired")
        return Stop(
            "brevo_bad_key",
            f"Brevo refused the API key in {key_variable}: {why}.",
            "Create or enable one under SMTP & API > API keys, and set it again.",
        )
    if status >= 500 or status == 408:
        error = (InDoubt if is_write else Retry)(
            "brevo_unavailable", said, "If it lasts, see status.brevo.com."
        )
        error.is_server_error = status == 500
        return error
    if status in (409, 425) or code == "account_in_process":
        return Retry("brevo_busy", said)
    if status == 403 and not body and path.endswith(_PROXY_REFUSES):
        return Rejected("address_refused", "Brevo's proxy refuses to look up this address.")
    # Brevo also answers 403 until ecommerce is activated, and documents neither message.
    is_about_key = re.search(r"permission|scope|api.?key|access", message, re.I) or "/ecommerce" not in path
    if status == 403 and body and code in _KEY_CODES and is_about_key and "activat" not in message.lower():
        return NoPermission(
            "brevo_missing_permission",
            f"The Brevo API key may not {permission_for(response.request)}. {said}",
            "Give the key that permission under SMTP & API > API keys.",
        )
    if status in (402, 403) or code in _ACCOUNT_CODES:
        return Forbidden("brevo_forbidden", said, "Run `tajo doctor`.")
    # A path that Brevo does not have is a 404 too, and must not pass for a missing contact.
    if status == 404 and body and "route" not in message.lower():
        return NotFound("not_found", said)
    if status in (400, 413, 422):
        is_of_contact = "/contacts" in path
        particular = _contact_refusal(body, message, said) if is_of_contact else None
        return particular or Rejected(code or "refused", said)
    return Stop("brevo_refused", said, "Check `base_url` in tajo.yaml; it should end in /v3.")


def _contact_refusal(body: dict[str, Any], message: str, said: str) -> Rejected | None:
    clashes = {str(name).lower() for name in (body.get("metadata") or {}).get("duplicate_identifiers") or []}
    if not clashes and (body.get("code") == "duplicate_parameter" or "already" in message):
        clashes = set(re.findall(r"\b(?:email|ext_id|sms)\b", message.lower())) or {"email"}
    if "email" in clashes:
        return Taken("email_taken", said)
    if "ext_id" in clashes:
        return Taken("ext_id_taken", said)
    if "sms" in clashes:
        return NumberRefused("number_shared", said)
    if re.search(r"invalid (phone|sms)", message, re.I):
        return NumberRefused("number_refused", said)
    return None
