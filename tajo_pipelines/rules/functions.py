"""Loading a user's Python function, from the very source that the digest covers."""

import functools
import hashlib
import importlib.util
import inspect
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from importlib.abc import InspectLoader
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from tajo_pipelines.rules.file import suggest


@dataclass(frozen=True)
class Function:
    name: str
    """As `module:function`."""
    call: Callable[[Any], object]
    file: str
    source: str

    @property
    def source_hash(self) -> str:
        return hashlib.sha256(self.source.encode()).hexdigest()[:16]

    def where(self, error: BaseException | None = None) -> str:
        """The file and line at which it raised this error, or else at which it is defined."""
        first_line = getattr(getattr(inspect.unwrap(self.call), "__code__", None), "co_firstlineno", 1)
        return f"{Path(self.file).name}:{(error and _last_line(self.file, error)) or first_line}"


def load(name: str, folder: Path) -> Function:
    """Raises `ValueError` with the mistake and its fix. The module's own words are never quoted."""
    module_name, _, function_name = name.partition(":")
    spec, source = _find(module_name, folder)
    file = spec.origin or module_name
    try:
        module = _run(module_name, file, source)
    except (Exception, SystemExit) as error:  # noqa: BLE001 - whatever it is, it is a mistake in the rules
        raise ValueError(
            f"{Path(file).name}:{_last_line(file, error) or 1} raises {type(error).__name__} when "
            "it is imported. "
            "Run it with python to see why"
        ) from None
    if not callable(call := getattr(module, function_name, None)):
        own = [key for key, value in vars(module).items() if inspect.isfunction(value)]
        raise ValueError(f"{module_name} has no function {function_name}. {suggest(function_name, own)}")
    try:
        inspect.signature(call).bind("customer")
    except (TypeError, ValueError):
        raise ValueError(f"write it as `def {function_name}(customer)`, with one argument") from None
    if inspect.iscoroutinefunction(call):
        raise ValueError(f"{function_name} is async. Make it a plain function")
    return Function(name, call, file, source)


def _find(module_name: str, folder: Path) -> tuple[ModuleSpec, str]:
    """A file beside tajo.yaml comes before an installed module."""
    # Add the folder last. The module can then import its neighbours, and none of them can hide a library.
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    beside = folder.joinpath(*module_name.split(".")).with_suffix(".py")
    try:
        spec = (
            importlib.util.spec_from_file_location(module_name, beside)
            if beside.is_file()
            else importlib.util.find_spec(module_name)
        )
        source = spec and isinstance(spec.loader, InspectLoader) and spec.loader.get_source(spec.name)
    except (SyntaxError, UnicodeDecodeError):
        raise ValueError(f"{module_name} is not UTF-8 text. Save it as UTF-8") from None
    except (ImportError, ValueError):
        spec = source = None
    if not spec or not isinstance(source, str):
        raise ValueError(
            f"there is no module {module_name}. Put {beside.relative_to(folder)} beside "
            "tajo.yaml, or install it"
        )
    return spec, source


@functools.lru_cache(maxsize=64)
def _run(module_name: str, file: str, source: str) -> ModuleType:
    """Run the module's source.

    An import would keep using the old code after an edit, while the digest covers the new.
    """
    module = ModuleType(f"tajo_rules_{module_name.replace('.', '_')}")
    is_package = Path(file).name == "__init__.py"
    module.__file__, module.__package__ = file, module_name if is_package else module_name.rpartition(".")[0]
    # Dataclasses look their module up here.
    sys.modules[module.__name__] = module
    exec(compile(source, file, "exec"), vars(module))
    return module


def _last_line(file: str, error: BaseException) -> int | None:
    if isinstance(error, SyntaxError) and error.filename == file:
        return error.lineno
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    return lines[-1] if lines else None
