"""Add each day's totals, and what the checks need to know of schedules, alerts and clocks."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "tajo_totals",
        sa.Column("sync", sa.Text(), nullable=False),
        sa.Column("pair", sa.Text(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("records", sa.BigInteger(), nullable=False),
        sa.Column("is_shown", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("sync", "pair", "day", "label"),
    )
    op.add_column("tajo_records", sa.Column("counted_as", sa.Text()))
    op.add_column("tajo_syncs", sa.Column("resumed_at", sa.Double()))
    op.add_column("tajo_syncs", sa.Column("schedule_off_at", sa.Double()))
    op.add_column("tajo_outbox", sa.Column("failed_at", sa.Double()))
    op.add_column("tajo_paces", sa.Column("changed_at", sa.Double()))
