"""The property tests again, with kernels that check their bounds."""

import os
import subprocess
import sys

from tests.conftest import ROOT


def test_every_access_stays_in_bounds():
    """They are compiled for a plain processor, which also tests the code that others than this one would run."""
    env = {**os.environ, "NUMBA_BOUNDSCHECK": "1", "NUMBA_OPT": "0", "NUMBA_CPU_NAME": "generic"}
    env.setdefault("FASTSEARCH_TEST_ROUNDS", "40")
    tests = ["tests/engines", "tests/readers", "tests/reports", "tests/convert"]
    chosen = ["-k", "(per-cell or jit or compiled or kernel) and not long_list_beyond_ascii"]
    command = [sys.executable, "-m", "pytest", "-v", "-p", "no:cacheprovider", *tests, *chosen]
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout[-3000:]
    assert "random_batches" in done.stdout
