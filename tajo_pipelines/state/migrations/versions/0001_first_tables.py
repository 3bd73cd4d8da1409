"""Create the first tables, and the key for hashing."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "tajo_allowance",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("account_id", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_tajo_allowance_account_id", "tajo_allowance", ["account_id"])
    op.create_table(
        "tajo_bookmarks",
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("content", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("scope", "name"),
    )
    op.create_table(
        "tajo_conditions",
        sa.Column("sync", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("severity", sa.Text(), nullable=False),
        sa.Column("since", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("sync", "name"),
    )
    op.create_table(
        "tajo_contacts",
        sa.Column("account_id", sa.Text(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("contact_id", sa.BigInteger()),
        sa.Column("customer_id", sa.Text()),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("account_id", "address"),
    )
    op.create_index("ix_tajo_contacts_customer_id_account_id", "tajo_contacts", ["customer_id", "account_id"])
    op.create_index("ix_tajo_contacts_contact_id_account_id", "tajo_contacts", ["contact_id", "account_id"])
    op.create_table(
        "tajo_cursors",
        sa.Column("sync", sa.Text(), nullable=False),
        sa.Column("lane", sa.Text(), nullable=False),
        sa.Column("cursor", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("sync", "lane"),
    )
    op.create_table(
        "tajo_directory",
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("contact_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("number", sa.Text()),
        sa.Column("contact", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("scope", "contact_id"),
    )
    op.create_index("ix_tajo_directory_address_scope", "tajo_directory", ["address", "scope"])
    op.create_index("ix_tajo_directory_number_scope", "tajo_directory", ["number", "scope"])
    op.create_table(
        "tajo_hash_key", sa.Column("key", sa.Text(), nullable=False), sa.PrimaryKeyConstraint("key")
    )
    op.create_table(
        "tajo_identities",
        sa.Column("key_hash", sa.Text(), nullable=False),
        sa.Column("account_id", sa.Text(), nullable=False),
        sa.Column("checked_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("key_hash"),
    )
    op.create_table(
        "tajo_leases",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("token", sa.BigInteger(), nullable=False),
        sa.Column("owner", sa.Text()),
        sa.Column("expires_at", sa.Double()),
        sa.Column("heartbeat_at", sa.Double()),
        sa.Column("quarantined_until", sa.Double()),
        sa.Column("last_batch", sa.Text()),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "tajo_ledger",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("sync", sa.Text(), nullable=False),
        sa.Column("record_id", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("is_sensitive", sa.Boolean(), nullable=False),
        sa.Column("reserved_at", sa.Double(), nullable=False),
        sa.Column("done_at", sa.Double()),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_index("ix_tajo_ledger_sync_done_at_record_id", "tajo_ledger", ["sync", "done_at", "record_id"])
    op.create_table(
        "tajo_opt_outs",
        sa.Column("account_id", sa.Text(), nullable=False),
        sa.Column("customer_id", sa.Text(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("account_id", "customer_id", "channel"),
    )
    op.create_table(
        "tajo_outbox",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("level", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("sent_to", sa.JSON(), nullable=False),
        sa.Column("claimed_until", sa.Double()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "tajo_paces",
        sa.Column("account_id", sa.Text(), nullable=False),
        sa.Column("bucket", sa.Text(), nullable=False),
        sa.Column("next_at", sa.Double()),
        sa.Column("stated_limit", sa.Double()),
        sa.PrimaryKeyConstraint("account_id", "bucket"),
    )
    op.create_table(
        "tajo_records",
        sa.Column("sync", sa.Text(), nullable=False),
        sa.Column("pair", sa.Text(), nullable=False),
        sa.Column("record_id", sa.Text(), nullable=False),
        sa.Column("updated_at", sa.Double(), nullable=False),
        sa.Column("read_at", sa.Double(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text()),
        sa.Column("detail", sa.Text()),
        sa.Column("is_withdrawal", sa.Boolean(), nullable=False),
        sa.Column("settled_hash", sa.Text()),
        sa.Column("confirmed_hash", sa.Text()),
        sa.Column("written_at", sa.Double()),
        sa.Column("receipt", sa.Text()),
        sa.PrimaryKeyConstraint("sync", "pair", "record_id"),
    )
    op.create_table(
        "tajo_runs",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.Column("sync", sa.Text(), nullable=False),
        sa.Column("lane", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("started_at", sa.Double(), nullable=False),
        sa.Column("finished_at", sa.Double()),
        sa.Column("error_code", sa.Text()),
        sa.Column("error", sa.Text()),
        sa.Column("changed", sa.Integer(), nullable=False),
        sa.Column("readers", sa.Integer(), nullable=False),
        sa.Column("report", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_tajo_runs_run_id_sync", "tajo_runs", ["run_id", "sync"], unique=True)
    op.create_index("ix_tajo_runs_sync_id", "tajo_runs", ["sync", "id"])
    op.create_table(
        "tajo_staging",
        sa.Column("sync", sa.Text(), nullable=False),
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("staged_at", sa.Double(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("batch", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("sync", "run_id", "number"),
    )
    op.create_table(
        "tajo_swept",
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("record_id", sa.Text(), nullable=False),
        sa.Column("difference", sa.Text()),
        sa.Column("is_repaired", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("scope", "record_id"),
    )
    op.create_table(
        "tajo_syncs",
        sa.Column("sync", sa.Text(), nullable=False),
        sa.Column("previewed_digest", sa.Text()),
        sa.Column("previewed_terms", sa.JSON()),
        sa.Column("digest", sa.Text()),
        sa.Column("terms", sa.JSON()),
        sa.Column("shop_id", sa.Text()),
        sa.Column("account_id", sa.Text()),
        sa.Column("published_at", sa.Double()),
        sa.Column("published_after_run", sa.BigInteger()),
        sa.Column("paused_at", sa.Double()),
        sa.Column("pause_reason", sa.Text()),
        sa.PrimaryKeyConstraint("sync"),
    )
    op.create_table(
        "tajo_tombstones",
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("erased_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("hash"),
    )
    op.create_table(
        "tajo_trail",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("lease", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("why", sa.Text(), nullable=False),
        sa.Column("evidence", sa.JSON()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_tajo_trail_lease", "tajo_trail", ["lease"])
    op.bulk_insert(sa.table("tajo_hash_key", sa.column("key")), [{"key": secrets.token_hex(32)}])
