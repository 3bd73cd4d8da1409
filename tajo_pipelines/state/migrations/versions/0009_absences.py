"""Add the absences, and note which fields Brevo already has, so that the guard protects them at once."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_COLUMNS = ("sync", "pair", "record_id", "outcome", "fields")
_records = sa.table("tajo_records", *map(sa.column, _COLUMNS))
_contacts = sa.table("tajo_contacts", sa.column("customer_id"), sa.column("state"))
_KEY = (_records.c.sync, _records.c.pair, _records.c.record_id)


def upgrade() -> None:
    op.create_table(
        "tajo_absences",
        *(
            sa.Column(name, sa.Text(), primary_key=True)
            for name in ("sync", "pair", "whole_id", "record_id", "field")
        ),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("long_read", sa.Text(), nullable=False),
        sa.Column("seen_at", sa.Double(), nullable=False),
        sa.Column("is_delivered", sa.Boolean(), nullable=False),
    )
    op.execute("DELETE FROM tajo_bookmarks WHERE name = 'deletions'")
    # Only a live row has a link.
    for pattern, added in (("Product/%", " product"), ("Product/%#%", " variant")):
        op.execute(
            f"UPDATE tajo_records SET fields = fields || '{added}' "
            f"WHERE record_id LIKE 'gid://shopify/{pattern}' AND ' ' || fields || ' ' LIKE '% url %'"
        )
    op.execute(
        "UPDATE tajo_records SET fields = 'collection' WHERE record_id LIKE 'gid://shopify/Collection/%'"
    )
    _note_contacts_fields(op.get_bind())


def _note_contacts_fields(connection: sa.Connection) -> None:
    customers = sa.select(*_KEY).where(
        _records.c.record_id.like("gid://shopify/Customer/%"), _records.c.outcome != "filtered"
    )
    save = _records.update().where(*(column == sa.bindparam(f"of_{column.name}") for column in _KEY))
    after = ("", "", "")
    while rows := connection.execute(
        customers.where(sa.tuple_(*_KEY) > after).order_by(*_KEY).limit(1_000)
    ).all():
        theirs = sa.select(_contacts).where(_contacts.c.customer_id.in_([row.record_id for row in rows]))
        fields = {
            customer_id: names
            for customer_id, state in connection.execute(theirs)
            if (names := _fields_of(json.loads(state)))
        }
        changes = [
            {"of_sync": sync, "of_pair": pair, "of_record_id": id_, "fields": fields[id_]}
            for sync, pair, id_ in rows
            if id_ in fields
        ]
        if changes:
            connection.execute(save, changes)
        after = tuple(rows[-1])


def _fields_of(contact: dict[str, Any]) -> str | None:
    """None unless Tajo manages the contact."""
    is_managed = any(contact.get(channel, {}).get("is_granted") for channel in ("email", "sms"))
    if not is_managed or contact.get("is_released"):
        return None
    lists = (f"list-{list_id}" for list_id in contact.get("list_ids", ()))
    return " ".join(sorted(["customer", "email", *contact.get("written", {}), *lists]))
