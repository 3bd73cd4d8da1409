from typing import TYPE_CHECKING, Annotated

import typer

from tajo_pipelines.cli.options import AsJson, SyncNames, chosen, open_project
from tajo_pipelines.cli.output import say, show_json

if TYPE_CHECKING:
    from tajo_pipelines.engine.report.findings import Diagnosis

_STYLES = {"ok": "", "fixed": "green", "skipped": "dim", "warning": "yellow", "error": "red"}

Fix = Annotated[
    bool,
    typer.Option(
        "--fix",
        help="Create missing Brevo attributes and options, activate ecommerce, and set a missing currency.",
    ),
]
LiveTest = Annotated[
    str | None,
    typer.Option(
        "--live-test",
        metavar="ADDRESS",
        help="Try Brevo's undocumented behaviours on an address of yours that is not a contact, then delete "
        "it. One cancelled order and one retired product stay, because Brevo cannot delete those.",
    ),
]


def command(
    names: SyncNames = None, fix: Fix = False, live_test: LiveTest = None, as_json: AsJson = False
) -> None:
    """Test the credentials, scopes, lists and attributes of every sync, or of those named."""
    from tajo_pipelines.operations.doctor.examination import examine

    with open_project(any_file=True) as project:
        syncs = chosen(project, names, every=not names)
        diagnosis = examine(project.host, syncs, fix=fix, live_address=live_test)
    (show_json if as_json else _show)(diagnosis)
    raise typer.Exit(diagnosis.exit_code)


def _show(diagnosis: "Diagnosis") -> None:
    subject = None
    for finding in diagnosis.findings:
        if finding.subject != subject:
            say(subject := finding.subject, "bold")
        say(f"  {finding.level:<8} {finding.message}", _STYLES[finding.level])
        if finding.fix:
            say(f"  {'':<8} {finding.fix}")
    levels = [finding.level.value for finding in diagnosis.findings]
    say(f"\nErrors: {levels.count('error')}. Warnings: {levels.count('warning')}.")
    if not diagnosis.exit_code:
        say("Next: tajo preview --all")
    else:
        say("Next: put the errors right, and run `tajo doctor` again.")
