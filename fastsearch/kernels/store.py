"""Kernels' machine code on disk, and in this process.

Machine code is trusted blindly. So its folder is named by all that went into it, a file is written whole or not at
all, and its checksum is tested before it is loaded.
"""

from __future__ import annotations

import gc
import hashlib
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from fastsearch.kernels import ahead
from fastsearch.kernels.processor import host
from fastsearch.support.errors import OutputError
from fastsearch.support.notes import note_once
from fastsearch.support.output import whole_file
from fastsearch.support.version import IMPORTED_AT

PACKAGE = Path(__file__).parent.parent
# numba's settings that change the code, beside those that name the processor.
_SETTINGS = ("BOUNDSCHECK", "DISABLE_JIT", "OPT")
_CHECKSUM_BYTES = 32
# Seconds. A process that holds a lock for longer has been stopped.
_LONGEST_WAIT = 60
_DAYS_KEPT, _FOLDERS_KEPT = 30, 8
# An engine frees its code when it is collected.
_engines: list[Any] = []


def address_of(function: Callable[..., Any]) -> int:
    """Where the function's machine code now is in memory. It is compiled first, unless it is stored."""
    symbol, _, code = (_read(path_of(function)) or _compiled_with_others(function)).partition(b"\n")
    _mark_as_used()
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), host()._replace(name="", features="").machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _engines.append(engine)
    return int(engine.get_function_address(symbol.decode()))


def _compiled_with_others(function: Callable[..., Any]) -> bytes:
    """While another process has this kernel in hand, this one takes another that the run expects."""
    others = [other for other in ahead.expected() if other is not function and not path_of(other).exists()]
    with suppress(OSError):
        folder().mkdir(parents=True, exist_ok=True)
        if os.access(folder(), os.W_OK):
            ahead.start_helpers(others)
    while not (record := _compiled(function, waits=not others)):
        _compiled(others.pop(0), waits=False)
    return record


def _compiled(function: Callable[..., Any], *, waits: bool) -> bytes | None:
    """None if another process is compiling it. Where files cannot be locked, each compiles for itself."""
    import filelock

    path = path_of(function)
    with ExitStack() as held:
        try:
            held.enter_context(filelock.FileLock(f"{path}.lock", _LONGEST_WAIT * waits))
        except filelock.Timeout:
            if not waits:
                return None
        except (OSError, NotImplementedError):
            pass
        if not (record := _read(path)):
            from fastsearch.kernels.compiler import machine_code

            note_once("compiling kernels; this takes some seconds and is kept for later runs")
            record = b"\n".join(machine_code(function))
            _write(path, record)
            _prune()
        return record


def serve() -> None:
    """The work of a helper process. Its standard input closes when the run ends, however that ends."""
    gc.disable()
    threading.Thread(target=lambda: os._exit(len(os.read(0, 1))), daemon=True).start()
    for module, name in (given.split(":") for given in sys.argv[2:]):
        _compiled(getattr(import_module(module), name).function, waits=False)
    os._exit(0)


@cache
def _mark_as_used() -> None:
    with suppress(OSError):
        os.utime(folder())


@cache
def _prune() -> None:
    """Removes other versions' folders that have fallen out of use.

    A version that is still running has its code in memory, and would compile a lost kernel again.
    """
    with suppress(OSError):
        others = (path for path in folder().parent.glob("kernels-*") if path != folder())
        for rank, (age, path) in enumerate(sorted((time.time() - path.stat().st_mtime, path) for path in others)):
            if age > (_DAYS_KEPT if rank < _FOLDERS_KEPT else 1) * 86_400:
                shutil.rmtree(path, ignore_errors=True)


def path_of(function: Callable[..., Any]) -> Path:
    return folder() / f"{function.__module__}.{function.__name__}"


@cache
def folder() -> Path:
    if named := os.environ.get("NUMBA_CACHE_DIR"):
        home = Path(named, "fastsearch")
    else:
        import platformdirs

        home = platformdirs.user_cache_path("fastsearch")
    settings = [os.environ.get(f"NUMBA_{name}") for name in _SETTINGS]
    makings = _sources_digest(), _numba_release(), llvmlite.__version__, host(), settings
    return home.absolute() / f"kernels-{hashlib.sha256(repr(makings).encode()).hexdigest()[:24]}"


def _sources_digest() -> str:
    digest = hashlib.sha256()
    for source in sorted(_sources_in(str(PACKAGE))):
        with open(source, "rb", buffering=0) as file:  # noqa: PTH123
            digest.update(file.read())
            # After an upgrade under a running process, the files no longer say what its functions do.
            if IMPORTED_AT < os.fstat(file.fileno()).st_mtime <= time.time():
                digest.update(os.urandom(16))
    return digest.hexdigest()


def _sources_in(folder: str) -> Iterator[str]:
    """Path.rglob takes several times as long."""
    for entry in os.scandir(folder):
        if entry.name.endswith(".py"):
            yield entry.path
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _sources_in(entry.path)


def _numba_release() -> list[str]:
    """From the name of its metadata folder: importing it, or importlib.metadata, would cost more than the kernels."""
    names: list[str] = []
    for entry in sys.path:
        with suppress(OSError):
            names += (name for name in os.listdir(entry or ".") if name.startswith("numba-"))  # noqa: PTH208
    return sorted(set(names))


def _checksum(path: Path, record: bytes) -> bytes:
    return hashlib.sha256(f"{path.parent.name}/{path.name}".encode() + record).digest()


def _read(path: Path) -> bytes | None:
    try:
        data = path.read_bytes()
    except OSError:
        return None
    if data[:_CHECKSUM_BYTES] == _checksum(path, data[_CHECKSUM_BYTES:]):
        return data[_CHECKSUM_BYTES:]
    note_once(f"a stored kernel in {path.parent} is damaged, so it is compiled again")
    return None


def _write(path: Path, record: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(path) as file:
            file.write(_checksum(path, record) + record)
    except (OSError, OutputError):
        note_once(
            f"{path.parent} cannot be written, so every run will be compiling its kernels; "
            "NUMBA_CACHE_DIR names another folder for them"
        )
