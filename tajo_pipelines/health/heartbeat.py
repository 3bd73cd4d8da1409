"""A ping while all is well, so that something outside notices when it stops."""

import logging
import urllib.request
from collections.abc import Iterable
from http.client import HTTPException

from tajo_pipelines.engine.config import Host
from tajo_pipelines.state.service import open_alerts, outbox

_TIMEOUT_SECONDS = 10


def ping_if_well(host: Host, sync_names: Iterable[str]) -> bool:
    """All is well when no error stands and no alert is stuck."""
    variable = host.alerts.heartbeat_url_env
    if not variable:
        return False
    with host.db.read() as tx:
        is_stuck = host.alerts.url_env and outbox.count(tx)
        if is_stuck or any("error" in open_alerts.severities(tx, name).values() for name in sync_names):
            return False
    url = host.environment.secret(variable, "alerts.heartbeat_url_env")
    try:
        # Not httpx, which logs each URL: this one is a secret.
        urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS).close()
    except (OSError, ValueError, HTTPException) as error:
        logging.getLogger("tajo_pipelines").warning("No answer from %s (%s).", variable, type(error).__name__)
        return False
    return True
