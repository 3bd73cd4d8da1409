"""A second rules file, such as staging's, that shares production's state because it lies beside its file."""

from collections.abc import Iterable
from contextlib import suppress

from pydantic import BaseModel

from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.errors import Refused, TajoError
from tajo_pipelines.rules.environment import Environment
from tajo_pipelines.state.schema import Tx
from tajo_pipelines.state.sync import syncs
from tajo_pipelines.state.sync.bookmarks import Bookmark

USUAL_FILE = "tajo.yaml"


class _Files(BaseModel):
    """The file that a sync was published from, and any that has since opened the same shop and account."""

    names: tuple[str, ...] = ()


FILES = Bookmark("rules files", _Files)


def note_published(tx: Tx, sync: Sync) -> None:
    FILES.save(tx, sync.name, _Files(names=(sync.host.environment.config.name,)))


def is_of_another_file(tx: Tx, environment: Environment, name: str) -> bool:
    """True if the sync was published from another file, which still lies beside this one."""
    return _beside(environment, _files(tx, name)) is not None


def refusal(sync: Sync) -> Refused | None:
    """Why this file may not use the sync's state: another file published it, for another shop or account.

    An edit of the sync's own file is never refused here, because its checks, alerts and opt-outs must go on.
    """
    environment = sync.host.environment
    with sync.db.read() as tx:
        published, files = syncs.get(tx, sync.name), _files(tx, sync.name)
    if not (files or _beside(environment, (USUAL_FILE,))) and sync.settings == published.proven_settings:
        # Version 0.1 did not note the file. This one has the very settings that the sync last ran with.
        _add_own_file(sync, files)
        return None
    files = files or (USUAL_FILE,)
    if published.terms is None or not (other := _beside(environment, files)):
        return None
    try:
        if published.terms["shop"] == sync.shop.domain and _account_id(sync) == published.account_id:
            _add_own_file(sync, files)
            return None
    except TajoError:
        # Without an answer, go by whether this file reaches Brevo in the same way.
        if sync.settings["account"] == (published.proven_settings or sync.settings)["account"]:
            return None
    cause = f"{sync.name} was published from {other}, for another shop or Brevo account, in the same state."
    return Refused("other_account", cause, what_to_do(sync))


def require_own(chosen: Iterable[Sync]) -> None:
    if refused := next(filter(None, map(refusal, chosen)), None):
        raise refused


def what_to_do(sync: Sync) -> str:
    environment = sync.host.environment
    own_state = (
        "set TAJO_HOME to another folder, such as .tajo/staging"
        if environment.state_url.startswith("sqlite")
        else "set TAJO_DATABASE_URL, and TAJO_STATE_DATABASE_URL if you use it, to another database, or "
        "unset them and set TAJO_HOME to another folder"
    )
    return (
        f"If {environment.config.name} is for staging, give it its own state: {own_state}. "
        f"To move the sync for good, run `tajo publish {sync.name} --switch-account`, which ends its runs "
        "and opt-outs on the old shop and account."
    )


def _files(tx: Tx, name: str) -> tuple[str, ...]:
    return FILES.get_or_default(tx, name).names


def _add_own_file(sync: Sync, files: tuple[str, ...]) -> None:
    # A command that only reads must work on a database that cannot be written.
    with suppress(TajoError), sync.db.write() as tx:
        FILES.save(tx, sync.name, _Files(names=(*files, sync.host.environment.config.name)))


def _beside(environment: Environment, files: tuple[str, ...]) -> str | None:
    """The first of these files that lies beside the one in use. None if the one in use is among them."""
    config = environment.config
    found = [file for file in files if config.with_name(file).exists()]
    is_own = any(config.with_name(file).resolve() == config.resolve() for file in found)
    return found[0] if found and not is_own else None


def _account_id(sync: Sync) -> str:
    with Connection(sync) as connection:
        return connection.account_id
