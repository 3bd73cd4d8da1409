from typing import TYPE_CHECKING, Annotated

import typer

from tajo_pipelines.cli.options import AsJson, SyncName, liveness, open_project
from tajo_pipelines.cli.output import say, show_json

if TYPE_CHECKING:
    from tajo_pipelines.operations.accept import Acceptance


def command(
    name: SyncName,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what is held back.")] = False,
    as_json: AsJson = False,
) -> None:
    """Apply the removals that were held back because too much went missing from Shopify at once."""
    from tajo_pipelines.operations.accept import accept

    with open_project() as project:
        acceptance = accept(project.sync(name), liveness(project), dry_run=dry_run)
    (show_json if as_json else _show)(acceptance)
    raise typer.Exit(1 if acceptance.outcomes["rejected"] else 0)


def _show(acceptance: "Acceptance") -> None:
    name = acceptance.sync
    if not acceptance.held:
        return say(f"{name} is holding nothing back.")
    for held in acceptance.held:
        say(held.message, "bold")
        for record_id in held.examples:
            say(f"  {record_id}")
    if acceptance.is_dry_run:
        say(f"`tajo records {name} --reason absence_held` lists them all.")
        return say(f"Nothing was written. If they really are gone, run `tajo accept {name}`.")
    counts = ", ".join(f"{count:,} {outcome}" for outcome, count in acceptance.outcomes.most_common())
    return say(f"Accepted: {counts}.", "red" if acceptance.outcomes["rejected"] else "green")
