"""Add what the opt-out lane keeps, who paused a sync, and which delivery keys Brevo confirmed."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_HARMLESS = ["subscribed_but_blocked", "contact_deleted", "rejected", "waiting"]


def upgrade() -> None:
    op.create_table(
        "tajo_withdrawals",
        sa.Column("account_id", sa.Text(), nullable=False),
        sa.Column("customer_id", sa.Text(), nullable=False),
        sa.Column("sync", sa.Text(), nullable=False),
        sa.Column("email_at", sa.Double()),
        sa.Column("sms_at", sa.Double()),
        sa.Column("waiting_since", sa.Double()),
        sa.Column("refusal", sa.Text()),
        sa.Column("taken_over_at", sa.Double()),
        sa.PrimaryKeyConstraint("account_id", "customer_id", "sync"),
    )
    op.create_index("ix_tajo_withdrawals_sync_waiting_since", "tajo_withdrawals", ["sync", "waiting_since"])
    op.add_column(
        "tajo_ledger", sa.Column("is_confirmed", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("tajo_runs", sa.Column("staged", sa.Text()))
    op.add_column("tajo_syncs", sa.Column("paused_by", sa.Text()))
    op.add_column("tajo_syncs", sa.Column("settings", sa.JSON()))
    op.add_column("tajo_syncs", sa.Column("proven_settings", sa.JSON()))
    _name_who_paused()
    _list_harmless_differences()


def _name_who_paused() -> None:
    syncs = sa.table("tajo_syncs", sa.column("paused_at"), sa.column("pause_reason"), sa.column("paused_by"))
    is_streak = syncs.c.pause_reason.like("Its last % runs failed. The last error: %")
    paused_by = sa.case((is_streak, "failures"), else_="person")
    op.execute(syncs.update().where(syncs.c.paused_at.is_not(None)).values(paused_by=paused_by))


def _list_harmless_differences() -> None:
    """Each sweep now says which of its differences need no repair. Before, there was one list for all."""
    bookmarks = sa.table("tajo_bookmarks", sa.column("scope"), sa.column("name"), sa.column("content"))
    sweeps = op.get_bind().execute(bookmarks.select().where(bookmarks.c.name.in_(["sweep", "last_sweep"])))
    for scope, name, content in sweeps.all():
        listed = json.dumps(json.loads(content) | {"harmless": _HARMLESS})
        this = bookmarks.update().where(bookmarks.c.scope == scope, bookmarks.c.name == name)
        op.execute(this.values(content=listed))
