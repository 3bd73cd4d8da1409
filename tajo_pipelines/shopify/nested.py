"""Lists inside a record that are longer than one page, such as an order's lines."""

from tajo_pipelines.errors import Retry
from tajo_pipelines.shopify.source import Node, Reader, expecting_shape


def has_more(record: Node, list_name: str) -> bool:
    """False for a record without the list. That record is rejected when it is mapped, and others go on."""
    return bool(((record.get(list_name) or {}).get("pageInfo") or {}).get("hasNextPage"))


def read_on(reader: Reader, query: str, record: Node, list_name: str) -> Node | None:
    """The record with the list's next page added, or None if Shopify no longer has it.

    `query` takes `$id` and `$after`. Any other field that it asks for replaces the record's own.
    """
    with expecting_shape():
        so_far = record[list_name]
        reply = reader.client.query(query, id=record["id"], after=so_far["pageInfo"]["endCursor"])
        more: Node | None = reply.data[reader.source.type_name.lower()]
        if more is None:
            return None
        if more[list_name]["pageInfo"] == so_far["pageInfo"]:
            raise Retry(
                "shopify_bad_reply", "Shopify says that there is another page, but gave no cursor for it."
            )
        more[list_name]["nodes"][:0] = so_far["nodes"]
        return record | more
