"""A look-up that a run makes for every batch must not read the rows of the whole shop."""

import pytest
import sqlalchemy as sa

from tajo_pipelines.state.delivery import ledger, records, sweep_results
from tajo_pipelines.state.people import contacts, directory, outside_blocks


def plan_of(world, look_up, *arguments):
    statements = []
    with world.sync().db.read() as tx:
        sa.event.listen(tx, "before_cursor_execute", lambda *event: statements.append(event[2:4]))
        look_up(tx, *arguments)
        statement, parameters = statements[-1]
        return tx.exec_driver_sql(f"EXPLAIN QUERY PLAN {statement}", parameters).first().detail


@pytest.mark.parametrize("count", [1, 1_000])
@pytest.mark.parametrize(
    ("look_up", "scope", "column"),
    [
        (contacts.at_addresses, "account", "address"),
        (contacts.of_customers, "account", "customer_id"),
        (directory.at_addresses, "account", "address"),
        (directory.numbers_in_use, "account", "number"),
        (ledger.doubted, "sync", "record_id"),
        (outside_blocks.channels, "account", "customer_id"),
        (records.get_many, records.RecordScope("sync", "pair"), "record_id"),
        (sweep_results.met, "sync", "record_id"),
    ],
)
def test_sqlite_finds_the_rows_by_their_key(world, look_up, scope, column, count):
    assert f"{column}=?" in plan_of(world, look_up, scope, [str(key) for key in range(count)])


def test_sqlite_finds_the_contacts_that_await_an_id_by_index(world):
    assert "contact_id=?" in plan_of(world, contacts.without_id, "account")
