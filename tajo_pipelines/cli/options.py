"""Arguments that several commands share, and the project that they name."""

import getpass
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from tajo_pipelines.cli.output import progress_bar, warn
from tajo_pipelines.errors import BadInput

if TYPE_CHECKING:
    from tajo_pipelines.engine.run.recovery import Liveness
    from tajo_pipelines.engine.sync import Sync
    from tajo_pipelines.project import Project

SyncName = Annotated[str, typer.Argument(metavar="SYNC", help="A name under `syncs` in tajo.yaml.")]
SyncNames = Annotated[
    list[str] | None, typer.Argument(metavar="[SYNC]...", help="Names under `syncs` in tajo.yaml.")
]
All = Annotated[bool, typer.Option("--all", help="Every sync in tajo.yaml.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]


@contextmanager
def open_project(*, or_last_valid: bool = False, any_file: bool = False) -> Iterator["Project"]:
    """Without `any_file`, a staging file that shares production's state is refused."""
    from tajo_pipelines.operations import state
    from tajo_pipelines.project import Project
    from tajo_pipelines.runs import second_file

    with progress_bar() as progress, Project.load(progress=progress, or_last_valid=or_last_valid) as project:
        if warning := state.left_behind(project.host):
            warn(warning)
        if not any_file:
            second_file.require_own(project.syncs.values())
        yield project


def chosen(project: "Project", names: list[str] | None, *, every: bool) -> list["Sync"]:
    if every == bool(names):
        raise BadInput("bad_usage", "Name a sync or give --all, but not both.", "`tajo status` lists them.")
    return [project.sync(name) for name in dict.fromkeys(names or project.syncs)]


def watched(project: "Project", names: list[str] | None) -> list["Sync"]:
    """The named syncs, or all of them, including published ones that tajo.yaml lacks."""
    return [project.watched(name) for name in dict.fromkeys(names or project.with_missing())]


def liveness(project: "Project") -> "Liveness":
    """A function that says whether a run is alive. It loads Dagster only if a lease turns out to be held."""

    def is_alive(run_id: str) -> bool | None:
        from tajo_pipelines.defs.runs import instance

        with instance.opened(project.host.environment) as dagster:
            return instance.liveness(dagster)(run_id)

    return is_alive


def valid_text(typed: str | None) -> str | None:
    """For an option that is stored and shown."""
    try:
        (typed or "").encode()
    except UnicodeEncodeError:
        raise typer.BadParameter(
            "it is not UTF-8 text. Set the terminal to UTF-8, and type it again."
        ) from None
    return typed


def user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container may run under an id with no name
        return "Someone"
