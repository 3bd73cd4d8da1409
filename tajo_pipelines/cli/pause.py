from typing import Annotated

import typer

from tajo_pipelines.cli.options import SyncName, open_project, user, valid_text
from tajo_pipelines.cli.output import say


def command(
    name: SyncName,
    why: Annotated[str | None, typer.Option(callback=valid_text, help="Shown wherever the pause is.")] = None,
) -> None:
    """Stop a sync and its opt-outs until `tajo publish SYNC`. A run in progress stops within a minute."""
    from tajo_pipelines.health import pause, watch

    with open_project() as project:
        sync = project.sync(name)
        is_new = pause.by_hand(sync, user(), why)
        watch.after_run(sync)
    say(f"{name} is {'now' if is_new else 'already'} paused.")
    if sync.kind.has_opt_outs:
        say("Until it resumes, opt-outs do not reach Brevo either.", "yellow")
    say(f"To resume it, run `tajo publish {name}`.")
