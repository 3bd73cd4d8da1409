from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tajo_pipelines.cli.options import AsJson, SyncNames, chosen, open_project, watched
from tajo_pipelines.cli.output import say, show_json, show_table

if TYPE_CHECKING:
    from tajo_pipelines.operations.check import Checked


def command(
    names: SyncNames = None,
    sandbox: Annotated[
        bool, typer.Option("--sandbox", help="Run the rules end to end on the sandbox, with no credentials.")
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Warnings fail too.")] = False,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    as_json: AsJson = False,
) -> None:
    """Run every asset check. Exits 1 if one fails."""
    from tajo_pipelines.operations.check import check, write_junit

    with open_project(any_file=sandbox) as project:
        if sandbox:
            from tajo_pipelines.cli.setup.rehearsal import rehearse

            results = rehearse(chosen(project, names, every=not names))
        else:
            results = [result for sync in watched(project, names) for result in check(sync)]
    if as_json:
        show_json(results)
    else:
        _show(results, strict)
    if junit:
        write_junit(junit, results, strict=strict)
    if any(result.fails(strict=strict) for result in results):
        raise typer.Exit(1)


def _show(results: list["Checked"], strict: bool) -> None:
    rows = (
        (r.sync, r.check, "ok" if r.passed else r.severity.upper(), r.expected, f"{r.actual} {r.fix}".strip())
        for r in results
    )
    show_table(("Sync", "Check", "Result", "Expected", "Actual"), rows)
    passed, failed = sum(r.passed for r in results), sum(r.fails(strict=strict) for r in results)
    warned = len(results) - passed - failed
    say(f"\nChecks: {passed} ok, {warned} warning, {failed} failing.", "red" if failed else "green")
