"""A customer as what Brevo should hold. Pure."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from email_validator import EmailNotValidError, validate_email

from tajo_pipelines.contacts.consent import Consent, consent_of
from tajo_pipelines.contacts.fields import FIELDS, Value
from tajo_pipelines.contacts.rule import ContactsRule
from tajo_pipelines.contacts.source import Customer, Email
from tajo_pipelines.engine.items import Item, fingerprint
from tajo_pipelines.shopify.ids import short_id


@dataclass(frozen=True, slots=True)
class Wanted:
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

    def without_number(self, why: str) -> "Wanted":
        """Without it, an old number must not stay reachable on the new one's consent."""
        consent = Consent.ABSENT if self.sms_consent is Consent.GIVEN else self.sms_consent
        attributes = {name: value for name, value in self.attributes.items() if name != "SMS"}
        return replace(self, sms_consent=consent, attributes=attributes, note=why)

    def without_person(self, why: str) -> "Wanted":
        return Wanted(self.customer_id, list_id=self.list_id, note=why)


def normal_address(email: str) -> str:
    return email.strip().lower()


def is_valid_address(email: str) -> bool:
    try:
        validate_email(email, check_deliverability=False, test_environment=True)
    except EmailNotValidError:
        return False
    return True


def email_consent(email: Email | None, *, require_double_opt_in: bool) -> Consent:
    if email is None:
        return Consent.ABSENT
    level = email.marketing_opt_in_level
    return consent_of(email.marketing_state, level, require_double_opt_in=require_double_opt_in)


def map_customer(rule: ContactsRule, customer: Customer) -> Item[Wanted]:
    return _item(_wanted(rule, customer), customer.updated_at)


def map_gone(rule: ContactsRule, customer_id: str, updated_at: datetime) -> Item[Wanted]:
    """A customer who was deleted, or merged into another."""
    return _item(Wanted(customer_id, list_id=rule.list_id, note="customer_gone"), updated_at)


def _item(wanted: Wanted, updated_at: datetime) -> Item[Wanted]:
    payload = (
        wanted.email,
        wanted.email_consent,
        wanted.sms_consent,
        wanted.attributes,
        wanted.list_id,
        wanted.note,
    )
    is_withdrawal = wanted.email_consent is not Consent.GIVEN or wanted.sms_consent is Consent.WITHDRAWN
    return Item(wanted.customer_id, updated_at, wanted, fingerprint(*payload), is_withdrawal=is_withdrawal)


def _wanted(rule: ContactsRule, customer: Customer) -> Wanted:
    email, strict = customer.default_email_address, rule.require_double_opt_in
    if email is None or not email.email_address.strip():
        return Wanted(customer.id, list_id=rule.list_id, note="no_email")
    if not email.valid_format:
        return Wanted(customer.id, list_id=rule.list_id, note="invalid_email")
    by_email = email_consent(email, require_double_opt_in=strict)
    sms = customer.default_phone_number and customer.default_phone_number.sms_marketing_consent
    by_sms = consent_of(sms.state, sms.opt_in_level, require_double_opt_in=strict) if sms else Consent.ABSENT
    is_sms_unused = by_sms is Consent.GIVEN and "SMS" not in rule.attributes
    attributes: dict[str, Value | None] = {}
    if by_email is Consent.GIVEN or (by_sms is Consent.GIVEN and not is_sms_unused):
        for name, source in rule.attributes.items():
            value = FIELDS[source].read(customer) if source != "phone" or by_sms is Consent.GIVEN else None
            attributes[name] = (value.strip() or None) if isinstance(value, str) else value
    address = normal_address(email.email_address)
    wanted = Wanted(
        customer.id, address, by_email, None if is_sms_unused else by_sms, attributes, rule.list_id
    )
    if wanted.sms_consent is Consent.GIVEN and not attributes["SMS"]:
        return wanted.without_number("number_invalid")
    return wanted
