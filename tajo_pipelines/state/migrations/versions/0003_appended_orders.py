"""Add what it takes to look for a write in Brevo, and to let a record wait for the next run."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("tajo_ledger", sa.Column("payload_hash", sa.Text()))
    op.add_column("tajo_ledger", sa.Column("summary", sa.Text()))
    op.add_column("tajo_ledger", sa.Column("ended_at", sa.Double()))
    op.add_column("tajo_records", sa.Column("summary", sa.Text()))
    op.add_column("tajo_records", sa.Column("content_hash", sa.Text()))
    op.add_column("tajo_records", sa.Column("waiting_since", sa.Double()))
    is_waiting = sa.text("waiting_since IS NOT NULL")
    op.create_index(
        "ix_tajo_records_sync_waiting_since",
        "tajo_records",
        ["sync", "waiting_since"],
        sqlite_where=is_waiting,
        postgresql_where=is_waiting,
    )
