"""The processor that kernels are compiled for."""

from __future__ import annotations

import os
from functools import cache


@cache
def features() -> list[str]:
    """The processor's features that kernels are compiled for, such as +avx2."""
    if "NUMBA_CPU_FEATURES" in os.environ or os.environ.get("NUMBA_CPU_NAME") == "generic":
        return os.environ.get("NUMBA_CPU_FEATURES", "").split(",")
    import llvmlite.binding as llvm

    try:
        return str(llvm.get_host_cpu_features().flatten()).split(",")
    except RuntimeError:
        return []


def has_byte_shuffle() -> bool:
    """Whether `lanes.shuffled` is fast here. Elsewhere it takes the lanes one by one."""
    return "+avx2" in features()
