"""Every reason in plain words: why, and what to do. `{sync}` stands for the sync's name."""

from typing import NamedTuple


class Wording(NamedTuple):
    why: str
    fix: str = ""


_REPAIR = "The next sweep repairs it, or run `tajo reconcile {sync} --repair`."
_RETRY = "Correct the record in Shopify, or mend the cause in Brevo and run `tajo retry {sync}`."
_CORRECT_NUMBER = "Correct the number in Shopify. Email is not affected."

# The reasons that records are kept with.
KEPT = {
    "created": Wording("The contact was created."),
    "updated": Wording("The contact was updated."),
    "renamed": Wording("The contact was moved to the customer's new address."),
    "unblocked": Wording("The customer subscribed again, so the block that Tajo had set was lifted."),
    "blocked": Wording(
        "Shopify shows no email consent, so the contact is blocked and off the list.",
        "Only the customer can change that, by subscribing in the shop.",
    ),
    "sms_withdrawn": Wording("Shopify shows no SMS consent, so the contact is blocked for SMS."),
    "no_consent": Wording(
        "Shopify shows no marketing consent, so Tajo makes nobody mailable and sends nothing.",
        "If they did consent, record that in Shopify.",
    ),
    "unsubscribed": Wording(
        "The customer unsubscribed in Shopify, and Brevo has no contact to block.",
        "Only the customer can change that, by subscribing in the shop.",
    ),
    "no_email": Wording("Shopify has no email address for it.", "Add one in Shopify."),
    "invalid_email": Wording("The email address is not one that can be mailed.", "Correct it in Shopify."),
    "subscribed_but_blocked": Wording(
        "The customer is subscribed in Shopify, but is or was blocked in Brevo, and not by Tajo: "
        "an unsubscribe, a complaint, a bounce or an admin. Tajo never lifts such a block.",
        "If they opted out, mark them unsubscribed in Shopify too.",
    ),
    "sms_blocked": Wording(
        "The customer consents to SMS in Shopify, but is or was blocked for SMS in Brevo, and not by Tajo. "
        "Tajo never lifts such a block. Email is not affected.",
        "If they opted out, mark them unsubscribed from SMS in Shopify too.",
    ),
    "contact_deleted": Wording(
        "Someone deleted this person's contact in Brevo. Tajo does not bring it back, "
        "because a deleted contact forgets that it was blocked.",
        "If that was a mistake, create the contact in Brevo and run `tajo reconcile {sync} --repair`.",
    ),
    "number_invalid": Wording("The phone number is not valid, so it is not sent.", _CORRECT_NUMBER),
    "number_refused": Wording("Brevo refused the phone number, so it is left out.", _CORRECT_NUMBER),
    "number_shared": Wording(
        "Another Brevo contact has the same phone number, so it is left out.",
        "Take the number off one of the two; the next sweep then sends it. Email is not affected.",
    ),
    "customer_gone": Wording(
        "The customer was deleted in Shopify or merged into another, and Tajo keeps no contact "
        "mailable for them.",
        "To delete what Brevo still holds of them, run `tajo erase` with the customer's id.",
    ),
    "erased": Wording("This person was erased with `tajo erase`. No sync will ever send them again."),
    "test_order": Wording("It is a test order, and those are never sent."),
    "other_currency": Wording(
        "The order is not in the shop's present currency. Brevo would count its amount in the wrong one."
    ),
    "live": Wording("Brevo took it as a new order, which may have fired automations."),
    "accepted": Wording(
        "Brevo accepted it in a batch, as history, but it has not been read back yet.",
        "The next sweep confirms it or sends it again, or run `tajo reconcile {sync} --repair`.",
    ),
    "confirmed": Wording("It was sent as history, and a sweep has read it back from Brevo."),
    "live_order": Wording(
        "It is new enough to fire automations, and only the schedule sends such orders.",
        "Run `tajo tick {sync}`. If the schedule has passed it, a sweep sends it later, as history.",
    ),
    "order_gone": Wording(
        "Shopify no longer shows this order: it was deleted, or it is over 60 days old "
        "and the app lacks read_all_orders."
    ),
    "email_taken": Wording("Brevo says that another contact has this address.", _RETRY),
    "ext_id_taken": Wording("Brevo says that another contact has this customer's id as its EXT_ID.", _RETRY),
    "address_refused": Wording("Brevo's proxy refuses requests that name this address.", _RETRY),
    "not_found": Wording("Brevo did not find what the write named.", "Run `tajo retry {sync}`."),
    "kept_changing": Wording("The contact kept changing while it was written.", "Run `tajo retry {sync}`."),
    "not_applied": Wording(
        "Brevo accepted a new address or the lifting of a block, but did not apply it.",
        "Make the change in Brevo by hand, then run `tajo retry {sync}`.",
    ),
    "refused": Wording("Brevo refused this record.", _RETRY),
}

# Those that only a look at both services can give.
FOUND = {
    "in_step": Wording("Brevo holds what the rule and Shopify's consent call for."),
    "waiting": Wording(
        "The schedule has not reached this version yet.", "Wait for the next run, or run `tajo tick {sync}`."
    ),
    "pending": Wording(
        "A run began to write it and stopped before Brevo took the write.",
        "The next run or sweep tries again. `tajo status` shows the last error.",
    ),
    "in_doubt": Wording(
        "A write was sent and Brevo's reply never came, so it may or may not have landed.",
        "The next run or sweep settles it. `tajo status` says whether the sync needs a person first.",
    ),
    "stale": Wording("A newer version was written while this one was being read.", "Ask again."),
    "missed": Wording(
        "The schedule has passed this version without seeing it. Some changes leave `updated_at` alone, "
        "and Shopify's search can lag.",
        _REPAIR,
    ),
    "drifted": Wording("Brevo is no longer as Tajo left it, or it dropped a value.", _REPAIR),
    "gone_but_mailable": Wording(
        "The customer was deleted in Shopify or merged into another, which polling cannot see. "
        "Their contact is not blocked yet.",
        _REPAIR,
    ),
    "erased_but_present": Wording(
        "This person was erased, but Brevo has a contact for them: the erasure was cut short, "
        "or another tool made one since.",
        "Run `tajo erase` again.",
    ),
    "history": Wording(
        "The order is from before the schedule's first run, and history is sent only on request.",
        "Run `tajo backfill {sync}`. It fires no automation.",
    ),
    "buyer_changed": Wording(
        "The buyer's consent or address has changed since the order was read. That leaves the order's "
        "`updated_at` alone, so the schedule will not read it again.",
        "To send it as it is now, run `tajo backfill {sync}`.",
    ),
    "buyer_no_consent": Wording(
        "Shopify shows no email consent for the buyer, and the rule sends only consenting buyers' orders.",
        "To send everyone's, set `buyers: all`, publish, and run `tajo backfill {sync}`.",
    ),
    "unknown": Wording(
        "Shopify shows no such record, and this sync has never seen one.",
        "Check the spelling and the shop. An id is the long number in the admin's URL, not one like #1001. "
        "A new address can take some minutes to be found by Shopify's search.",
    ),
}


def wording(reason: str, sync_name: str) -> Wording:
    """Brevo's own error codes are an open set, and all mean the same to us."""
    why, fix = (KEPT | FOUND).get(reason, KEPT["refused"])
    return Wording(why, fix.format(sync=sync_name))
