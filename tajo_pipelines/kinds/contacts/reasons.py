"""The reasons that only a customer can have, in plain words."""

from tajo_pipelines.audience import reasons as audience
from tajo_pipelines.audience.plan.results import SMS_BLOCKED
from tajo_pipelines.engine.report.reason_messages import REPAIR, ReasonMessage

_CORRECT_NUMBER = "Correct the number in Shopify. Email is not affected."

REASONS = audience.REASONS | {
    "created": ReasonMessage("The contact was created."),
    "updated": ReasonMessage("The contact was updated."),
    "renamed": ReasonMessage("The contact was moved to the customer's new address."),
    "unblocked": ReasonMessage("The customer subscribed again, so the block that Tajo had set was lifted."),
    "blocked": ReasonMessage(
        "Shopify shows no email consent, so Tajo has blocked the contact and taken it off the list.",
        "Only the customer can change that, by subscribing in the shop.",
    ),
    "already_blocked": ReasonMessage(
        "Shopify shows no email consent. Someone else had blocked the contact, so Tajo only unlists it.",
        "Nothing. Tajo never lifts that block.",
    ),
    "sms_withdrawn": ReasonMessage("Shopify shows no SMS consent, so the contact is blocked for SMS."),
    "unsubscribed": ReasonMessage(
        "The customer unsubscribed in Shopify, and Brevo has no contact to block.",
        "Only the customer can change that, by subscribing in the shop.",
    ),
    "subscribed_but_blocked": ReasonMessage(
        "The customer is subscribed in Shopify, but is or was blocked in Brevo, and not by Tajo: "
        "an unsubscribe, a complaint, a bounce or an admin. Tajo never lifts such a block.",
        "If they opted out, mark them unsubscribed in Shopify too. "
        "If they sign up in Brevo again, Tajo resumes.",
    ),
    "recreated_by_import": ReasonMessage(
        "Someone deleted this contact just before Tajo updated it by import, so the import created it again. "
        "A deleted contact forgets that it was blocked, so Tajo blocked the new one.",
        "Delete it again in Brevo, or unblock it there if it was deleted by mistake.",
    ),
    SMS_BLOCKED: ReasonMessage(
        "The customer consents to SMS in Shopify, but is or was blocked for SMS in Brevo, and not by Tajo. "
        "Tajo never lifts such a block. Email is not affected.",
        "If they opted out, mark them unsubscribed from SMS in Shopify too.",
    ),
    "blocked_before_erasure": ReasonMessage(
        "This person's erasure was undone, but their contact was blocked when it was deleted.",
        "Only the customer can change that, by subscribing anew in the shop.",
    ),
    "removed_from_list": ReasonMessage(
        "Someone took this contact off a list in Brevo. Tajo keeps the contact up to date, "
        "and off that list.",
        "Put them back in Brevo, or they can subscribe anew in the shop. "
        "If many went at once, run `tajo retry {sync} --recreate-deleted`.",
    ),
    "left_list": ReasonMessage(
        "This person unsubscribed from a list in Brevo. Tajo keeps the contact up to date, "
        "and off that list.",
        "Only the person can change that, in Brevo.",
    ),
    "signed_up_in_brevo": ReasonMessage(
        "The customer is unsubscribed in Shopify, but signed up in Brevo after that. "
        "The rule has `consent_conflict: newest`, so they are not blocked.",
        "If the sign-up is real, mark them subscribed in Shopify. If it is not, block them in Brevo.",
    ),
    "function_failed": ReasonMessage(
        "One of the rule's Python functions failed on this customer. Their opt-outs still go.",
        "Mend the function, then run `tajo preview {sync}` and `tajo publish {sync}`.",
    ),
    "wrong_type": ReasonMessage(
        "A metafield or a function gave a value that its Brevo attribute cannot hold. The contact is sent "
        "without that attribute.",
        "Correct the metafield in Shopify, or mend the function and publish again.",
    ),
    "option_refused": ReasonMessage(
        "Brevo would not add one of this customer's values as an option of a multiple-choice attribute. "
        "The contact is sent without that attribute.",
        "Correct the value in Shopify, or add the option in Brevo. The next sweep tries again.",
    ),
    "same_mailbox": ReasonMessage(
        "Another customer has this address in another spelling, and the contact is theirs.",
        "Merge the two customers in Shopify.",
    ),
    "number_invalid": ReasonMessage("The phone number is not valid, so it is not sent.", _CORRECT_NUMBER),
    "number_refused": ReasonMessage("Brevo refused the phone number, so it is left out.", _CORRECT_NUMBER),
    "number_shared": ReasonMessage(
        "Another Brevo contact has the same phone number, so it is left out.",
        "Take the number off one of the two; the next sweep then sends it. Email is not affected.",
    ),
    "customer_gone": ReasonMessage(
        "The customer was deleted in Shopify or merged into another, and Tajo keeps no contact "
        "mailable for them.",
        "To delete what Brevo still holds of them, run `tajo erase` with the customer's id.",
    ),
    "not_applied": ReasonMessage(
        "Brevo accepted a new address or the lifting of a block, but did not apply it.",
        "Make the change in Brevo by hand, then run `tajo retry {sync}`.",
    ),
    "gone_but_mailable": ReasonMessage(
        "The customer was deleted in Shopify or merged into another, which polling cannot see. "
        "Their contact is not blocked yet.",
        REPAIR,
    ),
    "erased_but_present": ReasonMessage(
        "This person was erased, but Brevo has a contact for them: the erasure was cut short, "
        "or another tool made one since.",
        "Run `tajo erase` again.",
    ),
}
