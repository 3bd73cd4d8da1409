"""Links to a shop's own pages, for a storefront that Shopify does not host."""

import re
from typing import Annotated
from urllib.parse import quote

from pydantic import AfterValidator

_PLACEHOLDER = re.compile(r"\{(handle|id)\}")


def _checked(pattern: str) -> str:
    rest = _PLACEHOLDER.sub("x", pattern)
    if rest == pattern or not re.fullmatch(r"https?://[^\s{}]+", rest):
        raise ValueError(
            "give a whole address with {handle} or {id} in it, such as https://example.com/p/{handle}"
        )
    return pattern


UrlPattern = Annotated[str, AfterValidator(_checked)]


def link_to(pattern: str | None, handle: str, gid: str, otherwise: str | None = None) -> str | None:
    """The rule's pattern, filled in. Without a pattern, the link that Shopify gives, if any."""
    values = {"handle": handle, "id": gid.rpartition("/")[2]}
    return _PLACEHOLDER.sub(lambda found: quote(values[found[1]], safe=""), pattern) if pattern else otherwise
