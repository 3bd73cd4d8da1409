from typing import TYPE_CHECKING, Annotated

import typer

from tajo_pipelines.cli.options import AsJson, SyncName, open_project
from tajo_pipelines.cli.output import say, show_json
from tajo_pipelines.clock import stamp

if TYPE_CHECKING:
    from tajo_pipelines.operations.explain import Explanation

_VERDICTS = {True: "is in Brevo", False: "is not in Brevo", None: "may or may not be in Brevo"}


def command(
    name: SyncName,
    typed: Annotated[
        str,
        typer.Argument(
            metavar="EMAIL_OR_ID",
            help="An address, a Shopify id, a URL from Shopify's admin, or an order's name such as '#1001'.",
        ),
    ],
    as_json: AsJson = False,
) -> None:
    """Say why a record is or is not in Brevo, and what to do. Reads both services; writes nothing."""
    from tajo_pipelines.operations.explain import explain

    with open_project() as project:
        explanation = explain(project.sync(name), typed)
    if as_json:
        show_json(explanation)
    else:
        _show(explanation, typed)


def _show(explanation: "Explanation", typed: str) -> None:
    for story in explanation.stories:
        say(f"{story.record_id or typed} {_VERDICTS[story.is_in_brevo]} ({story.reason}).", "bold")
        say(story.why)
        if story.fix:
            say(f"What to do: {story.fix}")
        for title, lines in (("Now", story.facts), ("History", story.history)):
            if lines:
                say(f"{title}:")
            for line in lines:
                say(f"  {line}")
        say()
    if explanation.has_more:
        say("There are older orders too. Ask about one by its id.")
    if explanation.hold:
        say(f"Nothing is being sent. {explanation.hold}", "yellow")
    elif explanation.cursor:
        say(f"The schedule of {explanation.sync} has read up to {stamp(explanation.cursor)}.")
    else:
        say(f"The schedule of {explanation.sync} has not read anything yet.")
