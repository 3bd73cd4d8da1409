"""Doing one thing to several syncs, so that one shop's trouble stops no other."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

import typer

from tajo_pipelines.cli.output import complain, show_json
from tajo_pipelines.errors import TajoError

if TYPE_CHECKING:
    from tajo_pipelines.engine.sync import Sync

T = TypeVar("T")


def for_each(
    syncs: Sequence["Sync"],
    work: Callable[["Sync"], T],
    show: Callable[[T], None],
    *,
    as_json: bool,
    as_list: bool,
) -> list[T]:
    """Exits, after the last sync, if any of them raised."""
    results, entries, exit_code = [], list[object](), 0
    for sync in syncs:
        try:
            result = work(sync)
        except TajoError as error:
            complain(error, sync.name if len(syncs) > 1 else "")
            entries.append(error_entry(sync, error))
            exit_code = max(exit_code, error.exit_code)
            continue
        results.append(result)
        entries.append(result)
        if not as_json:
            show(result)
    if as_json:
        show_json(entries if as_list or len(entries) != 1 else entries[0])
    if exit_code:
        raise typer.Exit(exit_code)
    return results


def error_entry(sync: "Sync", error: TajoError) -> dict[str, str]:
    return {"sync": sync.name, "error_code": error.code, "error": str(error)}
