"""Move all waiting work into one queue, and give the phases of a sweep their names."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_INTO = "INSERT INTO tajo_due (sync, cause, record_id, priority, due_at, queued_at, note, left_by, arrivals)"
_MOVES = (
    """SELECT sync, CASE task WHEN 'erase' THEN 'erasure' ELSE 'webhook' END, record_id,
    CASE task WHEN 'erase' THEN 0 ELSE 1 END, received_at, received_at, NULL, NULL, arrivals
    FROM tajo_inbox""",
    """SELECT sync, 'put off', record_id, 1, min(waiting_since), min(waiting_since), min(reason), 'upgrade', 1
    FROM tajo_records WHERE waiting_since IS NOT NULL AND sync NOT LIKE '%\\:opt-outs'
    GROUP BY sync, record_id""",
    """SELECT sync, 'watch', record_id, 3, min(look_again_at), min(look_again_at), NULL, 'upgrade', 1
    FROM tajo_records WHERE look_again_at IS NOT NULL GROUP BY sync, record_id""",
    """SELECT sync || '\\:opt-outs', 'opt-out', customer_id, 0, min(waiting_since), min(waiting_since),
    min(refusal), NULL, 1 FROM tajo_withdrawals WHERE waiting_since IS NOT NULL GROUP BY sync, customer_id""",
    """SELECT scope, 'gone', record_id, 2, published_at, published_at, NULL, NULL, 1
    FROM tajo_swept JOIN tajo_syncs ON scope = sync WHERE difference LIKE '%gone' AND NOT is_repaired""",
    """SELECT sync, 'released', whole_id, 2, min(seen_at), min(seen_at), NULL, NULL, 1
    FROM tajo_absences WHERE status != 'held' AND NOT is_delivered GROUP BY sync, whole_id""",
)
# By kind, the name of each numbered phase. Later numbers were repairs, which are queued now.
_PHASES = {
    "contacts": ("start", "compare", "find gone"),
    "orders": ("read back", "look at open", "find missed"),
    "products": (
        "read categories",
        "read categories",
        "read products",
        "compare collections",
        "compare",
        "find gone",
    ),
    "checkouts": ("look at open",),
}


def upgrade() -> None:
    op.create_table(
        "tajo_due",
        *(sa.Column(name, sa.Text(), primary_key=True) for name in ("sync", "cause", "record_id")),
        sa.Column("priority", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.Column("queued_at", sa.Double(), nullable=False),
        sa.Column("note", sa.Text()),
        sa.Column("left_by", sa.Text()),
        sa.Column("arrivals", sa.Integer(), nullable=False),
        sa.Column("checked", sa.Integer(), nullable=False, server_default="0"),
    )
    op.create_index("ix_tajo_due_sync_priority_due_at", "tajo_due", ["sync", "priority", "due_at"])
    for select in _MOVES:
        op.execute(f"{_INTO} {select}")
    op.drop_table("tajo_inbox")
    for table, column in (("records", "waiting_since"), ("records", "look_again_at")):
        op.drop_index(f"ix_tajo_{table}_sync_{column}", f"tajo_{table}")
    op.drop_index("ix_tajo_withdrawals_sync_waiting_since", "tajo_withdrawals")
    op.drop_column("tajo_records", "look_again_at")
    op.drop_column("tajo_withdrawals", "waiting_since")
    op.drop_column("tajo_withdrawals", "refusal")

    is_rejected = sa.text("outcome = 'rejected'")
    op.create_index(
        "ix_tajo_records_sync_pair_outcome",
        "tajo_records",
        ["sync", "pair", "outcome"],
        sqlite_where=is_rejected,
        postgresql_where=is_rejected,
    )
    op.add_column("tajo_leases", sa.Column("wanted_by", sa.Text()))
    op.add_column("tajo_leases", sa.Column("wanted_until", sa.Double()))
    op.add_column(
        "tajo_allowance", sa.Column("is_bulk", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    # A search for orders in doubt now pages in another order, so one that is under way starts again.
    op.execute("DELETE FROM tajo_bookmarks WHERE name = 'order search'")
    _name_phases(op.get_bind())


def _name_phases(connection: sa.Connection) -> None:
    syncs = sa.table("tajo_syncs", sa.column("sync"), sa.column("terms", sa.JSON))
    kinds = {name: terms["kind"] for name, terms in connection.execute(syncs.select()) if terms}
    notes = sa.table("tajo_bookmarks", *map(sa.column, ("scope", "name", "content")))
    for scope, name, content in connection.execute(
        notes.select().where(notes.c.name.in_(("sweep", "last_sweep")))
    ).all():
        progress, phases = json.loads(content), _PHASES.get(kinds.get(scope.partition(":")[0], ""), ())
        if (number := progress.get("phase", 0)) < len(phases):
            progress["phase"] = phases[number]
        else:
            progress |= {"phase": "repair", "place": None}
        is_this = (notes.c.scope == scope) & (notes.c.name == name)
        connection.execute(notes.update().where(is_this).values(content=json.dumps(progress)))
