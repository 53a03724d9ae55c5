"""Kernels are compiled only when that pays, are kept safely, and their failures cost time but never the answer."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from fastsearch.kernels.catalogue import all_kernels
from fastsearch.kernels.processor import has_byte_shuffle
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
# A short list, so that the search takes the byte shuffle.
SHUFFLING_SEARCH = """
import numpy as np
from fastsearch import Solver
grids = np.random.default_rng(0).choice(np.frombuffer(b"ABCXYZ", np.uint8), (50, 15, 15))
found = [Solver(["cabz", "zyxab"], engine=engine).search(grids) for engine in ("per-cell", "aho-corasick")]
print(len(found[0]) > 0, all(map(np.array_equal, *(vars(one).values() for one in found))))
"""


def python(script, cache, cwd=ROOT, **env):
    env = {**os.environ, "NUMBA_CACHE_DIR": str(cache), "PYTHONPATH": str(cwd), **env}
    return subprocess.run([sys.executable, "-c", script], cwd=cwd, env=env, capture_output=True, text=True, check=True)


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


def test_two_processors_share_one_cache(tmp_path):
    processors = [{}, {"NUMBA_CPU_NAME": "generic"}] * 2
    runs = [python(SMALL_KERNEL, tmp_path, **processor).stdout for processor in processors]
    assert runs == ["2 True\n", "2 True\n", "2 False\n", "2 False\n"]


@pytest.mark.skipif(not has_byte_shuffle(), reason="this processor lacks AVX2")
def test_the_branch_for_avx2_without_avx512(tmp_path):
    haswell = {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": "+avx2", "NUMBA_OPT": "0"}
    assert python(SHUFFLING_SEARCH, tmp_path, **haswell).stdout == "True True\n"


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
