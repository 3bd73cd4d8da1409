"""What a sweep can find about a person's contact, whichever kind it sweeps."""

from tajo_pipelines.engine.sweep.frame import Difference
from tajo_pipelines.state.delivery.due import Priority

MISSED_WITHDRAWAL = Difference("missed_withdrawal", priority=Priority.OPT_OUT)
CUSTOMER_GONE = Difference("customer_gone", priority=Priority.REMOVAL)
CONTACT_DELETED = Difference("contact_deleted", is_harmless=True, is_ours_to_repair=False)
HELD_BACK = Difference("held_back", is_harmless=True, is_ours_to_repair=False)
