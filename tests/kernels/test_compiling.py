"""Kernels are compiled only when that pays, are kept safely, and their failures cost time but never the answer."""

import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from fastsearch.kernels.calling import all_kernels
from fastsearch.kernels.processor import host
from fastsearch.packed.repeats import find_first
from tests.conftest import ROOT

# One small kernel, whose helpers and constants lie in other files: where a word of three letters ends, going east.
SMALL_KERNEL = """
import sys
import numpy as np
from fastsearch.packed.decoding import Columns, decode_hits
out = Columns(*np.zeros((6, 1), np.int32), np.zeros(1, np.int8))
decode_hits(np.zeros(1, np.int64), np.array([8, 16, 24]), np.array([3], np.int32), np.zeros(0, np.int64), out)
print(out.end_column[0], "numba" in sys.modules)
"""
# A kernel that uses every vector operation, and holds each to its definition in plain Python.
VECTORS = """
from tests.kernels.vectors import agrees
print(agrees())
"""
# As on a virtual machine that LLVM does not recognise.
NOCONA = """
import llvmlite.binding as llvm
features = llvm.get_host_cpu_features()
features.update((name, False) for name in list(features) if name.startswith(("avx512", "avx10")))
llvm.get_host_cpu_name, llvm.get_host_cpu_features = lambda: "nocona", lambda: type(features)(features)
"""
ARM = """
import llvmlite.binding as llvm
from fastsearch.kernels import compiler, processor
from tests.kernels.vectors import every_operation
llvm.initialize_all_targets()
llvm.initialize_all_asmprinters()
processor.host = lambda: processor.Processor("aarch64-unknown-linux-gnu", "generic", "")
_, module, machine = compiler.optimised(every_operation.function)
print(machine.emit_assembly(module))
"""
AHEAD = """
from fastsearch.kernels import ahead
from fastsearch.packed.repeats import find_first
ahead.expect(lambda: [find_first.function], 1)
"""


def python(script, cache, cwd=ROOT, **env):
    env = {**os.environ, "NUMBA_CACHE_DIR": str(cache), "PYTHONPATH": str(cwd), **env}
    return subprocess.run(
        [sys.executable, "-c", script], cwd=cwd, env=env, capture_output=True, text=True, check=True, timeout=120
    )


def test_one_small_puzzle_never_waits_for_a_compiler(cli, tmp_path):
    files = {"g": "CATS\nXXXX\n\ncat\ndog\n", "numba.py": "import os; os._exit(9)"}
    for arguments in ([], ["--boggle"], ["-f", "json"], ["-f", "csv"]):
        assert cli("solve", "g", *arguments, files=files, env={"NUMBA_CACHE_DIR": str(tmp_path)}).status == 0


def test_where_compiling_fails_a_large_job_still_runs_and_says_why_it_is_slower(cli, tmp_path):
    arguments, env = ["solve", "g", "--word", "cab", "-f", "jsonl"], {"NUMBA_CACHE_DIR": str(tmp_path)}
    expected = cli(*arguments, files={"g": "ABCABC\nBACBAC\n\n" * 10 + f"{'ABCDEFGH' * 250}\n" * 1200})
    run = cli(*arguments, files={"numba.py": "raise ImportError('not here')"}, env=env)
    assert (run.status, run.bytes) == (0, expected.bytes)
    assert run.err == "note: kernels cannot be compiled (ImportError: not here), so slower plain Python is used\n"
    assert cli(*arguments, "--engine", "per-cell", env=env).status == 2


def test_a_stored_kernel_needs_no_numba_and_a_damaged_one_is_replaced(tmp_path):
    first = python(SMALL_KERNEL, tmp_path)
    assert (first.stdout, "compiling kernels" in first.stderr) == ("2 True\n", True)
    (stored,) = tmp_path.rglob("*decode_hits")
    whole = stored.read_bytes()
    stored.write_bytes(whole[:400] + bytes(1000) + whole[1400:])
    mended, again = python(SMALL_KERNEL, tmp_path), python(SMALL_KERNEL, tmp_path)
    assert (mended.stdout, "is damaged" in mended.stderr) == ("2 True\n", True)
    assert (again.stdout, again.stderr) == ("2 False\n", "")


def test_an_upgrade_of_any_file_retires_the_stored_kernels(tmp_path):
    shutil.copytree(ROOT / "fastsearch", tmp_path / "fastsearch", ignore=shutil.ignore_patterns("__pycache__"))
    geometry = tmp_path / "fastsearch/puzzle/geometry.py"
    assert python(SMALL_KERNEL, tmp_path / "cache", tmp_path).stdout == "2 True\n"
    geometry.write_text(geometry.read_text().replace("STEPS = ((0, 1),", "STEPS = ((0, -1),"))
    assert python(SMALL_KERNEL, tmp_path / "cache", tmp_path).stdout == "-2 True\n"


def test_without_a_folder_to_keep_them_kernels_are_compiled_for_the_run(tmp_path):
    (tmp_path / "file").touch()
    run = python(SMALL_KERNEL, tmp_path / "file")
    assert (run.stdout, "cannot be written" in run.stderr) == ("2 True\n", True)


def test_two_processors_share_one_cache_and_old_folders_are_pruned(tmp_path):
    for name, days in {"kernels-old": 40, "kernels-recent": 5, "other": 40}.items():
        (tmp_path / "fastsearch" / name).mkdir(parents=True)
        os.utime(tmp_path / "fastsearch" / name, (0, time.time() - days * 86_400))
    processors = [{}, {"NUMBA_CPU_NAME": "generic"}] * 2
    runs = [python(SMALL_KERNEL, tmp_path, **processor).stdout for processor in processors]
    assert runs == ["2 True\n", "2 True\n", "2 False\n", "2 False\n"]
    left = {path.name for path in (tmp_path / "fastsearch").iterdir()}
    assert (len(left), left >= {"kernels-recent", "other"}) == (4, True)


def test_only_one_of_several_processes_compiles_a_kernel(tmp_path):
    with ThreadPoolExecutor() as pool:
        runs = sorted(run.stdout for run in pool.map(python, [SMALL_KERNEL] * 3, [tmp_path] * 3))
    assert runs == ["2 False\n", "2 False\n", "2 True\n"]


def test_a_helper_compiles_what_a_run_expects(tmp_path):
    script = f"{AHEAD}{SMALL_KERNEL}print([helper.wait(100) for helper in ahead._helpers])"
    assert python(script, tmp_path).stdout == "2 True\n[0]\n"
    assert len(list(tmp_path.rglob("*find_first"))) == 1


def test_the_vector_operations_do_as_they_are_defined(tmp_path):
    assert python(VECTORS, tmp_path).stdout == "True\n"


@pytest.mark.skipif(not host().has_avx2, reason="this processor lacks AVX2")
def test_avx2_without_avx512_where_llvm_names_the_processor_nocona(tmp_path):
    assert python(NOCONA + VECTORS, tmp_path).stdout == "True\n"


def test_on_arm_the_vector_operations_are_neon_instructions(tmp_path):
    code = python(ARM, tmp_path).stdout
    for instruction in ("tbl", "addp", "cmeq", "(bsl|bit|bif)"):
        assert re.search(rf"\t{instruction}\tv\d+\.16b", code), instruction
    assert re.search(r"\t(mul|mla)\tv\d+\.8h", code)
    # No vector is taken apart into single bytes.
    assert not re.search(r"v\d+\.b\[", code)


def test_compile_finds_every_kernel():
    defined = sum(path.read_text().count("\n@kernel\n") for path in (ROOT / "fastsearch").rglob("*.py"))
    assert len(all_kernels()) == defined > 20


@pytest.mark.parametrize(
    "first", [np.zeros(1, np.int64), np.zeros(4, np.int32)[::2], np.frombuffer(bytes(4), np.int32)]
)
def test_machine_code_is_never_given_an_array_of_another_kind(first):
    with pytest.raises(TypeError, match="first must be a flat array"):
        find_first(np.zeros(1, np.uint8), np.arange(2), np.arange(2), np.full(4, -1, np.int32), first)


def test_auto_turns_to_kernels_when_a_small_job_proves_hard(cli):
    run = cli("solve", "g", "--word", "aaa", "--count", "--stats", files={"g": f"{'A' * 400}\n" * 400})
    assert run.out == f"g#1: 400 x 400, {4 * 400 * 398 + 4 * 398**2:,} occurrences\n"
    assert "engine: per-cell" in run.err
