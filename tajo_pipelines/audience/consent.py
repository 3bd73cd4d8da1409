"""The consent table. Email and SMS each go through it on their own. Pure."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Literal, NamedTuple

Channel = Literal["email", "sms"]
CHANNELS: tuple[Channel, ...] = ("email", "sms")


class Consent(StrEnum):
    GIVEN = "given"
    WITHDRAWN = "withdrawn"
    ABSENT = "absent"


class StatedConsent(NamedTuple):
    """One channel's consent in Shopify, and the date that Shopify gives for it."""

    consent: Consent
    at: datetime | None = None


class Action(StrEnum):
    CREATE = "create"
    UPDATE = "update"
    LIFT = "lift"
    REPORT = "report"
    BLOCK = "block"
    SPARE = "spare"
    NOTHING = "nothing"


GRANTING = (Action.CREATE, Action.UPDATE, Action.LIFT)


@dataclass(frozen=True)
class BrevoChannel:
    """What Brevo has, for one channel."""

    exists: bool
    is_blocked: bool = False
    is_barred: bool = False
    """True if consent in Shopify is not enough, as when someone else blocked or deleted the contact."""
    is_granted: bool = False
    """Tajo manages the channel."""
    has_later_sign_up: bool = False
    """The person signed up in Brevo after they opted out in Shopify, and the rule lets the newest win."""


def consent_of(state: str | None, opt_in_level: str | None, *, require_double_opt_in: bool) -> Consent:
    """Turn Shopify's marketing state into consent.

    Only SUBSCRIBED is consent. So a state that Shopify adds later is not.
    """
    if state == "SUBSCRIBED" and (opt_in_level == "CONFIRMED_OPT_IN" or not require_double_opt_in):
        return Consent.GIVEN
    return Consent.WITHDRAWN if state == "UNSUBSCRIBED" else Consent.ABSENT


def decide(consent: Consent, in_brevo: BrevoChannel) -> Action:
    match consent:
        case Consent.GIVEN if in_brevo.is_barred:
            return Action.REPORT
        case Consent.GIVEN if not in_brevo.exists:
            return Action.CREATE
        case Consent.GIVEN:
            return Action.LIFT if in_brevo.is_blocked else Action.UPDATE
        case Consent.WITHDRAWN if in_brevo.has_later_sign_up:
            return Action.SPARE
        case Consent.WITHDRAWN if in_brevo.exists:
            return Action.BLOCK
        case Consent.ABSENT if in_brevo.exists and in_brevo.is_granted:
            return Action.BLOCK
    return Action.NOTHING
