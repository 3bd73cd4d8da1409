"""Shopify ids are opaque strings: never numbers, and never positions."""

import re

SHORT_ID = r"[0-9A-Za-z_-]{1,200}"
"""Shopify has announced that new ids may be of any length, and need not be digits."""


def is_short_id(text: str) -> bool:
    return re.fullmatch(SHORT_ID, text) is not None


def short_id(gid: str) -> str:
    """The part that Shopify's admin shows. It has no slash, which Brevo's paths could not carry."""
    return gid.rsplit("/", 1)[-1]


def full_id(type_name: str, typed: str) -> str:
    return typed if typed.startswith("gid://") else f"gid://shopify/{type_name}/{typed}"


def part_id(record_id: str, name: str) -> str:
    """The id of something that Brevo keeps by itself and Shopify keeps inside a record, such as an event."""
    return f"{record_id}#{name}"


def whole_of(record_id: str) -> str:
    """The Shopify record to read for this id."""
    return record_id.partition("#")[0]


def is_part(record_id: str) -> bool:
    return "#" in record_id
