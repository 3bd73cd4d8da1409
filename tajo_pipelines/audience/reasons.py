"""The reasons that concern a person's contact, in plain words. Every kind that needs a contact has them."""

from tajo_pipelines.engine.reason_messages import RETRY, ReasonMessage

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
        "If that was a mistake, create the contact in Brevo and run `tajo reconcile {sync} --repair`.",
    ),
    "erased": ReasonMessage("This person was erased with `tajo erase`. No sync will ever send them again."),
    "email_taken": ReasonMessage("Brevo says that another contact has this address.", RETRY),
    "ext_id_taken": ReasonMessage(
        "Brevo says that another contact has this customer's id as its EXT_ID.", RETRY
    ),
    "address_refused": ReasonMessage("Brevo's proxy refuses requests that name this address.", RETRY),
    "bad_address": ReasonMessage("The email address is too long, or holds a control character.", RETRY),
}
