"""Kernels: loops that numba compiles once, and that later runs load as machine code, without numba.

`calling` is the way in, and decides between compiled and plain code. It stands on `signatures`, `store` and
`compiler`. `bits`, `lanes`, `steps` and `writing` are the helpers that kernels share.
"""

from fastsearch.kernels.calling import Kernel, kernel
from fastsearch.kernels.marks import helper

__all__ = ["Kernel", "helper", "kernel"]
