from typing import TYPE_CHECKING, Annotated

import typer

from tajo_pipelines.cli.look.records import show_rows
from tajo_pipelines.cli.options import AsJson, SyncName, liveness, open_project
from tajo_pipelines.cli.output import say, show_json
from tajo_pipelines.errors import BadInput

if TYPE_CHECKING:
    from tajo_pipelines.operations.restore import Restoration
    from tajo_pipelines.operations.retry import Retried


def command(
    name: SyncName,
    recreate_deleted: Annotated[
        bool,
        typer.Option(
            "--recreate-deleted",
            help="Instead, list the subscribers whom Brevo lost in a mass deletion, "
            "or that --adopt held back.",
        ),
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="With --recreate-deleted: restore them.")] = False,
    as_json: AsJson = False,
) -> None:
    """Send the rejected records again, from fresh Shopify data. Exit 1 if some are still rejected."""
    from tajo_pipelines.operations import restore
    from tajo_pipelines.operations.retry import retry

    if yes and not recreate_deleted:
        raise BadInput("bad_usage", "--yes goes with --recreate-deleted.", "Leave it out.")
    with open_project() as project:
        sync, is_alive = project.sync(name), liveness(project)
        if recreate_deleted:
            restoration = restore.restore(sync, is_alive) if yes else restore.candidates(sync)
            (show_json if as_json else _show_restoration)(restoration)
            is_left = restoration.done.outcomes["rejected"] if restoration.done else restoration.records
            raise typer.Exit(1 if is_left else 0)
        retried = retry(sync, is_alive)
    (show_json if as_json else _show)(retried)
    raise typer.Exit(1 if retried.still_rejected else 0)


def _show_restoration(restoration: "Restoration") -> None:
    name = restoration.sync
    if not restoration.records:
        say(f"{name} has nobody to restore: no sweep has found a mass deletion, and nobody is held back.")
        return say(f"If contacts were deleted since the last sweep, run `tajo reconcile {name}` first.")
    for missing in restoration.records:
        say(f"{missing.record_id}  {missing.reason}")
    say()
    for warning in restoration.warnings:
        say(warning, "yellow")
    if restoration.done:
        return _show(restoration.done)
    return say(
        f"Nothing was written. To restore these {len(restoration.records):,}, "
        "run the same command with --yes."
    )


def _show(retried: "Retried") -> None:
    name = retried.sync
    if not (retried.retried or retried.gone):
        say(f"{name} has no rejected records.")
    if retried.retried:
        counts = ", ".join(f"{count:,} {outcome}" for outcome, count in retried.outcomes.most_common())
        say(f"Retried {retried.retried:,}: {counts}.")
    for reason, count in retried.reasons.most_common():
        say(f"  {count:,} {reason}")
    if retried.gone:
        say(f"No longer in Shopify: {retried.gone:,}. `tajo reconcile {name} --repair` settles them.")
    if retried.still_rejected:
        say(f"\nStill rejected: {retried.still_rejected:,}.", "red")
        show_rows(retried.examples)
        say(f"`tajo records {name} --outcome rejected` lists them all.")
