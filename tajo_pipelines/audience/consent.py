"""The consent table. Email and SMS each go through it on their own. Pure."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

Channel = Literal["email", "sms"]
CHANNELS: tuple[Channel, ...] = ("email", "sms")


class Consent(StrEnum):
    GIVEN = "given"
    WITHDRAWN = "withdrawn"
    ABSENT = "absent"


class Action(StrEnum):
    CREATE = "create"
    UPDATE = "update"
    LIFT = "lift"
    REPORT = "report"
    BLOCK = "block"
    NOTHING = "nothing"


GRANTING = (Action.CREATE, Action.UPDATE, Action.LIFT)


@dataclass(frozen=True)
class Standing:
    """What Brevo has, for one channel."""

    exists: bool
    is_blocked: bool = False
    is_barred: bool = False
    """A block that is not ours, now or remembered, or someone deleted our contact."""
    is_granted: bool = False
    """We made it mailable, or put it on the list."""


def consent_of(state: str | None, opt_in_level: str | None, *, require_double_opt_in: bool) -> Consent:
    """Only SUBSCRIBED is consent. So a state that Shopify adds later is not."""
    if state == "SUBSCRIBED" and (opt_in_level == "CONFIRMED_OPT_IN" or not require_double_opt_in):
        return Consent.GIVEN
    return Consent.WITHDRAWN if state == "UNSUBSCRIBED" else Consent.ABSENT


def decide(consent: Consent, standing: Standing) -> Action:
    match consent:
        case Consent.GIVEN if standing.is_barred:
            return Action.REPORT
        case Consent.GIVEN if not standing.exists:
            return Action.CREATE
        case Consent.GIVEN:
            return Action.LIFT if standing.is_blocked else Action.UPDATE
        case Consent.WITHDRAWN if standing.exists:
            return Action.BLOCK
        case Consent.ABSENT if standing.exists and standing.is_granted:
            return Action.BLOCK
    return Action.NOTHING
