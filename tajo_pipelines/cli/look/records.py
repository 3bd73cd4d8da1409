import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from tajo_pipelines.cli.options import AsJson, SyncName, open_project
from tajo_pipelines.cli.output import say, show_csv_row, show_table
from tajo_pipelines.clock import stamp
from tajo_pipelines.errors import BadInput
from tajo_pipelines.words import counted

if TYPE_CHECKING:
    from tajo_pipelines.engine.report.story import RecordRow


def command(
    name: SyncName,
    outcome: Annotated[
        str | None, typer.Option(help="Only delivered, unchanged, filtered, rejected or pending records.")
    ] = None,
    reason: Annotated[
        str | None, typer.Option(help="Only those with this reason, such as no_consent.")
    ] = None,
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV that is safe in a spreadsheet.")] = False,
) -> None:
    """List what became of each record, by outcome and reason."""
    from tajo_pipelines.engine.report.story import RecordRow
    from tajo_pipelines.operations import records

    if as_json and as_csv:
        raise BadInput("bad_usage", "--json and --csv cannot be combined.", "Give one of them.")
    with open_project() as project:
        sync = project.sync(name)
        pages = records.pages(sync, outcome=outcome, reason=reason)
        if as_json:
            _print_json(pages)
        elif as_csv:
            _print_csv(list(RecordRow.model_fields), pages)
        else:
            _print_tables(pages, records.tally(sync), name)


def show_rows(rows: list["RecordRow"]) -> None:
    columns = ("Record", "Outcome", "Reason", "Detail", "Changed in Shopify", "Written to Brevo")
    show_table(columns, map(_cells, rows))


def _cells(row: "RecordRow") -> list[str]:
    times = [stamp(at) if at else "" for at in (row.updated_at, row.written_at)]
    return [row.record_id, row.outcome, row.reason or "", row.detail or "", *times]


def _print_tables(
    pages: Iterator[list["RecordRow"]], tally: dict[tuple[str, str | None], int], name: str
) -> None:
    listed = 0
    for page in pages:
        show_rows(page)
        say()
        listed += len(page)
    if not tally:
        return say(f"{name} has no records yet. `tajo status` says whether it is running.")
    say(f"Listed: {listed:,} of {counted(sum(tally.values()), 'record')}. All of {name}, by reason:")
    show_table(("Outcome", "Reason", "Records"), sorted((o, r or "", n) for (o, r), n in tally.items()))
    return say(f"`tajo explain {name} ID` says more about one.")


def _print_json(pages: Iterator[list["RecordRow"]]) -> None:
    sys.stdout.write("[")
    for number, page in enumerate(pages):
        sys.stdout.write("," * bool(number) + ",".join(f"\n  {row.model_dump_json()}" for row in page))
    sys.stdout.write("\n]\n")


def _print_csv(columns: list[str], pages: Iterator[list["RecordRow"]]) -> None:
    show_csv_row(columns)
    for page in pages:
        for row in page:
            show_csv_row(_cells(row))
