"""Whether compiled kernels can be used. Importing this module does not import numba; its submodules do."""

from __future__ import annotations

import sys
from functools import cache


def is_loaded() -> bool:
    """Whether numba's start-up has been paid for already."""
    return "fastsearch.kernels.compiler" in sys.modules


@cache
def failure() -> str | None:
    """Load numba. Returns None, or the reason why it cannot be used."""
    try:
        import fastsearch.kernels.compiler  # noqa: F401
    except Exception as error:  # A broken install can fail in any way.
        return f"numba cannot be loaded ({type(error).__name__}: {error})"
    return None
