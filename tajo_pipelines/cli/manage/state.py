import sys
from typing import TYPE_CHECKING, Annotated

import typer

from tajo_pipelines.cli.options import AsJson, liveness, open_project
from tajo_pipelines.cli.output import say, show_json, warn
from tajo_pipelines.errors import BadInput
from tajo_pipelines.words import counted

if TYPE_CHECKING:
    from tajo_pipelines.operations.state import Forgotten

command = typer.Typer(
    help="Copy state to another database, or rename or drop a sync's.", no_args_is_help=True
)


@command.command()
def copy(
    to: Annotated[
        str, typer.Option(metavar="URL_OR_FILE", help="An empty PostgreSQL database, or a new SQLite file.")
    ],
    move: Annotated[
        bool, typer.Option("--move", help="Also retire the source, so that nothing runs from it.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Copy all state as it stands at one moment. Without --move it is a backup, and syncs run on."""
    from tajo_pipelines.operations import state

    with open_project(or_last_valid=True) as project:
        copied = state.copy(
            project.host, to, move=move, project_syncs=project.syncs.values(), is_alive=liveness(project)
        )
    if as_json:
        return show_json(copied)
    say(
        f"Copied {counted(sum(copied.rows.values()), 'row')} to {copied.to}. "
        f"The row counts of all {len(copied.rows)} tables agree."
    )
    say("The source is retired." if move else "The source is still in use. Never run syncs from both.")
    return say("To use the copy, set TAJO_DATABASE_URL to it. A file must be state.db in TAJO_HOME.")


@command.command()
def rename(
    old: Annotated[str, typer.Argument(metavar="OLD", help="The name that the sync was published under.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Its name in tajo.yaml from now on.")],
) -> None:
    """Keep the state of a sync that has been renamed in tajo.yaml. It needs no new publish."""
    from tajo_pipelines.operations import state

    with open_project() as project:
        state.rename(project.host, old, new)
        project.save_settings()
    say(f"The state of {old} is now under {new}. Dagster's history stays under the old name.")
    if new not in project.syncs:
        say(f"It is red, and delivers only opt-outs, until tajo.yaml has a sync named {new}.", "yellow")


@command.command()
def forget(
    name: Annotated[str, typer.Argument(metavar="SYNC", help="A sync that is no longer in tajo.yaml.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would be dropped.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask, even if the name looks misspelt.")] = False,
    as_json: AsJson = False,
) -> None:
    """Drop the state of a removed sync. It first says what will go, and on a terminal it asks."""
    from tajo_pipelines.operations import state

    with open_project() as project:
        forgotten = state.forget(project.host, name, dry_run=True)
        (warn if as_json else say)(_what_goes(forgotten))
        if not dry_run:
            if not yes:
                _require_consent(
                    forgotten, can_ask=sys.stdin.isatty() and sys.stdout.isatty() and not as_json
                )
            forgotten = state.forget(project.host, name)
    if as_json:
        return show_json(forgotten)
    return say("Nothing was dropped." if dry_run else f"The state of {name} is dropped.")


def _what_goes(plan: "Forgotten") -> str:
    from tajo_pipelines.engine.siblings import rename_hint
    from tajo_pipelines.kinds.registry import KINDS

    lines = [
        f"Forgetting {plan.sync} drops its published rule, its cursors, what it knows of "
        f"{counted(plan.records, 'record')}, and {counted(plan.runs, 'run')} of its history."
    ]
    if KINDS[plan.kind].about.has_opt_outs:
        lines.append("Its opt-out lane ends. Only another contacts sync would then bring opt-outs to Brevo.")
    if plan.undelivered_opt_outs:
        lines.append(f"Opt-outs that it has not delivered: {plan.undelivered_opt_outs:,}.")
    if plan.erasures:
        lines.append(f"Erasures that Shopify asked for, and that it has not done: {plan.erasures:,}.")
    lines.append("Past erasures, opt-outs and who blocked whom are kept. Nothing in Brevo changes.")
    if plan.later_name:
        hint = rename_hint(plan.sync, plan.later_name, is_swap=False)
        lines.append(f"{plan.later_name} in tajo.yaml looks like the same sync. {hint}")
    return "\n".join(lines)


def _require_consent(plan: "Forgotten", *, can_ask: bool) -> None:
    """A script cannot be asked. It goes on, unless the sync is still in the file under another name."""
    if can_ask:
        typer.confirm("Forget it?", abort=True)
    elif plan.is_same_rule:
        cause = f"{plan.later_name} has the very rule of {plan.sync}, so nothing was forgotten."
        raise BadInput("sync_renamed", cause, "Correct or rename it as above, or give --yes.")
