"""The environment: where things are kept, and the secrets."""

import io
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from dotenv.parser import parse_stream

from tajo_pipelines.errors import BadInput

MAX_DOTENV_BYTES = 256 * 1024
HOME_FOLDER, STATE_FILE = ".tajo", "state.db"


@dataclass(frozen=True)
class Environment:
    config: Path
    variables: Mapping[str, str] = field(repr=False)
    warnings: tuple[str, ...] = ()

    @classmethod
    def load(cls, config: Path | str | None = None) -> "Environment":
        """The process's variables, over those of a .env beside tajo.yaml."""
        path = absolute_path(config or os.environ.get("TAJO_CONFIG") or "tajo.yaml")
        return cls(path, _read_dotenv(path.parent / ".env") | {k: v for k, v in os.environ.items() if v})

    @property
    def home(self) -> Path:
        return absolute_path(self.variables.get("TAJO_HOME") or self.config.parent / HOME_FOLDER)

    @property
    def dagster_database_url(self) -> str | None:
        return self._postgres_url("TAJO_DATABASE_URL")

    @property
    def state_url(self) -> str:
        elsewhere = self._postgres_url("TAJO_STATE_DATABASE_URL") or self.dagster_database_url
        return elsewhere or f"sqlite:///{self.home / STATE_FILE}"

    def secret(self, name: str, place: str) -> str:
        value = self.variables.get(name, "").strip()
        if not value:
            raise BadInput(
                "missing_variable",
                f"{self.config.name}: {place}: the variable {name} is not set.",
                f"Export it, or add {name}=... to the .env file beside {self.config.name}.",
            )
        if not (value.isascii() and value.isprintable()):
            raise BadInput(
                "bad_variable",
                f"The variable {name} holds a line break, a curly quote or another stray character.",
                "Copy the value again.",
            )
        return value

    def _postgres_url(self, name: str) -> str | None:
        url = self.variables.get(name, "").strip()
        if url and not postgres_url(url):
            raise BadInput(
                "bad_variable",
                f"{name} is not a PostgreSQL URL.",
                "Write it as postgresql://USER:PASSWORD@HOST/DATABASE, or unset it to use SQLite.",
            )
        return postgres_url(url)


def postgres_url(typed: str) -> str | None:
    """The URL with its driver named, or None if it is not for PostgreSQL.

    Left to choose, SQLAlchemy would pick psycopg 3, on which Dagster's NOTIFY fails.
    """
    url, is_postgres = re.subn(r"^postgres(ql)?(\+\w+)?://", "postgresql+psycopg2://", typed, flags=re.I)
    return url if is_postgres else None


def absolute_path(typed: Path | str) -> Path:
    try:
        return Path(typed).expanduser().absolute()
    except RuntimeError:
        raise BadInput("bad_variable", f"{typed} names no user's home.", "Write the path in full.") from None


def _read_dotenv(path: Path) -> dict[str, str]:
    """Read a .env file, and refuse a line that cannot be read.

    `dotenv_values` would skip that line, which could silently switch from PostgreSQL to SQLite.
    """
    values = {}
    for entry in parse_stream(io.StringIO(_dotenv_text(path))):
        if entry.error or (entry.key and not entry.value and not entry.key.isidentifier()):
            text = entry.original.string
            line = entry.original.line + text.removesuffix(text.lstrip()).count("\n")
            raise BadInput(
                "bad_dotenv", f"{path}:{line}: not a variable.", "Write NAME=value, and close any quote."
            )
        if entry.key and entry.value:
            values[entry.key] = entry.value
    return values


def _dotenv_text(path: Path) -> str:
    try:
        # A folder of this name is a virtual environment.
        if not path.is_file():
            return ""
        if path.stat().st_size > MAX_DOTENV_BYTES:
            raise BadInput(
                "bad_dotenv", f"{path} is over {MAX_DOTENV_BYTES // 1024} KB.", "Is it the right file?"
            )
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput("bad_dotenv", f"{path} is not UTF-8 text.", "Save it as UTF-8.") from None
    except OSError as error:
        raise BadInput("bad_dotenv", f"Cannot read {path}: {error.strerror}.", "Check its owner.") from None
