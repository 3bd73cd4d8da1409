"""One alert when the state database cannot be used, and one when it can again.

The first cannot go through the outbox, and state cannot remember that it went. An empty file does that: it
needs no room on a full disk. It is kept in TAJO_HOME, or in the temporary folder if that cannot be written.
"""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from tajo_pipelines.engine.config import Host
from tajo_pipelines.engine.items import fingerprint
from tajo_pipelines.errors import TajoError
from tajo_pipelines.health import alerts, outage
from tajo_pipelines.state.database import Database
from tajo_pipelines.state.service import outbox
from tajo_pipelines.state.sync.bookmarks import STATE_DATABASE, Bookmark

# A full database may still take a small write. The all-clear asks for more room than the alert does, so
# that one which is nearly full does not send them in turns.
_TRIAL_BYTES, _TRIAL_BYTES_TO_CLEAR = 16 * 2**10, 2**20

_unwritten_marks: set[Path] = set()
"""The marks that no folder would take, so that at least this process does not repeat its alert."""


class _Filler(BaseModel):
    text: str


_TRIAL = Bookmark("trial", _Filler)


def write_failure(db: Database, size: int = _TRIAL_BYTES) -> TajoError | None:
    """Store some filler and delete it again. Returns the error, if that fails."""
    try:
        with db.write() as tx:
            _TRIAL.save(tx, STATE_DATABASE, _Filler(text=secrets.token_hex(size // 2)))
        with db.write() as tx:
            _TRIAL.drop(tx, STATE_DATABASE)
    except TajoError as error:
        return error
    return None


def watch(host: Host) -> TajoError | None:
    """Try a write, and send the alert or the all-clear if one is due. Returns why state cannot be used."""
    was_down = _is_marked(host)
    if failure := write_failure(host.db, _TRIAL_BYTES_TO_CLEAR if was_down else _TRIAL_BYTES):
        report(host, failure)
    elif was_down and _unmark(host):
        with suppress(TajoError):
            with host.db.write() as tx:
                outage.note_state_back(tx, host.clock.now())
                if host.alerts.url_env:
                    outbox.add(tx, "success", f"Cleared: {STATE_DATABASE}", "It can be written again.")
            alerts.send(host)
    return failure


def report(host: Host, failure: TajoError) -> None:
    """Send the alert, unless it has gone. If no destination takes it, the next call tries again."""
    if _mark(host) and (url_env := host.alerts.url_env):
        body = f"{failure} Nothing reaches Brevo meanwhile, not even opt-outs."
        if not alerts.send_without_state(host, url_env, f"Error: {STATE_DATABASE}", body):
            _unmark(host)


def _marks(host: Host) -> list[Path]:
    home = host.environment.home
    marks = [home / "state-outage"]
    with suppress(OSError):  # no temporary folder can be written
        marks.append(Path(tempfile.gettempdir()) / f"tajo-state-outage-{fingerprint(str(home))[:16]}")
    return marks


def _is_marked(host: Host) -> bool:
    return any(mark in _unwritten_marks or os.path.lexists(mark) for mark in _marks(host))


def _mark(host: Host) -> bool:
    """True for the one caller that finds the outage new."""
    if _is_marked(host):
        return False
    marks = _marks(host)
    for mark in marks:
        with suppress(OSError):
            mark.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            mark.touch(exist_ok=False)
        except FileExistsError:
            return False
        except OSError:
            continue
        return True
    _unwritten_marks.add(marks[0])
    return True


def _unmark(host: Host) -> bool:
    """True for the one caller that ends the outage."""
    marks = _marks(host)
    has_removed = marks[0] in _unwritten_marks
    _unwritten_marks.discard(marks[0])
    for mark in marks:
        with suppress(OSError):
            mark.unlink()
            has_removed = True
    return has_removed
