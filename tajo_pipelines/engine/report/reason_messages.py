"""The reasons that any kind of record can have, in plain words: why, and what to do."""

from collections.abc import Mapping
from typing import NamedTuple


class ReasonMessage(NamedTuple):
    why: str
    fix: str = ""
    """`{sync}` stands for the sync's name."""


REPAIR = "The next sweep repairs it, or run `tajo reconcile {sync} --repair`."
RETRY = "Correct the record in Shopify, or mend the cause in Brevo and run `tajo retry {sync}`."

REASONS = {
    "malformed_record": ReasonMessage(
        "Shopify sent this record with a part missing, or of the wrong type.",
        "Open the record in Shopify and save it again, or run `tajo retry {sync}`.",
    ),
    "bad_text": ReasonMessage("The record holds text that cannot be sent.", "Retype the value in Shopify."),
    "mapping_failed": ReasonMessage(
        "Tajo failed on this record. That is a fault in Tajo, and not in Shopify or Brevo.",
        "Report it, and run `tajo retry {sync}` after an upgrade.",
    ),
    "brevo_error": ReasonMessage(
        "Brevo kept failing on this record while it served other requests.",
        "Each sweep tries it again, and so does `tajo retry {sync}`. If it lasts, ask Brevo's support.",
    ),
    "shopify_error": ReasonMessage(
        "Shopify fails on this record while it serves others.",
        "It is read again every hour. If it lasts, ask Shopify's support.",
    ),
    "allowance_spent": ReasonMessage(
        "It needs a call from Brevo's hourly allowance, and has to wait for its share.",
        "Nothing. It is queued, and goes by itself.",
    ),
    "import_open": ReasonMessage(
        "Brevo is still working on an import that has this contact.",
        "Nothing. It is sent when the import ends.",
    ),
    "not_found": ReasonMessage("Brevo did not find what the write named.", "Run `tajo retry {sync}`."),
    "kept_changing": ReasonMessage(
        "The contact kept changing while it was written.", "Run `tajo retry {sync}`."
    ),
    "absence_held": ReasonMessage(
        "It, or one of its values, is missing from Shopify, as are many others. That may be a bad read, so "
        "Brevo keeps what it has.",
        "If they really are gone, run `tajo accept {sync}`. `tajo status` says what is missing.",
    ),
    "refused": ReasonMessage("Brevo refused this record.", RETRY),
    "in_step": ReasonMessage("Brevo is up to date for this record."),
    "confirmed": ReasonMessage("It was sent, and has been read back from Brevo."),
    "waiting": ReasonMessage(
        "The schedule has not reached this version yet.", "Wait for the next run, or run `tajo tick {sync}`."
    ),
    "pending": ReasonMessage(
        "A run began to write it and stopped before Brevo took the write.",
        "The next run or sweep tries again. `tajo status` shows the last error.",
    ),
    "in_doubt": ReasonMessage(
        "It may or may not be in Brevo: the reply to a write never came, "
        "or state has lost its record of one.",
        "The next run or sweep looks for it in Brevo. `tajo status` says if the sync needs a person first.",
    ),
    "stale": ReasonMessage(
        "A newer version was written while this one was being read.", "Nothing. Run `tajo explain` again."
    ),
    "missed": ReasonMessage(
        "The schedule has passed this version without seeing it. Some changes leave `updated_at` alone, "
        "and Shopify's search can lag.",
        REPAIR,
    ),
    "drifted": ReasonMessage("Brevo is no longer as Tajo left it, or it dropped a value.", REPAIR),
    "history": ReasonMessage(
        "The record is from before the schedule's first run, and history is sent only on request.",
        "Run `tajo backfill {sync}`. It fires no automation.",
    ),
    "unknown": ReasonMessage(
        "Shopify shows no such record, and this sync has never seen one.",
        "Check the spelling and the shop. Give an order's name with its #, and in quotes, such as '#1001'. "
        "A new address can take some minutes to be found by Shopify's search.",
    ),
}


def message_for(reason: str, of_kind: Mapping[str, ReasonMessage], sync_name: str) -> ReasonMessage:
    """The words for a reason code. Any code of Brevo's own gets the words for a refusal."""
    why, fix = of_kind.get(reason) or REASONS.get(reason, REASONS["refused"])
    return ReasonMessage(why, fix.format(sync=sync_name))
