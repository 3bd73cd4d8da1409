"""A Shopify customer: what we ask for, and what comes back."""

from datetime import datetime
from decimal import Decimal

from tajo_pipelines.shopify.source import Model, Source

EMAIL_FIELDS = "defaultEmailAddress { emailAddress validFormat marketingState marketingOptInLevel }"

CUSTOMERS = Source(
    name="customers",
    type_name="Customer",
    scopes=("read_customers",),
    may_round_to_days=True,
    fields=f"""
      id createdAt updatedAt firstName lastName locale tags numberOfOrders amountSpent {{ amount }}
      {EMAIL_FIELDS}
      defaultPhoneNumber {{ phoneNumber smsMarketingConsent {{ state optInLevel }} }}
      defaultAddress {{ address1 address2 city provinceCode zip countryCodeV2 company }}
    """,
)


class Money(Model):
    amount: Decimal


class Email(Model):
    email_address: str
    valid_format: bool
    marketing_state: str
    marketing_opt_in_level: str | None


class SmsConsent(Model):
    state: str
    opt_in_level: str | None


class Phone(Model):
    phone_number: str
    sms_marketing_consent: SmsConsent | None


class Address(Model):
    address1: str | None = None
    address2: str | None = None
    city: str | None = None
    province_code: str | None = None
    zip: str | None = None
    country_code_v2: str | None = None
    company: str | None = None


class Customer(Model):
    id: str
    created_at: datetime
    updated_at: datetime
    first_name: str | None
    last_name: str | None
    locale: str
    tags: list[str]
    number_of_orders: int
    amount_spent: Money
    default_email_address: Email | None
    default_phone_number: Phone | None
    default_address: Address | None
