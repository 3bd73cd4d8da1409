"""What the doctor and the live test report."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum

from pydantic import BaseModel, Field, computed_field

from tajo_pipelines.errors import TajoError


class Level(StrEnum):
    OK = "ok"
    FIXED = "fixed"
    SKIPPED = "skipped"
    WARNING = "warning"
    ERROR = "error"


class Finding(BaseModel):
    subject: str
    level: Level
    code: str
    message: str
    fix: str = ""
    exit_code: int = Field(default=0, exclude=True)


class Diagnosis(BaseModel):
    findings: list[Finding] = Field(default_factory=list)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def exit_code(self) -> int:
        return max((finding.exit_code for finding in self.findings), default=0)

    def about(self, subject: str) -> "Notes":
        return Notes(self, subject)


@dataclass
class Notes:
    """The findings about one subject. One that is met twice is listed once."""

    diagnosis: Diagnosis
    subject: str
    has_errors: bool = field(default=False, init=False)

    def add(self, level: Level, code: str, message: str, fix: str = "", *, exit_code: int = 1) -> None:
        is_error = level is Level.ERROR
        self.has_errors |= is_error
        finding = Finding(
            subject=self.subject,
            level=level,
            code=code,
            message=message,
            fix=fix,
            exit_code=exit_code if is_error else 0,
        )
        if finding not in self.diagnosis.findings:
            self.diagnosis.findings.append(finding)

    def fault(self, error: TajoError) -> None:
        self.add(Level.ERROR, error.code, error.cause, error.fix, exit_code=error.exit_code)

    @contextmanager
    def catching(self) -> Iterator[None]:
        """An error becomes a finding, and the examination goes on."""
        try:
            yield
        except TajoError as error:
            self.fault(error)
