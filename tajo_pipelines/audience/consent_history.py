"""When Tajo saw each customer's consent change. Shopify's own date may be missing, or backdated by an app."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from tajo_pipelines.audience.consent import CHANNELS, Channel, Consent
from tajo_pipelines.audience.desired import DesiredContact
from tajo_pipelines.state.people import consents
from tajo_pipelines.state.people.consents import History, Seen
from tajo_pipelines.state.schema import Tx

LAPSED = "lapsed"
"""No consent, from someone who had given it or withdrawn it before."""


def after_reading(history: History | None, person: DesiredContact, read_at: datetime) -> History:
    """The history with this read added. A read that is older than the history changes nothing. Pure."""
    history = history or History(read_at)
    if read_at < history.read_at or not person.stated:
        return history
    email, sms = (
        _changed(seen, person.stated[channel].consent, read_at) if channel in person.stated else seen
        for channel, seen in zip(CHANNELS, history[1:], strict=True)
    )
    return history if (email, sms) == history[1:] else History(read_at, email, sms)


def _changed(seen: Seen, consent: Consent, read_at: datetime) -> Seen:
    if seen.now is None:
        return Seen(consent.value)
    now = LAPSED if consent is Consent.ABSENT and seen.now != Consent.ABSENT else consent.value
    return seen if now == seen.now else Seen(now, seen.now, read_at)


def changed_at(history: History) -> dict[Channel, datetime]:
    return {c: seen.changed_at for c, seen in zip(CHANNELS, history[1:], strict=True) if seen.changed_at}


def note(tx: Tx, account_id: str, reads: Iterable[tuple[DesiredContact, datetime]]) -> None:
    latest = {person.customer_id: (person, read_at) for person, read_at in reads if person.stated}
    before = consents.get_many(tx, account_id, list(latest))
    after = {id_: after_reading(before.get(id_), *read) for id_, read in latest.items()}
    consents.save(tx, account_id, {id_: new for id_, new in after.items() if new != before.get(id_)})


class Swing(NamedTuple):
    """How many customers changed their consent in one direction, out of those who could have."""

    what: str
    changed: int
    among: int


def swings(tally: Counter[tuple[str, str]]) -> Iterator[Swing]:
    """Count the customers whose consent changed in the same direction.

    The input counts customers by their earlier and their present consent.
    """

    def count(was: Iterable[str], now: Iterable[str]) -> int:
        return sum(tally[before, after] for before in was for after in now)

    given, opted_out = [Consent.GIVEN], [Consent.WITHDRAWN, LAPSED]
    anyone = [*given, *opted_out, Consent.ABSENT]
    yield Swing("subscribers lost their consent", count(given, opted_out), count(given, anyone))
    yield Swing("who had opted out became subscribed", count(opted_out, given), count(opted_out, anyone))
    yield Swing("customers became subscribed", count([Consent.ABSENT], given), count(anyone, anyone))
