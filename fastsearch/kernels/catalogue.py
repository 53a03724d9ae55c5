"""Every kernel of the package, for filling the store ahead of time."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from fastsearch.kernels.calling import Kernel
from fastsearch.kernels.store import PACKAGE


def all_kernels() -> list[Kernel[..., Any]]:
    """Only the modules that define one are imported, since others need extras."""
    paths = (path for path in sorted(PACKAGE.rglob("*.py")) if b"\n@kernel" in path.read_bytes())
    modules = (import_module(".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)) for path in paths)
    found = (value for module in modules for value in vars(module).values() if isinstance(value, Kernel))
    return list(dict.fromkeys(found))
