"""Entrants in processes of their own."""

import os
import subprocess
import sys
import threading

import numpy as np
import psutil
import pytest

from fastsearch import UsageError, benchmark
from tests.conftest import ROOT

SCRIPT = """
import fastsearch, runpy
print("the script runs once")
prefixes = runpy.run_path({strategy!r})["prefixes"]
def mine(words):
    print("chatter")
    return prefixes(words)
run = fastsearch.benchmark([["CAT"]], ["cat"], engines={{"one": mine, "two": lambda words: mine(words)}}, seconds=0.01)
print(run.errors, [(one["engine"], one["occurrences"]) for one in run.to_dict()["engines"]])
"""


def test_a_script_needs_no_guard_and_its_functions_and_lambdas_work(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT.format(strategy=str(ROOT / "data/strategy.py")))
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True, timeout=120)
    assert done.stdout == "the script runs once\n{} [('one', 1), ('two', 1)]\n"
    assert set(done.stderr.split()) == {"chatter"}


def test_a_crash_or_an_endless_loop_costs_no_other(tmp_path):
    record = str(tmp_path / "pid")

    def endless(words):
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
        with open(record, "w") as file:  # noqa: PTH123
            print(child.pid, file=file)
        # A loop in C, which holds the GIL.
        return lambda grids: sum(range(1 << 62))

    engines = {"endless": endless, "killed": lambda words: os.kill(os.getpid(), 9), "naive": "naive"}
    others = psutil.Process().children()
    run = benchmark([["CAT"]], ["cat"], engines=engines, seconds=0.01, timeout=1)
    assert run.errors == {
        "endless": "endless was stopped, since its search passed the --timeout of 1 s",
        "killed": "killed ended its process (Killed)",
    }
    assert run.to_dict()["engines"][2]["occurrences"] == 1
    assert not set(psutil.Process().children()) - set(others)
    grandchild = int((tmp_path / "pid").read_text())
    assert not psutil.pid_exists(grandchild) or psutil.Process(grandchild).status() == psutil.STATUS_ZOMBIE


def test_memory_is_that_of_each_entrants_own_build_and_search():
    def hungry(index_bytes, search_bytes):
        def strategy(words):
            import runpy

            index, search = np.ones(index_bytes, np.uint8), runpy.run_path(path)["prefixes"](words)
            return lambda grids: (index, np.ones(search_bytes, np.uint8), list(search(grids)))[2]

        return strategy

    path = str(ROOT / "data/strategy.py")
    engines = [hungry(20_000_000, 10_000_000), hungry(300_000, 0)]
    large, small = benchmark([["CAT"]], ["cat"], engines=engines, seconds=0.01).to_dict()["engines"]
    assert large["peak_bytes"] == pytest.approx(30_000_000, rel=0.15)
    assert 300_000 <= small["peak_bytes"] < 3_000_000
    assert len(small["cpu_rounds"]) == len(small["rounds"])


def test_a_function_that_cannot_be_sent():
    lock = threading.Lock()
    with pytest.raises(UsageError, match=r"<lambda> cannot be sent to a process of its own .*lock"):
        benchmark(engines=[lambda words: lock])
