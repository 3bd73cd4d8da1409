"""What Brevo needs before it takes orders or products: ecommerce activated, and in the shop's currency."""

from tajo_pipelines.brevo import account
from tajo_pipelines.engine.connection import Connection
from tajo_pipelines.engine.flow import raise_problems
from tajo_pipelines.errors import Stop, TajoError


def problems(connection: Connection) -> list[TajoError]:
    return _currency_problems(connection, account.currency(connection.brevo))


def recheck(connection: Connection) -> None:
    """Raise if Brevo's ecommerce settings no longer suit the shop.

    It never waits for the hourly allowance, because the writes have rate limits of their own.
    """
    theirs = account.currency(connection.brevo, known=connection.shop.currency)
    raise_problems(_currency_problems(connection, theirs))


def _currency_problems(connection: Connection, theirs: str | None) -> list[TajoError]:
    if theirs is None:
        fix = (
            "Activate it with `tajo doctor --fix`; it is usable about five minutes later. "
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
