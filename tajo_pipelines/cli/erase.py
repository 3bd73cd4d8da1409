import sys
from typing import TYPE_CHECKING, Annotated

import typer

from tajo_pipelines.cli.options import AsJson, liveness, open_project
from tajo_pipelines.cli.output import say, show_json
from tajo_pipelines.errors import Refused

if TYPE_CHECKING:
    from tajo_pipelines.operations.erase import Erasure
    from tajo_pipelines.operations.erase_person import Person


def command(
    typed: Annotated[
        str, typer.Argument(metavar="EMAIL_OR_ID", help="An address, or a Shopify customer id.")
    ],
    shop: Annotated[str | None, typer.Option(help="The name under `shops` that the id belongs to.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask. Without a terminal it never asks.")] = False,
    as_json: AsJson = False,
) -> None:
    """Delete a person in Brevo, and keep every sync from bringing them back. This cannot be undone."""
    from tajo_pipelines.operations.erase import erase
    from tajo_pipelines.operations.erase_person import find

    with open_project() as project:
        person = find(project.syncs.values(), typed, shop)
        if not yes and sys.stdin.isatty() and not typer.confirm(_question(person), err=True):
            raise Refused("declined", "Nothing was erased.")
        erasure = erase(person, liveness(project))
    (show_json if as_json else _show)(erasure)
    raise typer.Exit(1 if erasure.unfinished else 0)


def _question(person: "Person") -> str:
    # repr keeps control characters in an address from Shopify or Brevo off the terminal.
    names = [repr(address) for address in sorted(person.addresses)]
    names += [f"{id_} of {trace.shop}" for trace in person.traces for id_ in sorted(trace.customer_ids)]
    return "".join(f"  {name}\n" for name in names) + "Erase this person for good?"


def _show(erasure: "Erasure") -> None:
    say("The erasure is not finished." if erasure.unfinished else "Erased.", "bold")
    say(f"  Shopify customers: {', '.join(erasure.customers) or 'none found'}")
    say(f"  Addresses that no sync will send again: {erasure.addresses}")
    say(f"  Contacts deleted in Brevo: {erasure.deleted_contacts}")
    if erasure.never_published:
        say(f"  Never published, so their Brevo account was left alone: {', '.join(erasure.never_published)}")
    say("What remains:")
    for line in erasure.remains:
        say(f"  {line}")
    if erasure.unfinished:
        say("Run the same command again once this is put right:", "red")
    for problem in erasure.unfinished:
        say(f"  {problem}", "red")
