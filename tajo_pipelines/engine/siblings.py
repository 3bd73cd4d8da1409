"""Syncs that have been renamed, swapped or removed, or that would send the same records twice. Pure."""

from collections.abc import Iterable

from tajo_pipelines.engine.config import Host
from tajo_pipelines.engine.sync import RELOAD_HINT, Sync
from tajo_pipelines.errors import BadInput
from tajo_pipelines.state.sync.syncs import Publication


def siblings(of: Publication, published: Iterable[Publication]) -> list[Publication]:
    """The other syncs of the same kind that are published for the same shop and Brevo account."""
    return [other for other in published if other.sync != of.sync and other.terms and _job(other) == _job(of)]


def former_name(sync: Sync, published: Iterable[Publication]) -> str | None:
    """The name under which this rule was probably published before.

    It counts only if tajo.yaml has dropped that name, or now uses it for another rule.
    """
    left = [
        other
        for other in published
        if other.sync != sync.name and other.terms and other.terms != sync.host.terms.get(other.sync)
    ]
    same_rule = (other.sync for other in left if other.terms == sync.terms)
    same_shop = (
        other.sync
        for other in left
        if other.terms
        and other.sync not in sync.host.terms
        and all(other.terms[key] == sync.terms[key] for key in ("kind", "shop"))
    )
    return next(same_rule, None) or next(same_shop, None)


def later_name(missing: Publication, host: Host, published: Iterable[Publication]) -> str | None:
    """The name that tajo.yaml probably has for a published sync that it seems to lack."""
    taken, own = {other.sync for other in published if other.digest}, missing.terms or {}
    new = {name: terms for name, terms in host.terms.items() if name not in taken}
    same_rule = (name for name, terms in new.items() if terms == own)
    same_shop = (name for name, terms in new.items() if all(terms[k] == own[k] for k in ("kind", "shop")))
    return next(same_rule, None) or next(same_shop, None)


def missing_from_file(missing: Publication, host: Host, published: Iterable[Publication]) -> BadInput:
    name, config = missing.sync, host.environment.config.name
    cause = f"{name} is published, but {config} has no sync of that name."
    if later := later_name(missing, host, published):
        return BadInput("no_such_sync", f"{cause} It has {later}.", rename_hint(name, later, is_swap=False))
    fix = (
        f"Correct its name there, or put it back. If it is gone for good, `tajo state forget {name} "
        "--dry-run` shows what forgetting it would drop."
    )
    return BadInput("no_such_sync", cause, fix)


def require_own_job(
    sync: Sync, before: Publication, after: Publication, published: Iterable[Publication]
) -> None:
    """Refuse a new rule whose state is kept under another name, or that another sync carries out already."""
    others, is_new_job = siblings(after, published), not before.terms or _job(before) != _job(after)
    former = former_name(sync, others)
    is_swap = any(other.sync == former and other.digest == after.digest for other in others)
    if former and (is_new_job or is_swap):
        raise BadInput(
            "sync_renamed",
            f"The state for this shop and Brevo account is under the name {former}. As {sync.name}, it would "
            "start from nothing.",
            rename_hint(former, sync.name, is_swap=bool(before.terms)),
        )
    if others and is_new_job and sync.kind.is_appended:
        raise BadInput("duplicate_sync", duplicate_problem(sync, others[0].sync), "Keep one of the two.")


def rename_hint(former: str, name: str, *, is_swap: bool) -> str:
    if is_swap:
        return (
            "If names were swapped, swap them back in tajo.yaml, or swap their state through a spare name "
            "with `tajo state rename`."
        )
    return (
        f"If {name} is misspelt, correct it to {former}. {RELOAD_HINT} "
        f"If it was renamed on purpose, run `tajo state rename {former} {name}`."
    )


def duplicate_problem(sync: Sync, other: str) -> str:
    return (
        f"{other} sends this shop's {sync.kind.name} to this Brevo account too, so each would arrive twice."
    )


def _job(published: Publication) -> tuple[object, ...]:
    return (published.terms or {}).get("kind"), published.shop_id, published.account_id
