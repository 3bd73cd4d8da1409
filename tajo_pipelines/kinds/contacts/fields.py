"""The customer fields that a rule can map to Brevo attributes."""

from collections.abc import Callable
from dataclasses import dataclass

import phonenumbers
from pydantic.alias_generators import to_camel

from tajo_pipelines.audience.desired import Value
from tajo_pipelines.brevo.client import number
from tajo_pipelines.kinds.contacts.source import Customer
from tajo_pipelines.shopify.ids import short_id


@dataclass(frozen=True)
class Field:
    brevo_type: str
    description: str
    origin: str
    """The Shopify field that it comes from."""
    read: Callable[[Customer], Value | None]


def _address(part: str, description: str) -> Field:
    return Field(
        "text",
        description,
        f"defaultAddress.{to_camel(part)}",
        lambda c: getattr(c.default_address, part, None),
    )


def _e164(customer: Customer) -> str | None:
    if customer.default_phone_number is None:
        return None
    region = customer.default_address.country_code_v2 if customer.default_address else None
    try:
        parsed = phonenumbers.parse(customer.default_phone_number.phone_number, region)
    except phonenumbers.NumberParseException:
        return None
    # Possible, not valid: the library's tables trail new number ranges, and Brevo has the last word.
    if phonenumbers.is_possible_number_with_reason(parsed) != phonenumbers.ValidationResult.IS_POSSIBLE:
        return None
    return phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.E164)


FIELDS = {
    "customer_id": Field(
        "text", "Shopify's id, as in the admin's address bar", "id", lambda c: short_id(c.id)
    ),
    "first_name": Field("text", "First name", "firstName", lambda c: c.first_name),
    "last_name": Field("text", "Last name", "lastName", lambda c: c.last_name),
    "phone": Field(
        "text", "Phone in E.164 form; sent only with SMS consent", "defaultPhoneNumber.phoneNumber", _e164
    ),
    "company": _address("company", "Company of the default address"),
    "address1": _address("address1", "First line of the default address"),
    "address2": _address("address2", "Second line of the default address"),
    "city": _address("city", "City"),
    "province": _address("province_code", "Province or state code"),
    "zip": _address("zip", "Postal code"),
    "country": _address("country_code_v2", "Two-letter country code"),
    "locale": Field("text", "Language, such as en or fr-CA", "locale", lambda c: c.locale),
    "tags": Field("text", "Tags, sorted and joined with commas", "tags", lambda c: ", ".join(sorted(c.tags))),
    "orders_count": Field("float", "Number of orders", "numberOfOrders", lambda c: c.number_of_orders),
    "total_spent": Field(
        "float",
        "Lifetime spend in the shop's currency",
        "amountSpent.amount",
        lambda c: number(c.amount_spent.amount),
    ),
    "created_at": Field(
        "date", "UTC day on which the customer was created", "createdAt", lambda c: str(c.created_at.date())
    ),
    "updated_at": Field(
        "date", "UTC day of the last change", "updatedAt", lambda c: str(c.updated_at.date())
    ),
}
