from datetime import date, datetime
from typing import Annotated

import typer

from tajo_pipelines.cli.options import AsJson, SyncName, open_project
from tajo_pipelines.cli.run_summary import conclude
from tajo_pipelines.errors import BadInput

_DAY = ["%Y-%m-%d"]


def command(
    name: SyncName,
    first: Annotated[
        datetime | None,
        typer.Option("--from", formats=_DAY, metavar="DAY", help="First UTC day. Default: start_date."),
    ] = None,
    last: Annotated[
        datetime | None,
        typer.Option("--to", formats=_DAY, metavar="DAY", help="Last UTC day, included. Default: today."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="A test batch: stop after this many records.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Send the records last changed on the given days. Never moves the scheduled cursor."""
    from tajo_pipelines.engine.windows import Request

    with open_project() as project:
        sync = project.sync(name)
        start, today = sync.rule.start_date, sync.clock.now().date()
        days = (first.date() if first else start, last.date() if last else today)
        _require_partitions(days, start, today)
        from tajo_pipelines.defs.runs import launch

        conclude(launch.backfill(sync, Request(days, limit)), as_json=as_json)


def _require_partitions(days: tuple[date, date], start: date, today: date) -> None:
    if min(days) < start:
        cause = f"{min(days)} is before the sync's start_date, {start}."
        raise BadInput("bad_days", cause, "Choose a later day, or move start_date back in tajo.yaml.")
    if max(days) > today:
        raise BadInput("bad_days", f"{max(days)} is in the future.", f"In UTC, today is {today}.")
    if days[0] > days[1]:
        raise BadInput("bad_days", f"--from {days[0]} is after --to {days[1]}.", "Swap them.")
