"""The reasons that concern a person's contact, in plain words. Every kind that needs a contact has them."""

from tajo_pipelines.engine.report.reason_messages import RETRY, ReasonMessage

REASONS = {
    "no_consent": ReasonMessage(
        "Shopify shows no marketing consent, so Tajo makes nobody mailable and sends nothing.",
        "If they did consent, record that in Shopify.",
    ),
    "no_email": ReasonMessage("Shopify has no email address for it.", "Add one in Shopify."),
    "invalid_email": ReasonMessage(
        "The email address is not one that can be mailed.", "Correct it in Shopify."
    ),
    "contact_deleted": ReasonMessage(
        "Someone deleted this person's contact in Brevo. Tajo does not bring it back, "
        "because a deleted contact forgets that it was blocked.",
        "If that was a mistake, create the contact in Brevo and run `tajo reconcile {sync} --repair`. "
        "If many went at once, run `tajo retry {sync} --recreate-deleted`.",
    ),
    "excluded": ReasonMessage(
        "The customer matches the rule's `exclude`, so nothing new is created for them. "
        "Their opt-outs still go.",
        "To include them, change the customer in Shopify, or `exclude` in tajo.yaml.",
    ),
    "held_back": ReasonMessage(
        "Brevo has no contact for this person, who was a customer before `tajo publish --adopt`. "
        "The state that was lost may have erased them.",
        "Run `tajo erase` again for everyone who was erased, then `tajo retry {sync} --recreate-deleted`.",
    ),
    "erased": ReasonMessage(
        "This person was erased with `tajo erase`, so no sync sends them.",
        "If that was a mistake, run `tajo erase` again with --undo.",
    ),
    "email_taken": ReasonMessage("Brevo says that another contact has this address.", RETRY),
    "ext_id_taken": ReasonMessage(
        "Brevo says that another contact has this customer's id as its EXT_ID.", RETRY
    ),
    "address_refused": ReasonMessage("Brevo's proxy refuses requests that name this address.", RETRY),
    "bad_address": ReasonMessage("The email address is too long, or holds a control character.", RETRY),
}
