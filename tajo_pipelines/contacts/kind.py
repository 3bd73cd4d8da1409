"""The contacts kind, as the engine sees it."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from tajo_pipelines.brevo import account
from tajo_pipelines.brevo.limits import Bucket
from tajo_pipelines.contacts.bulk import suits_import
from tajo_pipelines.contacts.consent import Consent
from tajo_pipelines.contacts.fields import FIELDS
from tajo_pipelines.contacts.forecast import forecast
from tajo_pipelines.contacts.mapping import Wanted, map_customer
from tajo_pipelines.contacts.rule import ContactsRule
from tajo_pipelines.contacts.source import CUSTOMERS, Customer
from tajo_pipelines.contacts.writer import ContactsWriter
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.items import Forecast, Item
from tajo_pipelines.engine.kind import Column, Kind
from tajo_pipelines.engine.run import Run
from tajo_pipelines.engine.sweep import Sweep
from tajo_pipelines.errors import Stop, TajoError
from tajo_pipelines.shopify.source import Node
from tajo_pipelines.state import contacts

_IMPORTED_PER_SECOND = 300
_OWN_TYPES = {
    "total_spent": "decimal",
    "orders_count": "integer",
    "created_at": "datetime",
    "updated_at": "datetime",
}


class Contacts(Kind[ContactsRule, Wanted]):
    name = "contacts"
    rule_type = ContactsRule
    source = CUSTOMERS
    source_columns = (
        Column("id", "text", "Shopify's global id"),
        Column("email", "text", "Email address"),
        Column("email_consent", "text", "Shopify's marketing state, such as SUBSCRIBED"),
        Column("sms_consent", "text", "The same for SMS"),
        *(Column(name, _OWN_TYPES.get(name, "text"), field.description) for name, field in FIELDS.items()),
    )
    sends_history = True
    has_withdrawals = True
    zero_record_runs = 10
    schedule_offset_minutes = 0
    automation_warning = (
        "Adding a contact to a list can fire Brevo automations. Switch off any that this list triggers "
        "before the first run, or every existing subscriber may get a welcome email."
    )

    def map(self, rule: ContactsRule, node: Node) -> Item[Wanted]:
        return map_customer(rule, Customer.model_validate(node))

    def row(self, node: Node) -> dict[str, Any]:
        customer = Customer.model_validate(node)
        email, phone = customer.default_email_address, customer.default_phone_number
        return {
            "id": customer.id,
            "email": email and email.email_address,
            "email_consent": email and email.marketing_state,
            "sms_consent": phone and phone.sms_marketing_consent and phone.sms_marketing_consent.state,
            **{name: field.read(customer) for name, field in FIELDS.items()},
            "total_spent": customer.amount_spent.amount,
            "created_at": customer.created_at,
            "updated_at": customer.updated_at,
        }

    def target_columns(self, rule: ContactsRule) -> Sequence[Column]:
        return (
            Column("email", "text", "The customer's address, in lower case"),
            Column("emailBlacklisted", "boolean", "Follows email consent; another's block is never lifted"),
            Column("smsBlacklisted", "boolean", "Follows SMS consent in the same way"),
            Column("listIds", "list", f"Subscribers are on list {rule.list_id}"),
            *(
                Column(name, FIELDS[f].brevo_type, FIELDS[f].description)
                for name, f in rule.attributes.items()
            ),
        )

    def target_problems(self, rule: ContactsRule, connection: Connection) -> list[TajoError]:
        problems: list[TajoError] = []
        if account.list_name(connection.brevo, rule.list_id) is None:
            fix = "Set list_id to an id shown under Contacts > Lists."
            problems.append(Stop("list_missing", f"Brevo has no list {rule.list_id}.", fix))
        types = account.attribute_types(connection.brevo) if rule.attributes else {}
        for name, source in rule.attributes.items():
            needed = FIELDS[source].brevo_type
            if name not in types:
                cause = f"Brevo has no attribute {name}, and would drop its values without a word."
                fix = f"Create it with `tajo doctor --fix`, or map one of: {', '.join(sorted(types)[:30])}."
                problems.append(Stop("attribute_missing", cause, fix))
            elif types[name] != needed:
                cause = f"The Brevo attribute {name} is {types[name]}, but {source} needs {needed}."
                problems.append(
                    Stop("attribute_mistyped", cause, f"Map {source} to an attribute of type {needed}.")
                )
        return problems

    def writer(self, rule: ContactsRule, run: Run) -> ContactsWriter:
        return ContactsWriter(rule, run)

    def seconds_to_write(
        self, rule: ContactsRule, connection: Connection, item: Item[Wanted], *, in_bulk: bool
    ) -> float:
        if in_bulk and rule.bulk.enabled and suits_import(item.wanted):
            return 1 / _IMPORTED_PER_SECOND
        return 1 / connection.brevo.pacer.recall(Bucket.CONTACTS) if item.wanted.has_answered else 0

    def forecast(
        self, rule: ContactsRule, connection: Connection, items: Sequence[Item[Wanted]], read_at: datetime
    ) -> list[Forecast]:
        return forecast(connection, items, read_at)

    def sweep(self, rule: ContactsRule, sweep: Sweep) -> None:
        from tajo_pipelines.contacts.sweep import ContactsSweep  # only a sweep needs pandas

        writer = sweep.run.writer
        assert isinstance(writer, ContactsWriter)
        ContactsSweep(rule, sweep, writer.directory).carry_out()

    def withdrawals(self, run: Run, items: Sequence[Item[Wanted]]) -> list[Item[Wanted]]:
        lapsed = [item.record_id for item in items if item.wanted.sms_consent is Consent.ABSENT]
        with run.sync.db.read() as tx:
            states = contacts.of_customers(tx, run.connection.account_id, lapsed)
        textable = {state.customer_id for state in states if state.sms.is_granted}
        return [item for item in items if item.is_withdrawal or item.record_id in textable]
