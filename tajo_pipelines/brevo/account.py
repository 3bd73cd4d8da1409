"""The Brevo account: who it is, and its lists, attributes and ecommerce settings."""

import hashlib
import itertools
from collections.abc import Callable, Sequence
from contextlib import suppress
from urllib.parse import quote

from pydantic import Field

from tajo_pipelines.brevo.client import BrevoClient
from tajo_pipelines.brevo.models import Model
from tajo_pipelines.brevo.replies import Forbidden, NoPermission, NotFound, bad_reply
from tajo_pipelines.errors import Rejected

_LISTS_PER_PAGE = 50


class _Attribute(Model):
    name: str
    category: str
    type: str | None = None
    multi_category_options: list[str] = Field(default_factory=list)


class _Attributes(Model):
    attributes: list[_Attribute]


class _List(Model):
    id: int
    name: str


class _Lists(Model):
    lists: tuple[_List, ...] = ()
    folders: tuple[_List, ...] = ()


class _Currency(Model):
    code: str = ""


def identity(client: BrevoClient) -> str:
    """A stable id for the Brevo account."""
    account = client.call("GET", "/account")
    # Older replies name only the owner's address, which we must not store.
    name = account.get("organization_id") or account.get("email")
    if not name:
        raise bad_reply(is_write=False, field="organization_id")
    return hashlib.sha256(str(name).encode()).hexdigest()[:16]


def attribute_types(client: BrevoClient) -> dict[str, str]:
    """By name. An attribute that cannot be written, such as a calculated one, has its category as type."""
    attributes = _Attributes.parse(client.call("GET", "/contacts/attributes")).attributes
    return {a.name.upper(): a.type or "text" if a.category == "normal" else a.category for a in attributes}


def attribute_options(client: BrevoClient) -> dict[str, list[str]]:
    """By name, the options of each multiple-choice attribute."""
    attributes = _Attributes.parse(client.call("GET", "/contacts/attributes")).attributes
    return {a.name.upper(): a.multi_category_options for a in attributes if a.type == "multiple-choice"}


def create_attribute(client: BrevoClient, name: str, type_: str, options: Sequence[str] = ()) -> None:
    body = {"type": type_} | ({"multiCategoryOptions": list(options)} if options else {})
    client.call("POST", f"/contacts/attributes/normal/{quote(name, safe='')}", body)


def set_options(client: BrevoClient, name: str, options: Sequence[str]) -> None:
    """Set the attribute's options.

    Pass all of them: Brevo does not say whether this call adds or replaces.
    """
    client.call(
        "PUT", f"/contacts/attributes/normal/{quote(name, safe='')}", {"multiCategoryOptions": list(options)}
    )


def list_name(client: BrevoClient, list_id: int) -> str | None:
    try:
        return _List.parse(client.call("GET", f"/contacts/lists/{list_id}")).name
    except NotFound:
        return None


def lists(client: BrevoClient) -> dict[int, str]:
    return _names(lambda params: _Lists.parse(client.call("GET", "/contacts/lists", params=params)).lists)


def folders(client: BrevoClient) -> dict[int, str]:
    return _names(lambda params: _Lists.parse(client.call("GET", "/contacts/folders", params=params)).folders)


def create_folder(client: BrevoClient, name: str) -> None:
    client.call("POST", "/contacts/folders", {"name": name})


def _names(read_page: Callable[[dict[str, object]], Sequence[_List]]) -> dict[int, str]:
    found: dict[int, str] = {}
    for offset in itertools.count(step=_LISTS_PER_PAGE):
        page = read_page({"limit": _LISTS_PER_PAGE, "offset": offset, "sort": "asc"})
        found |= {entry.id: entry.name for entry in page}
        if len(page) < _LISTS_PER_PAGE:
            break
    return found


def currency(client: BrevoClient, *, may_wait: bool = True) -> str | None:
    """The account's currency. None until ecommerce is activated, and then empty until one is chosen."""
    try:
        body = client.call("GET", "/ecommerce/config/displayCurrency", may_wait=may_wait)
    except NoPermission:
        raise
    except Forbidden:
        return None
    return _Currency.parse(body).code


def set_currency(client: BrevoClient, code: str) -> None:
    client.call("POST", "/ecommerce/config/displayCurrency", {"code": code})


def activate_ecommerce(client: BrevoClient) -> None:
    """Safe to repeat. Brevo refuses a second activation, even while the first is not yet usable."""
    with suppress(Rejected):
        client.call("POST", "/ecommerce/activate")
