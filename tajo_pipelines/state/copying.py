"""Copying the whole state to another database, as it stood at one moment."""

from collections.abc import Callable

import sqlalchemy as sa

from tajo_pipelines.errors import BadInput, Collision, Stop
from tajo_pipelines.state.database import Database
from tajo_pipelines.state.migrations import VERSION_TABLE, upgrade
from tajo_pipelines.state.people import hash_key
from tajo_pipelines.state.retirement import MARK, Mark
from tajo_pipelines.state.schema import Tx
from tajo_pipelines.state.sync import gaps, leases, staging, syncs
from tajo_pipelines.state.sync.bookmarks import STATE_DATABASE

_ROWS_AT_ONCE = 2_000
_WAIT_FOR_OTHER_DATABASE = "SET LOCAL idle_in_transaction_session_timeout = '10min'"


def copy(
    source: Database, target: Database, *, move: bool, on_rows: Callable[[str, int], object]
) -> dict[str, int]:
    """Returns the number of rows in each table. Until all are there, the target is marked as unfinished.

    A move keeps every writer out of the source until it is marked as moved. That is a lock, and no lease, so
    a move that is killed leaves the source ready to run. Any other copy is marked as one, because it will
    not know what the source goes on to send.
    """
    with source.read(), target.as_it_is() as to:
        _require_empty(to, target.place)
    with source.write() if move else source.read() as from_:
        tables = _freeze(from_, keeps_writers_out=move)
        now = source.time(from_)
        if move and (held := leases.held(from_, now)):
            cause = f"Run {held[0].owner} holds the lease on {held[0].name}, so nothing was moved."
            raise Collision("collision", cause, "Stop `tajo up`, or try again when that run ends.")
        with target.as_it_is() as to:
            upgrade(to)
            MARK.save(to, STATE_DATABASE, Mark(why="copying"))
            to.commit()
            _begin(to)
            copies = _tables(to)
            counts = {
                name: _copy_table(from_, table, to, copies[name], on_rows) for name, table in tables.items()
            }
            # No run will ever renew these here, so let recovery take them at once.
            for lease in leases.held(to, now):
                leases.change(to, lease.name, expires_at=now)
            for published in () if move else syncs.every(to):
                gaps.note_copy(to, published.sync, now)
            to.commit()
        if move:
            MARK.save(from_, STATE_DATABASE, Mark(why="moved", to=target.place))
    return counts


def _require_empty(tx: Tx, place: str) -> None:
    """Tables without rows are fine, and so is an earlier copy that was cut short.

    PostgreSQL may also hold others' tables, such as Dagster's. A SQLite file is Tajo's alone.
    """
    names = sa.inspect(tx).get_table_names()
    if "tajo_bookmarks" in names and MARK.get(tx, STATE_DATABASE) == Mark(why="copying"):
        return
    for name in set(names) - {VERSION_TABLE, hash_key.table.name}:
        is_ours = name.startswith("tajo_")
        if tx.scalar(sa.select(sa.exists().select_from(sa.table(name)))) if is_ours else _is_sqlite(tx):
            raise BadInput(
                "target_not_empty",
                f"Nothing was copied, because {place} is not empty.",
                "Name a new database or file.",
            )


def _freeze(tx: Tx, *, keeps_writers_out: bool) -> dict[str, sa.Table]:
    """Make every later read see this moment, and return the tables to copy."""
    if _is_sqlite(tx):
        if not keeps_writers_out:
            tx.exec_driver_sql("BEGIN")
        return _tables(tx)
    if not keeps_writers_out:
        tx.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
    tx.exec_driver_sql(_WAIT_FOR_OTHER_DATABASE)
    tables = _tables(tx)
    if keeps_writers_out:
        # Runs lock their lease first, so taking the tables in that order cannot deadlock with them.
        names = sorted(tables, key=lambda name: name != leases.table.name)
        tx.exec_driver_sql(f"LOCK TABLE {', '.join(names)} IN EXCLUSIVE MODE")
    return tables


def _tables(tx: Tx) -> dict[str, sa.Table]:
    """The tables to copy, as the database lists them.

    Staged batches are left out, because they hold personal data.
    """
    found = sa.MetaData()
    found.reflect(
        tx, only=lambda name, _: name.startswith("tajo_") and name not in (VERSION_TABLE, staging.table.name)
    )
    return dict(found.tables)


def _copy_table(
    from_: Tx, table: sa.Table, to: Tx, copy: sa.Table, on_rows: Callable[[str, int], object]
) -> int:
    to.execute(copy.delete())
    for rows in (
        from_.execute(table.select().execution_options(yield_per=_ROWS_AT_ONCE)).mappings().partitions()
    ):
        to.execute(copy.insert(), [dict(row) for row in rows])
        on_rows(table.name, len(rows))
    expected, copied = (
        tx.execute(sa.select(sa.func.count()).select_from(t)).scalar_one()
        for tx, t in ((from_, table), (to, copy))
    )
    if copied != expected:
        cause = f"{table.name} has {expected:,} rows, but its copy has {copied:,}. The copy is not usable."
        raise Stop("copy_differs", cause, "Run `tajo state copy` again.")
    if "id" in copy.c and copied and not _is_sqlite(to):
        sequence = sa.func.pg_get_serial_sequence(copy.name, "id")
        to.execute(sa.select(sa.func.setval(sequence, sa.func.max(copy.c.id))))
    return copied


def _begin(tx: Tx) -> None:
    tx.exec_driver_sql("BEGIN IMMEDIATE" if _is_sqlite(tx) else _WAIT_FOR_OTHER_DATABASE)


def _is_sqlite(tx: Tx) -> bool:
    return tx.dialect.name == "sqlite"
