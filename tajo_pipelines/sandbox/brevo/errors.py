"""How Brevo says no."""

from ..exchange import Json, Reply


class Refusal(Exception):
    """Raised before anything is saved."""

    def __init__(
        self, message: str, code: str = "invalid_parameter", status: int = 400, metadata: Json | None = None
    ) -> None:
        super().__init__(message)
        self.status = status
        self.body = {"code": code, "message": message, **({"metadata": metadata} if metadata else {})}

    def reply(self, *, applied: bool = True) -> Reply:
        return Reply(self.status, self.body, applied=applied)


def not_found(what: str) -> Refusal:
    return Refusal(f"{what} does not exist", "document_not_found", 404)


def missing(name: str) -> Refusal:
    return Refusal(f"{name} is missing", "missing_parameter")
