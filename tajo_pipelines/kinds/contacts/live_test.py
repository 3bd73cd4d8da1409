"""The live test's trials on a contact. Each starts from a new, blocked one."""

from collections.abc import Callable
from typing import Any

from tajo_pipelines.audience.lookup.directory import every_contact
from tajo_pipelines.brevo import account, contacts
from tajo_pipelines.brevo.models import Contact
from tajo_pipelines.clock import stamp
from tajo_pipelines.engine.report.findings import Level
from tajo_pipelines.engine.report.live_test import PATIENCE, LiveTestContext
from tajo_pipelines.errors import Retry
from tajo_pipelines.kinds.contacts.imports.import_trial import IMPORT_TRIAL, ImportTrial
from tajo_pipelines.kinds.contacts.rule import ContactsRule

_BLOCKED = {"emailBlacklisted": True, "smsBlacklisted": True}
_VALUE = "Tajo live test"
# Brevo checks these as phone numbers or treats them as identifiers, though it lists them as text.
_NOT_FREE_TEXT = {"EMAIL", "EXT_ID", "SMS", "WHATSAPP", "LANDLINE_NUMBER", "CONTACT_TIMEZONE"}


def try_contacts(context: LiveTestContext, rule: ContactsRule | None) -> None:
    with context.trial("omitted_flag", "an update that leaves the block flags out"):
        _omit_flags(context)
    with context.trial("lift", "lifting a block"):
        _lift(context)
    with context.trial("rename", "an address change"):
        _rename(context)
    with context.trial("blank", "clearing an attribute"):
        _clear(context, rule)
    if rule is None:
        context.notes.add(Level.SKIPPED, "import", "No contacts sync was chosen, so nothing was imported.")
        return
    with context.trial("import", "an import over a blocked contact"):
        _import(context, rule.list_id)
    with context.trial("updating_import", "an import that updates contacts"):
        _updating_import(context, rule)


def _omit_flags(context: LiveTestContext) -> None:
    contact = _update(context, _blocked_contact(context), {"ext_id": "tajo-live-test"})
    if contact.email_blacklisted and contact.sms_blacklisted:
        context.safe("omitted_flag", "An update that left the block flags out kept both blocks.")
    else:
        context.unsafe(
            "omitted_flag",
            "An update that left the block flags out lifted a block.",
            "it restates the blocks that it sees, but would undo an opt-out made between its read and write",
            "Report this, and run a contacts sync only if you accept that risk.",
        )


def _lift(context: LiveTestContext) -> None:
    if _update(context, _blocked_contact(context), {"emailBlacklisted": False}).email_blacklisted:
        because = "it reads a lift back, and lists the customer as rejected when the block stays"
        context.safe("lift", "`emailBlacklisted: false` left the contact blocked.", because)
    else:
        context.safe("lift", "`emailBlacklisted: false` lifted the block.", "it lifts only blocks of its own")


def _rename(context: LiveTestContext) -> None:
    body = {"attributes": {"EMAIL": context.address}, "emailBlacklisted": True}
    contact = _update(context, _blocked_contact(context, email=context.former_address), body)
    if contact.email != context.address:
        because = "it reads a rename back, and lists the customer as rejected when it did not apply"
        context.safe("rename", "An address change was accepted but not applied.", because)
        return
    did = "kept" if contact.email_blacklisted else "lifted"
    observed = f"An address change sent with `emailBlacklisted: true` {did} the block."
    context.safe("rename", observed, "it renames only a contact that is to be mailable")


def _clear(context: LiveTestContext, rule: ContactsRule | None) -> None:
    name = _text_attribute(context, rule)
    if name is None:
        context.notes.add(Level.SKIPPED, "blank", "The account has no text attribute to clear.")
        return
    contact = _blocked_contact(context, attributes={name: _VALUE})
    if contact.attributes.get(name) != _VALUE:
        raise Retry("not_applied", f"Brevo did not store {name}.")
    if _update(context, contact, {"attributes": {name: ""}, **_BLOCKED}).attributes.get(name):
        context.unsafe(
            "blank",
            f"An empty value left {name} as it was.",
            "a value that is erased in Shopify stays in Brevo, though consent is not affected",
            "Clear such values in Brevo by hand.",
            Level.WARNING,
        )
    else:
        context.safe("blank", f"An empty value cleared {name}.")


def _import(context: LiveTestContext, list_id: int) -> None:
    contact = _blocked_contact(context)
    _await(context, lambda: contacts.start_import(context.brevo, [{"email": context.address}], [list_id]))
    if _read(context, contact.id).email_blacklisted:
        context.safe("import", "An import that was told to skip existing contacts kept the block.")
    else:
        context.unsafe(
            "import",
            "An import that was told to skip existing contacts lifted the block.",
            "someone who opts out while a first load is being imported could be made mailable",
            "Set `bulk: {enabled: false}` on each contacts sync.",
        )


def _updating_import(context: LiveTestContext, rule: ContactsRule) -> None:
    """Its result decides whether runs may update contacts by import. Until it ends, they may not."""
    _save(context, ImportTrial())
    if (name := _text_attribute(context, rule)) is None:
        context.notes.add(Level.SKIPPED, "updating_import", "The account has no text attribute to import.")
        return
    blocked = _imported(context, _blocked_contact(context), name, rule.list_id)
    trial = ImportTrial(keeps_blocks=blocked.email_blacklisted and blocked.sms_blacklisted)
    if trial.keeps_blocks:
        context.remove_contacts()
        mailable = _read(context, contacts.create(context.brevo, {"email": context.address}))
        mailable = _imported(context, mailable, name, rule.list_id)
        trial = ImportTrial(
            keeps_blocks=not (mailable.email_blacklisted or mailable.sms_blacklisted),
            keeps_list_unsubscribes=_keeps_list_unsubscribe(context, name),
            has_list_unsubscribes=any(each.left_list_ids for each in every_contact(context.connection)),
        )
    _save(context, trial)
    if trial.is_passed:
        lists = (
            "kept a list unsubscribe"
            if trial.keeps_list_unsubscribes
            else "the account has no list unsubscribe"
        )
        observed = f"An import that updates contacts kept both blocks and added none, and {lists}."
        context.safe("updating_import", observed, "large updates will go by import")
    elif trial.keeps_blocks and trial.keeps_list_unsubscribes is None:
        context.notes.add(
            Level.WARNING,
            "updating_import",
            "Some contacts have unsubscribed from a single list, and Tajo cannot make such a contact to try "
            "an import on. So large updates go one by one.",
            "Add the +tajo-list form of your address to a list, unsubscribe it from that list alone through "
            "a mail's link, and run the live test again.",
        )
    else:
        did = "undid a list unsubscribe" if trial.keeps_blocks else "changed a block"
        context.safe(
            "updating_import", f"An import that updates contacts {did}.", "updates will go one by one"
        )


def _keeps_list_unsubscribe(context: LiveTestContext, attribute: str) -> bool | None:
    """Only a contact that the tester has prepared for this is tried. It is left in place."""
    contact = contacts.get(context.brevo, "+tajo-list@".join(context.address.rsplit("@", 1)), "email_id")
    if not (contact and contact.list_unsubscribed):
        return None
    list_id = contact.list_unsubscribed[0]
    after = _imported(context, contact, attribute, list_id)
    return list_id in (after.list_unsubscribed or ()) and list_id not in after.list_ids


def _imported(context: LiveTestContext, contact: Contact, attribute: str, list_id: int) -> Contact:
    """The contact after an import that is seen to have updated it."""
    value = f"{_VALUE} {stamp(context.clock.now())}"
    rows = [{"email": contact.email, "attributes": {attribute: value}}]
    _await(context, lambda: contacts.start_import(context.brevo, rows, [list_id], is_update=True))
    if (after := _read(context, contact.id)).attributes.get(attribute) != value:
        raise Retry("not_applied", "The import did not update the contact, so it proves nothing.")
    return after


def _await(context: LiveTestContext, start_import: Callable[[], int]) -> None:
    context.unfinished.add("import")
    process_id = start_import()
    if not context.wait_for(lambda: contacts.is_import_over(context.brevo, process_id)):
        raise Retry("too_slow", f"Brevo had not finished it after {PATIENCE}.", "Try again later.")
    context.unfinished.remove("import")


def _save(context: LiveTestContext, trial: ImportTrial) -> None:
    account_id = context.connection.account_id
    with context.connection.sync.db.write() as tx:
        IMPORT_TRIAL.save(tx, account_id, trial)


def _text_attribute(context: LiveTestContext, rule: ContactsRule | None) -> str | None:
    types = account.attribute_types(context.brevo)
    names = [*(rule.attributes if rule else ()), *types]
    return next((name for name in names if types.get(name) == "text" and name not in _NOT_FREE_TEXT), None)


def _blocked_contact(context: LiveTestContext, **fields: Any) -> Contact:
    context.remove_contacts()
    contact = _read(context, contacts.create(context.brevo, {"email": context.address, **_BLOCKED, **fields}))
    if not (contact.email_blacklisted and contact.sms_blacklisted):
        raise Retry("not_applied", "Brevo did not block a contact that was created blocked.", "Report this.")
    return contact


def _update(context: LiveTestContext, contact: Contact, body: dict[str, Any]) -> Contact:
    contacts.update(context.brevo, contact.id, body)
    return _read(context, contact.id)


def _read(context: LiveTestContext, contact_id: int) -> Contact:
    # Always after a wait: a read that trails the write would pass for "nothing changed".
    if contact := context.wait_for(lambda: contacts.get(context.brevo, contact_id, "contact_id")):
        return contact
    raise Retry("not_applied", f"The contact could not be read back within {PATIENCE}.")
