"""Finds a user's strategy by `FILE.py:NAME` or `module:NAME`."""

from __future__ import annotations

import importlib
import sys
import sysconfig
import traceback
from operator import attrgetter
from pathlib import Path
from types import ModuleType

from fastsearch.bench.tasks import Strategy
from fastsearch.support.errors import UsageError, excerpt

_LIBRARIES = (str(Path(__file__).parent.parent), "<frozen", *map(sysconfig.get_path, ("stdlib", "purelib")))


def load_strategy(address: str) -> Strategy:
    source, _, name = address.rpartition(":")
    if source.endswith(".py") and not Path(source).is_file():
        raise UsageError(f"--engine {address}: there is no file {source}")
    try:
        module = _run_file(Path(source)) if source.endswith(".py") else _import(source)
    except (Exception, SystemExit) as error:
        raise UsageError(f"--engine {address}: loading {source} raised {described(error)}") from error
    try:
        strategy: Strategy = attrgetter(name)(module)
    except AttributeError:
        defined = [key for key, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
        hint = f"; it defines {', '.join(defined[:12])}" if defined else ""
        raise UsageError(f"--engine {address}: {source} has nothing named {excerpt(name)}{hint}") from None
    if not callable(strategy):
        raise UsageError(f"--engine {address}: {name} is not a function")
    return strategy


def described(error: BaseException) -> str:
    """An exception, and the last line of the user's own code that led to it."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(_LIBRARIES)]
    location = f" (at {Path(frames[-1].filename).name}:{frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error!s:.300}".removesuffix(": ") + location


def _run_file(path: Path) -> ModuleType:
    """Read afresh each time: stored bytecode misses an edit that keeps the size and the second."""
    module = ModuleType(f"fastsearch_strategy_{path.stem}")
    module.__file__ = str(path.absolute())
    sys.modules[module.__name__] = module
    _search_in(path.absolute().parent)
    exec(compile(path.read_bytes(), module.__file__, "exec", dont_inherit=True), vars(module))
    return module


def _import(name: str) -> ModuleType:
    _search_in(Path.cwd())
    return importlib.import_module(name)


def _search_in(folder: Path) -> None:
    """Last on the path, so that a user's file hides no library."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
