"""Kernels' machine code on disk, and in this process.

Machine code is trusted blindly. So its folder is named by all that went into it, a file is written whole or not at
all, and its checksum is tested before it is loaded.
"""

from __future__ import annotations

import hashlib
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from fastsearch.kernels.processor import features
from fastsearch.support.errors import OutputError
from fastsearch.support.notes import note_once
from fastsearch.support.output import whole_file
from fastsearch.support.version import IMPORTED_AT

PACKAGE = Path(__file__).parent.parent
# numba's settings that change the code, beside those that name the processor.
_SETTINGS = ("BOUNDSCHECK", "DISABLE_JIT", "ENABLE_AVX", "OPT")
_CHECKSUM_BYTES = 32
# An engine frees its code when it is collected.
_engines: list[Any] = []


def address_of(function: Callable[..., Any]) -> int:
    """Where the function's machine code now is in memory. It is compiled first, unless it is stored."""
    path = path_of(function)
    record = _read(path)
    if record is None:
        from fastsearch.kernels.compiler import machine_code

        note_once("compiling kernels; this takes some seconds and is kept for later runs")
        record = b"\n".join(machine_code(function))
        _write(path, record)
    symbol, _, code = record.partition(b"\n")
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target().create_target_machine(jit=True))
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _engines.append(engine)
    return int(engine.get_function_address(symbol.decode()))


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
    processor = llvm.get_process_triple(), os.environ.get("NUMBA_CPU_NAME") or llvm.get_host_cpu_name(), features()
    makings = _sources_digest(), _numba_release(), llvmlite.__version__, processor, settings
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


@cache
def _target() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple())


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
