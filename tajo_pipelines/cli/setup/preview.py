import json
import math
from enum import StrEnum, auto
from typing import TYPE_CHECKING, Annotated

import typer

from tajo_pipelines.cli.each import for_each
from tajo_pipelines.cli.options import All, AsJson, SyncNames, chosen, open_project
from tajo_pipelines.cli.output import say, show_csv_row, show_table, warn
from tajo_pipelines.errors import BadInput
from tajo_pipelines.shopify.ids import short_id
from tajo_pipelines.words import counted

if TYPE_CHECKING:
    from tajo_pipelines.operations.preview import Change, Preview


class ActionFilter(StrEnum):
    CREATE = auto()
    UPDATE = auto()
    BLOCK = auto()
    UNBLOCK = auto()
    RENAME = auto()
    RELEASE = auto()
    SEND = auto()
    RETIRE = auto()
    UNCHANGED = auto()
    FILTERED = auto()
    REJECTED = auto()


def command(
    names: SyncNames = None,
    every: All = False,
    full: Annotated[bool, typer.Option("--full", help="Examine every record, not the newest 250.")] = False,
    payloads: Annotated[
        int | None,
        typer.Option(min=0, help="Sample payloads to show. They hold personal data: 3, or 0 with --all."),
    ] = None,
    as_json: AsJson = False,
    as_csv: Annotated[
        bool, typer.Option("--csv", help="Print a row for each record, with its address, action and reason.")
    ] = False,
    action: Annotated[
        ActionFilter | None,
        typer.Option(case_sensitive=False, help="With --csv: only the rows with this action."),
    ] = None,
) -> None:
    """Show what a rule would write, block and refuse. Writes nothing to Brevo."""
    from tajo_pipelines.operations.preview import SAMPLE_RECORDS, preview

    if action and not as_csv:
        raise BadInput("bad_usage", "--action filters the rows of --csv.", "Add --csv.")
    if as_csv and (as_json or every or len(names or ()) != 1):
        raise BadInput(
            "bad_usage", "--csv is for one sync, and not for --json.", "Run `tajo preview SYNC --full --csv`."
        )
    if as_csv and names:
        return _print_csv(names[0], action, full=full)
    examples = (0 if every else 3) if payloads is None else payloads
    with open_project(any_file=True) as project:
        previews = for_each(
            chosen(project, names, every=every),
            lambda sync: preview(sync, sample=None if full else SAMPLE_RECORDS, examples=examples),
            _show,
            as_json=as_json,
            as_list=every,
        )
    if any(result.problems for result in previews):
        raise typer.Exit(1)
    if not as_json and (
        new := [result.sync for result in previews if result.digest != result.published_digest]
    ):
        say(f"Next: tajo publish {'--all' if every else ' '.join(new)}")
    return None


def _print_csv(name: str, action: ActionFilter | None, *, full: bool) -> None:
    from tajo_pipelines.operations.preview import SAMPLE_RECORDS, CsvRow, preview

    # Nothing is printed until all is examined, so that a failure leaves no file that looks whole.
    rows: list[CsvRow] = []

    def keep(row: CsvRow) -> None:
        if action in (None, row.action):
            rows.append(row)

    with open_project(any_file=True) as project:
        result = preview(project.sync(name), sample=None if full else SAMPLE_RECORDS, examples=0, on_row=keep)
    for row in (CsvRow._fields, *rows):
        show_csv_row(row)
    if result.is_sample:
        warn(
            f"This is a sample: the {result.examined:,} last changed, of {result.total:,}. "
            "--full examines all."
        )
    for message in (*result.notes, *(f"Cannot be published yet: {problem}" for problem in result.problems)):
        warn(message)
    raise typer.Exit(1 if result.problems else 0)


def show_changes(changes: list["Change"]) -> None:
    for change in changes:
        before, after = (
            "(none)"
            if value is None
            else value
            if isinstance(value, str)
            else json.dumps(value, ensure_ascii=False)
            for value in (change.published, change.now)
        )
        say(f"  {change.key}: {before} -> {after}")


def _show(result: "Preview") -> None:
    say(f"{result.sync}, digest {result.digest}", "bold")
    if result.changes:
        say(f"Changed since {result.published_digest} was published:")
        show_changes(result.changes)
    else:
        say("This is the published rule." if result.published_digest else "Never published.")
    if result.is_sample:
        say(f"A sample: the {result.examined:,} last changed, of {result.total:,}. --full examines all.")
    else:
        say(f"Not a sample: examined all that Shopify has, {counted(result.examined, 'record')}.")
    show_table(("Would", "Reason", "Records"), ((c.action, c.reason, c.records) for c in result.counts))
    if estimate := result.estimate:
        hours, minutes = divmod(math.ceil(estimate.seconds / 60), 60)
        say(f"Writing this takes about {f'{hours} h ' if hours else ''}{minutes} min: {estimate.route}.")
    if result.lists:
        say()
        show_table(("List", "Join", "Leave"), ((str(e.list_id), e.join, e.leave) for e in result.lists))
    if result.conditions:
        say()
        show_table(("Condition", "Match"), result.conditions.items())
    for rejection in result.rejections:
        say(f"Rejected: {rejection.records:,}. {rejection.detail}", "red")
    if any(count.action == ActionFilter.BLOCK for count in result.counts):
        say(f"To see who would be blocked, run `tajo preview {result.sync} --full --csv --action block`.")
    for reason, record_ids in result.named.items():
        say(f"\n{reason}: {', '.join(map(short_id, record_ids))}")
    for example in result.examples:
        say(f"\n{example.action} {example.record_id}", "dim")
        say(json.dumps(example.payload, ensure_ascii=False))
    for note in (*result.notes, result.warning):
        say(f"\n{note}", "yellow")
    for problem in result.problems:
        say(f"Cannot be published yet: {problem}", "red")
    say()
