import json
from typing import TYPE_CHECKING, Annotated

import typer

from tajo_pipelines.cli.each import for_each
from tajo_pipelines.cli.options import All, AsJson, SyncNames, chosen, open_project
from tajo_pipelines.cli.output import say, show_table

if TYPE_CHECKING:
    from tajo_pipelines.operations.preview import Change, Preview


def command(
    names: SyncNames = None,
    every: All = False,
    full: Annotated[bool, typer.Option("--full", help="Examine every record, not the newest 250.")] = False,
    payloads: Annotated[
        int | None,
        typer.Option(min=0, help="Sample payloads to show. They hold personal data: 3, or 0 with --all."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show what a rule would write, block and refuse. Writes nothing to Brevo."""
    from tajo_pipelines.operations.preview import SAMPLE_RECORDS, preview

    examples = (0 if every else 3) if payloads is None else payloads
    with open_project() as project:
        previews = for_each(
            chosen(project, names, every=every),
            lambda sync: preview(sync, sample=None if full else SAMPLE_RECORDS, examples=examples),
            _show,
            as_json=as_json,
            as_list=every,
        )
    if any(result.problems for result in previews):
        raise typer.Exit(1)


def show_changes(changes: list["Change"]) -> None:
    for change in changes:
        before, after = ("(none)" if value is None else value for value in (change.published, change.now))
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
        say(f"Not a sample: all {result.examined:,} records were examined.")
    show_table(("Would", "Reason", "Records"), ((c.action, c.reason, c.records) for c in result.counts))
    for example in result.examples:
        say(f"\n{example.action} {example.record_id}", "dim")
        say(json.dumps(example.payload, ensure_ascii=False))
    say(f"\n{result.warning}", "yellow")
    for problem in result.problems:
        say(f"Cannot be published yet: {problem}", "red")
    if not result.problems and result.digest != result.published_digest:
        say(f"Next: tajo publish {result.sync}")
    say()
