"""When each of a sync's events was switched on. Nothing that happened earlier is ever sent."""

from datetime import datetime

from pydantic import RootModel

from tajo_pipelines.kinds.orders.rule import OrdersRule
from tajo_pipelines.state.schema import Tx
from tajo_pipelines.state.sync import bookmarks

_BOOKMARK = "events switched on"
_Times = RootModel[dict[str, datetime]]


def get(tx: Tx, sync_name: str) -> dict[str, datetime]:
    saved = bookmarks.get(tx, sync_name, _BOOKMARK, _Times)
    return saved.root if saved else {}


def note(tx: Tx, sync_name: str, rule: OrdersRule, now: datetime) -> None:
    """Record when the rule's events were switched on.

    An event that stays on keeps its time. One that is switched off loses it.
    """
    before, names = get(tx, sync_name), [f"order_{name}" for name in rule.events]
    bookmarks.save(tx, sync_name, _BOOKMARK, _Times({name: before.get(name, now) for name in names}))
