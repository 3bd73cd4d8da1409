"""What Brevo should hold for one person. Pure."""

import re
from dataclasses import dataclass, field, replace

from email_validator import EmailNotValidError, validate_email

from tajo_pipelines.audience.consent import Channel, Consent
from tajo_pipelines.errors import Rejected
from tajo_pipelines.shopify.ids import short_id

Value = str | int | float

# Well past the 254 characters that mail allows, and still short enough to look up in a URL.
_LONGEST_ADDRESS = 1_000
_UNSENDABLE = re.compile("[\x00-\x1f\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class DesiredContact:
    customer_id: str
    email: str | None = field(default=None, repr=False)
    email_consent: Consent = Consent.ABSENT
    sms_consent: Consent | None = Consent.ABSENT
    """None leaves SMS alone: it is consented to, but the rule sends no number."""
    attributes: dict[str, Value | None] = field(default_factory=dict, repr=False)
    """None is a blank."""
    list_id: int | None = None
    note: str | None = None
    """Why it has no address, or goes without its number."""

    @property
    def ext_id(self) -> str:
        return f"shopify-{short_id(self.customer_id)}"

    @property
    def has_answered(self) -> bool:
        """Consent was given or withdrawn on some channel."""
        return self.email_consent is not Consent.ABSENT or self.sms_consent not in (Consent.ABSENT, None)

    def consent(self, channel: Channel) -> Consent | None:
        return self.email_consent if channel == "email" else self.sms_consent

    def without_number(self, why: str) -> "DesiredContact":
        """Drop the number. SMS consent goes too, or an old number would stay reachable on the new one's."""
        consent = Consent.ABSENT if self.sms_consent is Consent.GIVEN else self.sms_consent
        attributes = {name: value for name, value in self.attributes.items() if name != "SMS"}
        return replace(self, sms_consent=consent, attributes=attributes, note=why)

    def without_person(self, why: str) -> "DesiredContact":
        return DesiredContact(self.customer_id, list_id=self.list_id, note=why)


def normal_address(email: str) -> str:
    return email.strip().lower()


def is_usable_address(email: str) -> bool:
    """True if Brevo can at least be asked about it."""
    return len(email) <= _LONGEST_ADDRESS and not _UNSENDABLE.search(email)


def usable_address(email: str) -> str:
    """The address in its normal form. Raises `Rejected` if it is not usable."""
    if not is_usable_address(address := normal_address(email)):
        raise Rejected("bad_address", "The email address is too long, or holds a control character.")
    return address


def is_valid_address(email: str) -> bool:
    try:
        validate_email(email, check_deliverability=False, test_environment=True)
    except EmailNotValidError:
        return False
    return True
