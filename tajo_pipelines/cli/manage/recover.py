from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from tajo_pipelines.cli.options import AsJson, SyncName, liveness, open_project, user, valid_text
from tajo_pipelines.cli.output import say, show_json, show_table
from tajo_pipelines.clock import stamp
from tajo_pipelines.errors import BadInput

if TYPE_CHECKING:
    from tajo_pipelines.operations.recover import Case


def command(
    name: SyncName,
    resume: Annotated[bool, typer.Option("--resume", help="Let the next run read back and go on.")] = False,
    release: Annotated[
        bool, typer.Option("--release", help="The same, and allow publishing another shop or account.")
    ] = False,
    why: Annotated[
        str, typer.Option(callback=valid_text, help="The reason for the decision, kept in the trail.")
    ] = "",
    by: Annotated[str, typer.Option(callback=valid_text, help="Who decides. Default: your login name.")] = "",
    as_json: AsJson = False,
) -> None:
    """Show the evidence on a stale lease, and record a decision. Exits 1 while one is needed."""
    from tajo_pipelines.health.watch import after_run
    from tajo_pipelines.operations.recover import decide, examine

    if resume + release != bool(why.strip()):
        raise BadInput("bad_usage", "A decision is one of --resume and --release, with --why 'your reason'.")
    with open_project() as project:
        sync, is_alive = project.sync(name), liveness(project)
        if why.strip():
            case = decide(sync, is_alive, "resume" if resume else "release", actor=by or user(), why=why)
            after_run(sync)
        else:
            case = examine(sync, is_alive)
    (show_json if as_json else _show)(case)
    if case.needs_person:
        raise typer.Exit(1)


def _show(case: "Case") -> None:
    evidence = case.evidence
    say(f"The lease on {case.sync} is {case.state}.", "bold")
    if evidence.run_id:
        say(f"Run: {evidence.run_id} ({'dead' if evidence.is_alive is False else 'not known to be dead'})")
        say(f"Last heartbeat: {_time(evidence.last_heartbeat_at)}. Expiry: {_time(case.expires_at)}.")
        say(f"Last request: {_time(evidence.last_request_at)}. Last batch: {evidence.last_batch or 'none'}.")
        say(f"Last error: {evidence.last_error or 'none'}")
    say(f"Writes in doubt: {evidence.in_doubt:,}")
    if evidence.doubts:
        rows = ((d.record_id, d.action, "yes" if d.is_sensitive else "no") for d in evidence.doubts)
        show_table(("Record", "Write", "Sensitive"), rows)
    if case.trail:
        say()
        show_table(
            ("When", "State", "By", "Why"), ((stamp(e.at), e.state, e.actor, e.why) for e in case.trail)
        )
    if case.needs_person:
        say(f"\nSee what Brevo has now with `tajo explain {case.sync} RECORD`.", "yellow")
        say(f"Then run `tajo recover {case.sync} --resume --why 'what you found'`.", "yellow")


def _time(moment: datetime | None) -> str:
    return stamp(moment) if moment else "none"
