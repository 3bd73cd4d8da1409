"""The count check: whether Shopify's own count and newest record agree with what a scan listed. Pure.

The count is taken before the first page, so the check also holds while Shopify's index lags. A record that
matches `updated_at >= X` keeps matching, so a complete scan lists at least that many. But a record can be
deleted meanwhile, or leave a window that has an end. So the scan is compared with the smaller of the counts
before and after it.
"""

from datetime import datetime, timedelta

from tajo_pipelines.shopify.source import CountSnapshot
from tajo_pipelines.state.sync.cursors import Scan

# Stands for the newest record when the shop counts some records and lists none.
ANY_RECORD = "any"


def must_see(
    snapshot: CountSnapshot, since: datetime | None, until: datetime | None, lag: timedelta
) -> str | None:
    """The newest record, if it is inside the window and has been for long enough to be indexed."""
    if snapshot.newest is None:
        return ANY_RECORD if snapshot.has_any else None
    record_id, changed_at = snapshot.newest
    is_inside = (since is None or changed_at >= since) and (until is None or changed_at < until)
    return record_id if is_inside and changed_at <= snapshot.at - lag else None


def is_suspect(scan: Scan) -> bool:
    return scan.seen < scan.expected or scan.unseen_newest is not None


def contradiction(scan: Scan, after: CountSnapshot, lag: timedelta) -> str | None:
    expected = min(scan.expected, after.count)
    if scan.seen < expected:
        return f"Shopify counts {expected:,} but listed {scan.seen:,}"
    if scan.unseen_newest and scan.unseen_newest == must_see(after, scan.since, scan.until, lag):
        if scan.unseen_newest == ANY_RECORD:
            return "Shopify counts some but lists none"
        return "Shopify's newest record was not among those it listed"
    return None
