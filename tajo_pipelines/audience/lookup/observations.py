"""What a look-up in Brevo shows about a person, such as an opt-out.

It still holds if their address changes.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from tajo_pipelines.audience.lookup.snapshots import AddressState, list_mark
from tajo_pipelines.state.people import list_removals, outside_blocks
from tajo_pipelines.state.people.contacts import Block, ContactState
from tajo_pipelines.state.people.directory import BrevoSnapshot
from tajo_pipelines.state.people.list_removals import Removal, RemovalCause
from tajo_pipelines.state.schema import Tx

Removals = Mapping[str, Mapping[int, Removal]]
"""By customer and list."""


@dataclass
class Observations:
    opt_outs: set[tuple[str, str]] = field(default_factory=set)
    """Each is a customer and a channel."""
    ended_opt_outs: set[tuple[str, str]] = field(default_factory=set)
    removals: dict[tuple[str, int], Removal] = field(default_factory=dict)
    ended_removals: list[Removal] = field(default_factory=list)

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def save(self, tx: Tx, account_id: str) -> None:
        outside_blocks.drop(tx, account_id, self.ended_opt_outs)
        outside_blocks.add(tx, account_id, self.opt_outs)
        list_removals.drop(tx, account_id, self.ended_removals)
        list_removals.save(tx, account_id, self.removals.values())


def observations_from(
    stored: Mapping[str, ContactState],
    states: Mapping[str, ContactState],
    seen: Mapping[str, BrevoSnapshot],
    asked: Collection[str],
    known: Removals,
    now: datetime,
) -> Observations:
    """Compare the states before and after a look at the contacts of the `asked` customers. Pure."""
    observed = Observations()
    before = {state.contact_id: state for state in stored.values() if state.contact_id and state.customer_id}
    by_id = {snapshot.contact_id: snapshot for snapshot in seen.values()}
    for address, state in states.items():
        if not state.customer_id or state.is_released:
            continue
        place, earlier = AddressState(state, seen.get(address)), before.get(state.contact_id or 0, state)
        foreign = place.foreign_channels()
        observed.opt_outs |= {(state.customer_id, channel) for channel in foreign - state.inherited}
        if state.is_recreated and state.contact_id not in before:
            # The deleted contact took its blocks with it, so it must be treated as having had one.
            observed.opt_outs.add((state.customer_id, "email"))
        observed.ended_opt_outs |= {
            (state.customer_id, channel) for channel in AddressState(earlier).foreign_channels() - foreign
        }
        removals = known.get(state.customer_id, {})
        for list_id, cause in _gone_from(place, earlier, is_asked=state.customer_id in asked).items():
            removal = Removal(state.customer_id, list_id, cause.value, state.contact_id or 0, now)
            if _is_news(removal, removals.get(list_id)):
                observed.removals[state.customer_id, list_id] = removal
        observed.ended_removals += [
            r for r in removals.values() if _is_over(r, place, by_id.get(r.contact_id))
        ]
    return observed


def _gone_from(place: AddressState, earlier: ContactState, *, is_asked: bool) -> dict[int, RemovalCause]:
    if place.snapshot is None:
        was_mailable = is_asked and place.is_deleted and place.state.email.block is Block.NONE
        return dict.fromkeys(earlier.member_of if was_mailable else (), RemovalCause.DELETED)
    left = [id_ for id_ in place.snapshot.left_list_ids if list_mark(id_) not in place.state.inherited]
    removed = earlier.member_of - place.list_ids - place.snapshot.left_list_ids
    return dict.fromkeys(removed, RemovalCause.REMOVED) | dict.fromkeys(left, RemovalCause.UNSUBSCRIBED)


def _is_news(removal: Removal, known: Removal | None) -> bool:
    """True if the removal is new.

    Every look-up shows a deletion or a list unsubscribe again, but only the first shows a removal by hand.
    """
    if known is None or removal.cause == RemovalCause.UNSUBSCRIBED != known.cause:
        return True
    return known.cause != RemovalCause.UNSUBSCRIBED and (
        removal.cause == RemovalCause.REMOVED or known.cause != removal.cause
    )


def _is_over(removal: Removal, own: AddressState, source: BrevoSnapshot | None) -> bool:
    if removal.cause == RemovalCause.UNSUBSCRIBED:
        return source is not None and removal.list_id not in source.left_list_ids
    if removal.cause == RemovalCause.DELETED:
        return own.snapshot is not None
    return removal.list_id in own.list_ids
