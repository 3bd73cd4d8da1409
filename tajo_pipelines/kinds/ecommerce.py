"""What Brevo needs before it takes orders or products: ecommerce activated, and in the shop's currency."""

from datetime import timedelta

from tajo_pipelines.brevo import account
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.errors import NotYet, Stop, TajoError
from tajo_pipelines.state.service import identities

_TRUSTED_FOR = timedelta(hours=1)


def problems(connection: Connection) -> list[TajoError]:
    theirs = _recent_currency(connection) if connection.is_of_a_run else account.currency(connection.brevo)
    if theirs is None:
        fix = (
            "Activate it with `tajo doctor --fix`, which takes about five minutes. "
            "If it is active already, give the API key permission to read Ecommerce."
        )
        return [Stop("ecommerce_inactive", "Ecommerce is not activated in this Brevo account.", fix)]
    ours = connection.shop.currency
    if not theirs:
        cause = "Ecommerce is activated in this Brevo account, but has no currency yet."
        return [Stop("currency_missing", cause, f"Set it to the shop's, {ours}, with `tajo doctor --fix`.")]
    if theirs != ours:
        cause = f"The shop sells in {ours}, but Brevo would show every amount as {theirs}."
        return [
            Stop("currency_mismatch", cause, f"Set the currency to {ours} in Brevo's ecommerce settings.")
        ]
    return []


def _recent_currency(connection: Connection) -> str | None:
    """Brevo's currency, for a run. Asking spends the hourly allowance, so a right answer is kept for a while.

    It never waits for that allowance: publishing has checked the currency, and writes have their own limits.
    """
    db, now, ours = connection.sync.db, connection.sync.clock.now(), connection.shop.currency
    proof = f"{connection.account_id} sells in {ours}"
    with db.read() as tx:
        seen = identities.get(tx, proof)
    if seen and abs(now - seen[1]) < _TRUSTED_FOR:
        return ours
    try:
        theirs = account.currency(connection.brevo, may_wait=False)
    except NotYet:
        return ours
    if theirs == ours:
        with db.write() as tx:
            identities.save(tx, proof, connection.account_id, now)
    return theirs
