"""numba is loaded only when it pays, and its failures cost time but never the answer."""

import os
import subprocess
import sys

from tests.conftest import ROOT

NO_NUMBA = {"numba.py": "raise ImportError('not here')"}
KERNEL = "from fastsearch.packed.lexicon import *; find_first.load(); " + (
    "print(Lexicon(WordLists.of([['a', 'b'] * 1000]), Rules.of(), shared=True).words)"
)


def test_one_small_puzzle_does_not_import_numba(cli):
    files = {"g": "CATS\nXXXX\n\ncat\ndog\n", "numba.py": "import os; os._exit(9)"}
    for arguments in ([], ["--boggle"], ["-f", "json"]):
        assert cli("solve", "g", *arguments, files=files).status == 0


def test_without_numba_a_large_job_still_runs_and_says_why_it_is_slower(cli):
    arguments = ["solve", "g", "--word", "cab", "-f", "jsonl"]
    expected = cli(*arguments, files={"g": "ABCABC\nBACBAC\n\n" * 10 + f"{'ABCDEFGH' * 250}\n" * 1200})
    run = cli(*arguments, files=NO_NUMBA)
    assert (run.status, run.bytes) == (0, expected.bytes)
    assert "numba cannot be loaded (ImportError: not here), so the slower" in run.err
    assert cli(*arguments, "--engine", "per-cell").status == 2


def test_the_cache_is_filled_once_and_survives_damage(tmp_path):
    def run():
        env = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
        done = subprocess.run([sys.executable, "-c", KERNEL], env=env, capture_output=True, text=True, check=True)
        assert done.stdout == "[0 1]\n"
        return done.stderr

    assert "compiling kernels" in run()
    assert run() == ""
    for path in tmp_path.rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:100])
    assert "cache is unusable" in run()
    assert "unusable" not in run()


def test_the_kernels_stay_in_bounds(tmp_path):
    """The property tests again, compiled with numba's bounds checks, which need a fresh cache.

    They are compiled for a plain processor, which also tests the code that others than this one would run.
    """
    env = {**os.environ, "NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_OPT": "0"}
    env["NUMBA_CPU_NAME"] = "generic"
    tests = ["tests/search/test_engines.py", "tests/readers/test_read_properties.py", "tests/reports/test_reports.py"]
    chosen = "per-cell or jit or compiled or kernel"
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests, "-k", chosen]
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:]


def test_auto_turns_to_numba_when_a_small_job_proves_hard(cli):
    run = cli("solve", "g", "--word", "aaa", "--count", "--stats", files={"g": f"{'A' * 400}\n" * 400})
    assert run.out == f"g#1: 400 x 400, {4 * 400 * 398 + 4 * 398**2:,} occurrences\n"
    assert "per-cell, because the job proved too hard" in run.err
