"""Dagster's history of quiet ticks: few events, and gone after `retention.quiet_runs_days`."""

from datetime import UTC, datetime, timedelta

import dagster as dg
import pytest

from tajo_pipelines.defs.runs import history, launch
from tajo_pipelines.defs.runs import instance as instances

from .conftest import TARGET
from .looking import latest_check, marked, totals_of


@pytest.fixture
def instance(world, database_url):
    world.variables |= {"TAJO_DATABASE_URL": database_url} if database_url else {}
    world.reload()
    with instances.opened(world.project.host.environment) as opened:
        yield opened


def check_results(instance):
    key = dg.AssetCheckKey(TARGET, "counts_add_up")
    return len(instance.event_log_storage.get_asset_check_execution_history(key, 100))


@pytest.mark.long
def test_old_quiet_runs_go_and_every_partition_keeps_its_status_and_totals(world, instance):
    world.publish()
    ids = []
    for minutes in (0, 15, 15, 60, 15):
        world.clock.advance(minutes=minutes)
        ids.append(launch.tick(world.sync())[0].run_id)
    busy, _, quiet, last_to_mark, _ = ids
    assert len(instance.all_logs(quiet)) < 30
    before = [totals_of(instance, day) for day in world.days]

    world.clock.time = datetime.now(UTC) + timedelta(days=6)
    world.configure(retention={"quiet_runs_days": 7})
    history.prune(instance, world.sync())
    assert (len(instance.get_runs()), check_results(instance)) == (5, 3)
    world.clock.advance(days=2)
    history.prune(instance, world.sync())

    assert {run.run_id for run in instance.get_runs()} == {busy, last_to_mark}
    assert list(world.folder.rglob(f"{quiet}*")) == []
    assert marked(world, instance) == [0, 1, 2, 3, 4, 5]
    assert [totals_of(instance, day) for day in world.days] == before
    assert latest_check(instance, TARGET, "counts_add_up").passed
