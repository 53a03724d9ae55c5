"""The processor that kernels are compiled for."""

from __future__ import annotations

import os
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import llvmlite.binding as llvm


class Processor(NamedTuple):
    triple: str
    name: str
    # Such as "+avx2,-avx512f".
    features: str

    @property
    def has_avx2(self) -> bool:
        return "+avx2" in self.features.split(",")

    @property
    def has_neon(self) -> bool:
        """Every 64-bit Arm processor has it, although LLVM lists no features on a Mac."""
        return self.triple.partition("-")[0] in ("aarch64", "arm64")

    @property
    def has_byte_shuffle(self) -> bool:
        """Whether `lanes.shuffled` is fast. Elsewhere it takes the lanes one by one."""
        return self.has_avx2 or self.has_neon

    def machine(self, optimisation: int = 2) -> Any:
        """LLVM's code generator, set up for code that is loaded into a running process."""
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        target = llvm.Target.from_triple(self.triple)
        relocation = (
            "static" if target.name.startswith("x86") else "pic" if target.name.startswith("ppc") else "default"
        )
        return target.create_target_machine(self.name, self.features, optimisation, relocation, "jitdefault", jit=True)


@cache
def host() -> Processor:
    """This one, unless numba's variables name another."""
    name = os.environ.get("NUMBA_CPU_NAME") or llvm.get_host_cpu_name()
    features = os.environ.get("NUMBA_CPU_FEATURES")
    if features is None and os.environ.get("NUMBA_CPU_NAME") != "generic":
        with suppress(RuntimeError):
            found = llvm.get_host_cpu_features()
            if os.environ.get("NUMBA_ENABLE_AVX") == "0":
                found.update((each, False) for each in list(found) if each.startswith("avx"))
            features = found.flatten()
    return Processor(llvm.get_process_triple(), name, features or "")
