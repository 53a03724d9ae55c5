"""The machine and the software that a benchmark ran on."""

from __future__ import annotations

import platform
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from fastsearch.kernels.processor import features
from fastsearch.support.threads import usable_cpus
from fastsearch.support.version import __version__

_LIBRARIES = ("numpy", "numba", "llvmlite", "pyahocorasick")
_VECTORS = ("avx2", "avx512bw", "neon")


@dataclass(frozen=True)
class Environment:
    date: str
    processor: str
    vectors: list[str]
    cpus: int
    system: str
    versions: dict[str, str]

    @classmethod
    def here(cls, peers: Iterable[str]) -> Environment:
        versions = {"fastsearch": __version__, "python": platform.python_version()}
        for library in (*_LIBRARIES, *peers):
            with suppress(PackageNotFoundError):
                versions[library] = version(library)
        date, system = datetime.now(UTC).isoformat(timespec="seconds"), f"{platform.system()} {platform.machine()}"
        return cls(date, _processor(), _vectors(), usable_cpus(), system, versions)

    @property
    def machine(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name not in ("date", "versions")}


def _processor() -> str:
    with suppress(OSError):
        if model := re.search(r"^model name\s*:\s*(.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE):
            return model[1]
    return platform.processor() or platform.machine()


def _vectors() -> list[str]:
    """The instructions that decide which kernels are quick."""
    with suppress(ImportError, OSError):
        return [name for name in _VECTORS if f"+{name}" in features()]
    return []
