"""Errors, classed by what to do next.

TajoError
├── BadInput        the rules, the environment or the command line are wrong: exit 2
├── BudgetSpent     end cleanly; the next run goes on
├── Rejected        Brevo refused one record: list it and go on
├── Retry           nothing happened: try again
│   └── InDoubt     a write may have happened: find out, then try again
└── Stop            trying again cannot help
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


class Rejected(TajoError):
    pass


class Retry(TajoError):
    pass


class InDoubt(Retry):
    pass


class Stop(TajoError):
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
