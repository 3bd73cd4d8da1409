"""Shopify ids are opaque strings: never numbers, and never positions."""


def short_id(gid: str) -> str:
    """The part that Shopify's admin shows. It has no slash, which Brevo's paths could not carry."""
    return gid.rsplit("/", 1)[-1]


def full_id(type_name: str, typed: str) -> str:
    return typed if typed.startswith("gid://") else f"gid://shopify/{type_name}/{typed}"
