"""Errors, classed by what to do next.

TajoError
├── BadInput        the rules, the environment or the command line are wrong: exit 2
├── BudgetSpent     end cleanly; the next run goes on
├── NotYet          long work did one part: call it again
├── Rejected        one record cannot be sent: list it and go on
├── Retry           nothing happened: try again
│   └── InDoubt     a write may have happened: find out, then try again
└── Stop            trying again cannot help
    ├── GaveUp      the run has used its last attempt
    ├── LeaseLost
    ├── Unreadable
    └── Refused     the run was not allowed; counts neither for nor against the sync
        └── Collision

Throttling is not an error: the clients wait.
"""


class TajoError(Exception):
    """A cause and a next step, both free of secrets and personal data, under a stable code."""

    exit_code = 1

    def __init__(self, code: str, cause: str, fix: str = "") -> None:
        super().__init__(code, cause, fix)
        self.code = code
        self.cause = cause
        self.fix = fix

    def __str__(self) -> str:
        return f"{self.cause} {self.fix}".strip()


class BadInput(TajoError):
    exit_code = 2


class BudgetSpent(TajoError):
    pass


class NotYet(TajoError):
    pass


class Rejected(TajoError):
    pass


class Retry(TajoError):
    is_server_error = False
    """Brevo answered HTTP 500, which it does both in an outage and for one record that it cannot handle."""
    record_ids: tuple[str, ...] = ()
    """The records that the failed call was for, if it was about one person or order."""


class InDoubt(Retry):
    pass


class Stop(TajoError):
    pass


class GaveUp(Stop):
    pass


class LeaseLost(Stop):
    def __init__(self) -> None:
        super().__init__(
            "lease_lost", "The run lost its run slot partway through and stopped to avoid writing twice."
        )


class Unreadable(Stop):
    pass


class Refused(Stop):
    pass


class Collision(Refused):
    pass
