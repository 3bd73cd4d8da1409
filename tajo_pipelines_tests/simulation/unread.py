"""Promise 5: a run that says it has caught up has read every change that Shopify showed it.

What Shopify hid from the ticks is left to the next sweep, which must read it.
"""

from ..world import CONTACTS, ORDERS
from .trace import Broken
from .waiting import OVERLAP, index_lag


class Unread:
    def __init__(self, world, trace):
        self._world, self._trace = world, trace
        self.by_ticks = {CONTACTS: {}, ORDERS: {}}
        """When each record changed, if no tick has read it since."""
        self.by_sweep = {CONTACTS: {}, ORDERS: {}}
        """The same for those that Shopify hid from the ticks, until any run reads them."""
        self._dropped = {CONTACTS: set(), ORDERS: set()}
        self._changed_at = {}

    def changed(self, sync, record, *, is_silent=False, is_gone=False):
        self._changed_at[sync] = self._world.clock.now()
        if is_gone or not is_silent:
            self.by_ticks[sync].pop(record.id, None)
            self.by_sweep[sync].pop(record.id, None)
        if not (is_gone or is_silent):
            self.by_ticks[sync][record.id] = record.updated_at

    def read(self, run, id_):
        self.by_sweep[run.sync].pop(id_, None)
        if run.job == "tick":
            self.by_ticks[run.sync].pop(id_, None)

    def dropped(self, run, ids):
        if run.job == "tick":
            self._dropped[run.sync].update(ids)

    def check_tick(self, run, *, since):
        """For a tick that says it has caught up. `since` is when its scan may have begun.

        The witness is a count, so a record that arrives during a scan can stand in for one that a page
        left out. And an index that lags by more than the overlap hides a change from every scan.
        """
        lag, now = index_lag(self._world), self._world.clock.now()
        dropped, self._dropped[run.sync] = self._dropped[run.sync], set()
        for id_, at in list(self.by_ticks[run.sync].items()):
            if id_ in dropped and self._changed_at[run.sync] + lag >= since:
                self._leave_to_sweep(run.sync, id_, "a page left a record out while the count changed")
            elif at + lag < since:
                raise Broken(f"Promise 5: the run says it has caught up, but has not read {id_} of {at}.")
            elif lag > OVERLAP and at + OVERLAP <= now:
                self._leave_to_sweep(run.sync, id_, "the index showed a change over ten minutes late")

    def check_sweep(self, run):
        """For a sweep that ran from its start to its end."""
        for id_, at in self.by_sweep[run.sync].items():
            if at + index_lag(self._world) < run.began_at and id_ not in run.dropped:
                raise Broken(f"Promise 5: the sweep says it has finished, but has not read {id_} of {at}.")

    def _leave_to_sweep(self, sync, id_, why):
        self.by_sweep[sync][id_] = self.by_ticks[sync].pop(id_)
        self._trace.excuse(why)
