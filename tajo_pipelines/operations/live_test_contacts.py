"""The live test's trials on a contact. Each starts from a new, blocked one."""

from typing import Any

from tajo_pipelines.brevo import account, contacts
from tajo_pipelines.brevo.models import Contact
from tajo_pipelines.contacts.rule import ContactsRule
from tajo_pipelines.errors import Retry
from tajo_pipelines.operations.doctor_findings import Level
from tajo_pipelines.operations.live_test_bench import PATIENCE, Bench

_BLOCKED = {"emailBlacklisted": True, "smsBlacklisted": True}
_VALUE = "Tajo live test"
# Brevo checks these as phone numbers or treats them as identifiers, though it lists them as text.
_NOT_FREE_TEXT = {"EMAIL", "EXT_ID", "SMS", "WHATSAPP", "LANDLINE_NUMBER", "CONTACT_TIMEZONE"}


def try_contacts(bench: Bench, rule: ContactsRule | None) -> None:
    with bench.trial("omitted_flag", "an update that leaves the block flags out"):
        _omit_flags(bench)
    with bench.trial("lift", "lifting a block"):
        _lift(bench)
    with bench.trial("rename", "an address change"):
        _rename(bench)
    with bench.trial("blank", "clearing an attribute"):
        _clear(bench, rule)
    if rule is None:
        bench.notes.add(Level.SKIPPED, "import", "No contacts sync was chosen, so nothing was imported.")
        return
    with bench.trial("import", "an import over a blocked contact"):
        _import(bench, rule.list_id)


def _omit_flags(bench: Bench) -> None:
    contact = _update(bench, _blocked_contact(bench), {"ext_id": "tajo-live-test"})
    if contact.email_blacklisted and contact.sms_blacklisted:
        bench.safe("omitted_flag", "An update that left the block flags out kept both blocks.")
    else:
        bench.unsafe(
            "omitted_flag",
            "An update that left the block flags out lifted a block.",
            "it restates the blocks that it sees, but would undo an opt-out made between its read and write",
            "Report this, and run a contacts sync only if you accept that risk.",
        )


def _lift(bench: Bench) -> None:
    if _update(bench, _blocked_contact(bench), {"emailBlacklisted": False}).email_blacklisted:
        because = "it reads a lift back, and lists the customer as rejected when the block stays"
        bench.safe("lift", "`emailBlacklisted: false` left the contact blocked.", because)
    else:
        bench.safe("lift", "`emailBlacklisted: false` lifted the block.", "it lifts only blocks of its own")


def _rename(bench: Bench) -> None:
    body = {"attributes": {"EMAIL": bench.address}, "emailBlacklisted": True}
    contact = _update(bench, _blocked_contact(bench, email=bench.former_address), body)
    if contact.email != bench.address:
        because = "it reads a rename back, and lists the customer as rejected when it did not apply"
        bench.safe("rename", "An address change was accepted but not applied.", because)
        return
    did = "kept" if contact.email_blacklisted else "lifted"
    observed = f"An address change sent with `emailBlacklisted: true` {did} the block."
    bench.safe("rename", observed, "it renames only a contact that is to be mailable")


def _clear(bench: Bench, rule: ContactsRule | None) -> None:
    types = account.attribute_types(bench.brevo)
    names = [*(rule.attributes if rule else ()), *types]
    name = next((name for name in names if types.get(name) == "text" and name not in _NOT_FREE_TEXT), None)
    if name is None:
        bench.notes.add(Level.SKIPPED, "blank", "The account has no text attribute to clear.")
        return
    contact = _blocked_contact(bench, attributes={name: _VALUE})
    if contact.attributes.get(name) != _VALUE:
        raise Retry("not_applied", f"Brevo did not store {name}.")
    if _update(bench, contact, {"attributes": {name: ""}, **_BLOCKED}).attributes.get(name):
        bench.unsafe(
            "blank",
            f"An empty value left {name} as it was.",
            "a value that is erased in Shopify stays in Brevo, though consent is not affected",
            "Clear such values in Brevo by hand.",
            Level.WARNING,
        )
    else:
        bench.safe("blank", f"An empty value cleared {name}.")


def _import(bench: Bench, list_id: int) -> None:
    contact = _blocked_contact(bench)
    bench.unfinished.add("import")
    process_id = contacts.start_import(bench.brevo, [{"email": bench.address}], list_id)
    if not bench.wait_for(lambda: contacts.is_import_over(bench.brevo, process_id)):
        raise Retry("too_slow", f"Brevo had not finished it after {PATIENCE}.", "Try again later.")
    bench.unfinished.remove("import")
    if _read(bench, contact.id).email_blacklisted:
        bench.safe("import", "An import that was told to skip existing contacts kept the block.")
    else:
        bench.unsafe(
            "import",
            "An import that was told to skip existing contacts lifted the block.",
            "someone who opts out while a first load is being imported could be made mailable",
            "Set `bulk: {enabled: false}` on each contacts sync.",
        )


def _blocked_contact(bench: Bench, **fields: Any) -> Contact:
    bench.remove_contacts()
    contact = _read(bench, contacts.create(bench.brevo, {"email": bench.address, **_BLOCKED, **fields}))
    if not (contact.email_blacklisted and contact.sms_blacklisted):
        raise Retry("not_applied", "Brevo did not block a contact that was created blocked.", "Report this.")
    return contact


def _update(bench: Bench, contact: Contact, body: dict[str, Any]) -> Contact:
    contacts.update(bench.brevo, contact.id, body)
    return _read(bench, contact.id)


def _read(bench: Bench, contact_id: int) -> Contact:
    # Always after a wait: a read that trails the write would pass for "nothing changed".
    if contact := bench.wait_for(lambda: contacts.get(bench.brevo, contact_id, "contact_id")):
        return contact
    raise Retry("not_applied", f"The contact could not be read back within {PATIENCE}.")
