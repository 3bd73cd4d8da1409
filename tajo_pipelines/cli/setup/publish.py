from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from tajo_pipelines.cli.each import error_entry, for_each
from tajo_pipelines.cli.options import All, AsJson, SyncNames, chosen, liveness, open_project
from tajo_pipelines.cli.output import complain, say, show_json
from tajo_pipelines.cli.setup.preview import show_changes

if TYPE_CHECKING:
    from tajo_pipelines.engine.sync import Sync
    from tajo_pipelines.operations.publish import NothingPublished, Published


def command(
    names: SyncNames = None,
    every: All = False,
    digests: Annotated[
        list[str] | None,
        typer.Option("--digest", help="Publish a changed rule only if it has this digest. May be repeated."),
    ] = None,
    adopt: Annotated[
        bool,
        typer.Option("--adopt", help="Take over a Brevo account that a Tajo wrote to, whose state is lost."),
    ] = False,
    switch_account: Annotated[
        bool,
        typer.Option("--switch-account", help="Point a published sync at another shop or Brevo account."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Let the previewed rules run, all or none. Naming a paused sync resumes it; --all never does."""
    from tajo_pipelines.operations.publish import NothingPublished, PublishOptions, publish_together

    options = PublishOptions(digests or (), is_named=not every, adopt=adopt, switch_account=switch_account)
    with open_project(any_file=True) as project:
        syncs = chosen(project, names, every=every)
        try:
            results = {result.sync: result for result in publish_together(syncs, liveness(project), options)}
        except NothingPublished as refusal:
            _refuse(syncs, refusal, as_json=as_json, as_list=every)
        project.save_settings()

        def start(sync: "Sync") -> "Published":
            result = results[sync.name]
            if (result.is_new or not every) and not result.is_paused:
                _start(sync)
            return result

        done = for_each(syncs, start, _show, as_json=as_json, as_list=every)
    if not as_json and (new := next((r.sync for r in done if r.is_new and not r.is_paused), None)):
        say(f"Next: start `tajo up` if it is not running, or run once with `tajo tick {new}`.")


def _start(sync: "Sync") -> None:
    from tajo_pipelines.health.watch import after_run
    from tajo_pipelines.runs import schedule

    if schedule.may_be_off(sync):
        from tajo_pipelines.defs.runs.launch import switch_schedules_on

        switch_schedules_on(sync)
        schedule.note(sync, is_off=False)
    after_run(sync)


def _refuse(syncs: list["Sync"], refusal: "NothingPublished", *, as_json: bool, as_list: bool) -> NoReturn:
    for name, error in refusal.obstacles.items():
        complain(error, name if len(syncs) > 1 else "")
    if len(syncs) > 1:
        complain(refusal)
    if as_json:
        entries = [error_entry(sync, refusal.obstacles.get(sync.name, refusal)) for sync in syncs]
        show_json(entries if as_list or len(entries) > 1 else entries[0])
    raise typer.Exit(refusal.exit_code)


def _show(result: "Published") -> None:
    say(f"{result.sync}: {'published' if result.is_new else 'already published'} as {result.digest}.")
    show_changes(result.changes)
    if result.cannot_know:
        say("  The Brevo account is adopted. Without the earlier state, Tajo cannot know:", "yellow")
    for line in result.cannot_know:
        say(f"  - {line}")
    if result.warning:
        say(f"  {result.warning}", "yellow")
    if result.is_resumed:
        say("  Resumed, and its schedule is on again.")
    elif result.is_paused:
        say(f"  Still paused. To resume it, run `tajo publish {result.sync}`.", "yellow")
