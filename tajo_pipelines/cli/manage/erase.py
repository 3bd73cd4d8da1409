import sys
from typing import TYPE_CHECKING, Annotated

import typer

from tajo_pipelines.cli.options import AsJson, liveness, open_project
from tajo_pipelines.cli.output import say, show_json
from tajo_pipelines.errors import Refused

if TYPE_CHECKING:
    from tajo_pipelines.operations.erase.erasure import Erasure
    from tajo_pipelines.operations.erase.person import Person
    from tajo_pipelines.operations.erase.undo import Undone


def command(
    typed: Annotated[
        str, typer.Argument(metavar="EMAIL_OR_ID", help="An address, or a Shopify customer id.")
    ],
    shop: Annotated[
        str | None,
        typer.Option(
            help="With an address: erase it in this shop only. With an id: the shop that it belongs to."
        ),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask. Without a terminal it never asks.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would go, and change nothing.")
    ] = False,
    is_undo: Annotated[bool, typer.Option("--undo", help="Let an erased person be synced again.")] = False,
    as_json: AsJson = False,
) -> None:
    """Delete a person in Brevo, and keep every sync from bringing them back."""
    from tajo_pipelines.operations.erase.erasure import erase
    from tajo_pipelines.operations.erase.person import find
    from tajo_pipelines.operations.erase.undo import undo

    with open_project() as project:
        person = find(project.with_missing().values(), typed, shop)
        if is_undo:
            undone = undo(person, liveness(project), dry_run=dry_run)
            return (show_json if as_json else _show_undone)(undone)
        if not (yes or dry_run) and sys.stdin.isatty() and not typer.confirm(_question(person), err=True):
            raise Refused("declined", "Nothing was erased.")
        erasure = erase(person, liveness(project), dry_run=dry_run)
    (show_json if as_json else _show)(erasure)
    raise typer.Exit(1 if erasure.unfinished else 0)


def _question(person: "Person") -> str:
    # repr keeps control characters in an address from Shopify or Brevo off the terminal.
    names = [repr(address) for address in sorted(person.addresses)]
    names += [f"{id_} of {trace.shop}" for trace in person.traces for id_ in sorted(trace.customer_ids)]
    names += [f"in the Brevo account {trace.brevo_account}" for trace in person.traces]
    return (
        "".join(f"  {name}\n" for name in names)
        + "Erase this person? Their contact's history in Brevo cannot be brought back."
    )


def _show(erasure: "Erasure") -> None:
    will = "would" if erasure.is_dry_run else "will"
    sync = f"sync of {erasure.only_shop}" if erasure.only_shop else "sync"
    if erasure.is_dry_run:
        say("A dry run: nothing was changed.", "bold")
    if erasure.unfinished:
        say("Not all could be examined." if erasure.is_dry_run else "The erasure is not finished.", "bold")
    elif not erasure.is_found:
        say("Nobody was found: no Shopify customer and no Brevo contact has that address.", "bold yellow")
        say(f"Check the spelling. No {sync} {will} send that address from now on, unless you use --undo.")
    elif not erasure.is_dry_run:
        say("Erased.", "bold")
    say(f"  Shopify customers: {', '.join(erasure.customers) or 'none found'}")
    say(f"  Addresses that no {sync} {will} send again: {erasure.addresses}")
    say(f"  Contacts {'that would be ' * erasure.is_dry_run}deleted in Brevo: {erasure.deleted_contacts}")
    for account in erasure.accounts:
        place = f"Brevo account {account.brevo_account}, of the shop {account.shop}"
        say(f"    {place}: {account.deleted_contacts}")
    if erasure.never_published:
        say(f"  Never published, so their Brevo account was left alone: {', '.join(erasure.never_published)}")
    say("What remains:")
    for line in erasure.remains:
        say(f"  {line}")
    if erasure.unfinished:
        say("Run the same command again once this is put right:", "red")
    for problem in erasure.unfinished:
        say(f"  {problem}", "red")


def _show_undone(undone: "Undone") -> None:
    say("A dry run: nothing was changed." if undone.is_dry_run else "The erasure is undone.", "bold")
    say(f"  Shopify customers: {', '.join(undone.customers) or 'none found'}")
    for channel in undone.blocked:
        say(f"  Not reachable by {channel} when erased, so not until they subscribe anew in Shopify.")
    if undone.customers and not undone.is_dry_run:
        say("The next run syncs them again. Orders that were left out meanwhile need a `tajo backfill`.")
