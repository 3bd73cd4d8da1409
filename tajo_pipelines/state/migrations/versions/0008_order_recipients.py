"""Add the contact that each recent order was meant for."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "tajo_order_recipients",
        sa.Column("account_id", sa.Text(), primary_key=True),
        sa.Column("address", sa.Text(), primary_key=True),
        sa.Column("order_id", sa.Text(), primary_key=True),
        sa.Column("sent_at", sa.Double(), primary_key=True),
        sa.Column("version", sa.Double(), nullable=False),
        sa.Column("contact_id", sa.BigInteger(), nullable=False),
        sa.Column("watch_until", sa.Double(), nullable=False),
    )
    op.create_index(
        "ix_tajo_order_recipients_account_id_watch_until",
        "tajo_order_recipients",
        ["account_id", "watch_until"],
    )
