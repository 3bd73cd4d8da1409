import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tajo_pipelines.cli.options import AsJson
from tajo_pipelines.cli.output import say, show_json, show_table

if TYPE_CHECKING:
    from tajo_pipelines.operations.init.starter import Initialised


def command(
    folder: Annotated[Path, typer.Argument(help="Where to write it.", file_okay=False)] = Path(),
    shop: Annotated[
        str | None, typer.Option(metavar="DOMAIN", help="The shop's NAME.myshopify.com address.")
    ] = None,
    list_id: Annotated[
        int | None, typer.Option(metavar="ID", help="The Brevo list that subscribers join.")
    ] = None,
    shopify_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Where to reach the shop, if not at its domain.")
    ] = None,
    brevo_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Where to reach Brevo, if not at api.brevo.com.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write a starter project, overwriting nothing.

    If BREVO_API_KEY is set, here or in the folder's .env, it finds the account's lists and attribute names.
    """
    from tajo_pipelines.clock import SystemClock
    from tajo_pipelines.kinds.registry import rule_types
    from tajo_pipelines.operations.init.starter import Choices, initialise
    from tajo_pipelines.rules.environment import Environment

    choices = Choices(shop, list_id, shopify_url, brevo_url)
    result = initialise(Environment.load(folder / "tajo.yaml"), choices, rule_types(), SystemClock())
    if result.folder.resolve() != Path.cwd():
        result.next_steps.insert(0, f"Run `cd {shlex.quote(str(folder))}`.")
    (show_json if as_json else _show)(result)


def _show(result: "Initialised") -> None:
    if result.written:
        say(f"Wrote {', '.join(result.written)} in {result.folder}.")
    if result.kept:
        say(f"Left as they were: {', '.join(result.kept)}.")
    for warning in result.warnings:
        say(f"Warning: {warning}", "yellow")
    if result.lists:
        say()
        show_table(("Id", "Brevo list"), ((str(id_), name) for id_, name in result.lists.items()))
    say("\nNext:", "bold")
    for number, step in enumerate(result.next_steps, 1):
        say(f"{number}. {step}")
