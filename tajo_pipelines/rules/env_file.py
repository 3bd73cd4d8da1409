"""The .env file: its variables, and its first mistake. No message quotes a line, which may hold a secret."""

import codecs
import io
import re
from pathlib import Path
from typing import NamedTuple

from dotenv.parser import Binding, parse_stream

from tajo_pipelines.errors import BadInput

MAX_DOTENV_BYTES = 256 * 1024
_MISTYPED = re.compile(r"""\s*(?:export\s+)?(?P<name>\w+)[\s=:]+["']*(?P<value>[^\s"']+)""")
_VARIABLE_INSIDE_A_VALUE = re.compile(r"\n\s*(?:export\s+)?[A-Z][A-Z0-9]*_[A-Z0-9_]+=")


class EnvFile(NamedTuple):
    values: dict[str, str]
    mistake: BadInput | None = None


def read_beside(config: Path) -> EnvFile:
    path = config.parent / ".env"
    try:
        # A folder of this name is a virtual environment.
        if not path.is_file():
            return EnvFile({})
        with path.open("rb") as file:
            content = file.read(MAX_DOTENV_BYTES + 1)
    except OSError as error:
        return EnvFile({}, _mistake(f"Cannot read {path}: {error.strerror}.", "Check its owner."))
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = content.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")
    parsed = _parse(path, re.sub(r"\r\n?", "\n", text))
    if len(content) > MAX_DOTENV_BYTES:
        cause = f"{path} is over {MAX_DOTENV_BYTES // 1024} KB."
        return EnvFile(parsed.values, _mistake(cause, "Is it the right file?"))
    try:
        content.decode()
    except UnicodeDecodeError:
        return EnvFile(parsed.values, _mistake(f"{path} is not UTF-8 text.", "Save it as UTF-8."))
    return parsed


def _parse(path: Path, text: str) -> EnvFile:
    values: dict[str, str] = {}
    for entry in parse_stream(io.StringIO(text)):
        if _is_broken(entry):
            typed = entry.original.string
            line = entry.original.line + typed.removesuffix(typed.lstrip()).count("\n")
            mistake = _mistake(f"{path}:{line}: not a variable.", "Write NAME=value, and close any quote.")
            guessed, read = _line_by_line(text.split("\n")[line - 1 :])
            return EnvFile(guessed | values | read, mistake)
        if entry.key and entry.value:
            values[entry.key] = entry.value
    return EnvFile(values)


def _line_by_line(lines: list[str]) -> tuple[dict[str, str], dict[str, str]]:
    """Read each line alone, because an open quote swallows the lines after it.

    Returns what the broken lines probably mean, and what the others say. Skipping a broken line could
    switch from PostgreSQL to SQLite, or lose the key that opt-outs need.
    """
    guessed, read = {}, {}
    for line in lines:
        for entry in parse_stream(io.StringIO(line)):
            if _is_broken(entry):
                if found := _MISTYPED.match(line):
                    guessed[found["name"]] = found["value"]
            elif entry.key and entry.value:
                read[entry.key] = entry.value
    return guessed, read


def _is_broken(entry: Binding) -> bool:
    if entry.value:
        return bool(_VARIABLE_INSIDE_A_VALUE.search(entry.value))
    return entry.error or bool(entry.key and not entry.key.isidentifier())


def _mistake(cause: str, fix: str) -> BadInput:
    return BadInput("bad_dotenv", cause, fix)
