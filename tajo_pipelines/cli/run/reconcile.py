from typing import TYPE_CHECKING, Annotated

import typer

from tajo_pipelines.cli.options import AsJson, SyncName, open_project
from tajo_pipelines.cli.output import say, show_json, show_table
from tajo_pipelines.words import counted

if TYPE_CHECKING:
    from tajo_pipelines.engine.sweep.sweep_progress import SweepProgress


def command(
    name: SyncName,
    repair: Annotated[bool, typer.Option("--repair", help="Mend what the consent table allows.")] = False,
    as_json: AsJson = False,
) -> None:
    """Compare Brevo with Shopify now. Exits 1 if a difference is left, or the sweep is unfinished."""
    with open_project() as project:
        sync = project.sync(name)
        from tajo_pipelines.defs.runs import launch

        progress = launch.sweep(sync, repair=repair)
    if as_json:
        shown = progress.model_dump(include={"began_at", "finished_at", "compared", "total", "differences"})
        show_json(
            {
                "sync": name,
                "repair": repair,
                **shown,
                "unrepaired": progress.unrepaired,
                "held": progress.held,
            }
        )
    else:
        show_sweep(name, progress)
    if progress.unrepaired or progress.held or not progress.finished_at:
        raise typer.Exit(1)


def show_sweep(name: str, progress: "SweepProgress") -> None:
    from tajo_pipelines.shopify.ids import short_id

    read_back = f", and read {progress.read_back:,} back from Brevo" if progress.read_back else ""
    say(
        f"{name}: compared {progress.compared:,} of {counted(progress.total or 0, 'record')}{read_back}.",
        "bold",
    )
    if progress.note and not progress.compared:
        say(progress.note)
    if progress.differences:
        rows = (
            (difference, d.found, d.repaired, " ".join(map(short_id, d.examples[:3])))
            for difference, d in progress.differences.items()
        )
        show_table(("Difference", "Found", "Repaired", "For example"), rows)
    if not progress.finished_at:
        say("The sweep stopped at its budget. Run it again to go on.", "yellow")
    elif progress.held:
        say(
            f"Too much is missing from Shopify, so it is held back. See `tajo accept {name} --dry-run`.",
            "red",
        )
    elif not progress.unrepaired:
        say("Nothing is left to repair.", "green")
    elif progress.is_repairing:
        say(f"Some could not be repaired. `tajo explain {name} ID` says why.", "red")
    else:
        say(f"Nothing was written. To mend them, run `tajo reconcile {name} --repair`.", "yellow")
