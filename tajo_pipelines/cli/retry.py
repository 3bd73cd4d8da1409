from typing import TYPE_CHECKING

import typer

from tajo_pipelines.cli.options import AsJson, SyncName, liveness, open_project
from tajo_pipelines.cli.output import say, show_json
from tajo_pipelines.cli.records import show_rows

if TYPE_CHECKING:
    from tajo_pipelines.operations.retry import Retried


def command(name: SyncName, as_json: AsJson = False) -> None:
    """Send the rejected records again, from fresh Shopify data. Exit 1 if some are still rejected."""
    from tajo_pipelines.operations.retry import retry

    with open_project() as project:
        retried = retry(project.sync(name), liveness(project))
    (show_json if as_json else _show)(retried)
    raise typer.Exit(1 if retried.still_rejected else 0)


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
