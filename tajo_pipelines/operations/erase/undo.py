"""Letting an erased person be synced again. A block that their contact had still holds."""

from pydantic import BaseModel

from tajo_pipelines.engine.ledger import amendments
from tajo_pipelines.engine.run.recovery import Liveness
from tajo_pipelines.errors import BadInput
from tajo_pipelines.operations.erase.erasure import leased
from tajo_pipelines.operations.erase.person import Person
from tajo_pipelines.state.people import outside_blocks, tombstones
from tajo_pipelines.state.sync import syncs


class Undone(BaseModel):
    customers: list[str]
    blocked: list[str]
    """The channels that stay shut until the person subscribes anew in Shopify."""
    is_dry_run: bool


def undo(person: Person, is_alive: Liveness = lambda run_id: None, *, dry_run: bool = False) -> Undone:
    """Let an erased person be synced again. It writes nothing to Brevo: the next scheduled run does."""
    host = person.traces[0].syncs[0].host
    if problem := next((trace.problem for trace in person.traces if trace.problem), None):
        raise problem
    hasher, names = host.db.hasher, {sync.name for trace in person.traces for sync in trace.syncs}
    hashes = [hasher(address) for address in person.addresses]
    with host.db.read() as tx:
        published = {s.sync: s.shop_id for s in syncs.every(tx) if s.shop_id and s.sync in names}
        in_shops = (tombstones.of_addresses(hasher, shop_id, hashes) for shop_id in set(published.values()))
        stones = tombstones.of_same_people(tx, person.tombstones.union(*in_shops))
    if person.only_shop and not stones.keys().isdisjoint(hashes):
        cause = "That address was erased in every shop, so it cannot be undone in one."
        raise BadInput("bad_usage", cause, "Run the command again without --shop.")
    if not stones:
        raise BadInput("not_erased", "No erasure of that person is on record.", "Check the spelling.")
    if any(stone.is_final for stone in stones.values()):
        cause = "Shopify asked for this erasure, on the customer's behalf, so it cannot be undone."
        raise BadInput("erasure_final", cause, "If they sign up again as a new customer, they are synced.")
    blocked = sorted({channel for stone in stones.values() for channel in stone.blocked})
    customers = sorted({id_ for trace in person.traces for id_ in trace.customer_ids})
    if not dry_run:
        ids_in = {s.name: sorted(t.customer_ids) for t in person.traces for s in t.syncs if t.customer_ids}
        theirs = [s for t in person.traces for s in t.syncs if s.name in published and s.name in ids_in]
        with leased(theirs, is_alive) as runs, host.db.write() as tx:
            tombstones.undo(tx, stones)
            for run in runs:
                ids = ids_in[run.sync.name]
                # From here on the tombstone holds these blocks, until the person consents again.
                outside_blocks.drop(
                    tx, run.publication.account_id or "", [(id_, c) for id_ in ids for c in blocked]
                )
                amendments.unsettle(tx, run.scope, "erased")
                amendments.send_again(tx, run.scope, ids, host.clock.now())
    return Undone(customers=customers, blocked=blocked, is_dry_run=dry_run)
