"""Every asset check as a flat list, for CI."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from pydantic import BaseModel

from tajo_pipelines.engine.sync import Sync
from tajo_pipelines.errors import BadInput
from tajo_pipelines.health import pause
from tajo_pipelines.health.checks import judge


class Checked(BaseModel):
    sync: str
    check: str
    passed: bool
    severity: str
    expected: str
    actual: str
    fix: str

    def fails(self, *, strict: bool) -> bool:
        return not self.passed and (strict or self.severity == "error")


def check(sync: Sync) -> list[Checked]:
    pause.enforce(sync)
    return [
        Checked(sync=sync.name, check=name, **vars(verdict) | ({"fix": ""} if verdict.passed else {}))
        for name, verdict in judge(sync).items()
    ]


def write_junit(path: Path, results: Sequence[Checked], *, strict: bool) -> None:
    failures = sum(result.fails(strict=strict) for result in results)
    suite = ElementTree.Element("testsuite", name="tajo", tests=str(len(results)), failures=str(failures))
    for result in results:
        case = ElementTree.SubElement(suite, "testcase", classname=result.sync, name=result.check)
        # XML cannot hold control characters, and a reason for a pause is whatever someone typed.
        text = "".join(filter(str.isprintable, f"Expected: {result.expected}. {result.actual} {result.fix}"))
        if result.fails(strict=strict):
            ElementTree.SubElement(case, "failure", message=text, type=result.severity)
        else:
            ElementTree.SubElement(case, "system-out").text = text
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        ElementTree.ElementTree(suite).write(path, encoding="utf-8", xml_declaration=True)
    except OSError as error:
        raise BadInput(
            "bad_usage", f"Cannot write {path}: {error.strerror}.", "Choose another file."
        ) from None
