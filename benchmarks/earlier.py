"""An earlier commit of fastsearch as a rival, in other processes: `pytest benchmarks --against COMMIT`."""

import compileall
import io
import os
import pickle
import subprocess
import sys
import tarfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.processes import run

# Evaluates the expression once for each byte that it is sent, and answers with the result's length and the seconds.
_CALLER = """import pickle, sys, time, fastsearch
assert fastsearch.__file__.startswith(sys.argv[1])
setup, expression, names = pickle.load(sys.stdin.buffer)
exec(setup, names := names | {"fastsearch": fastsearch})
while sys.stdin.buffer.read(1):
    started = time.perf_counter()
    result = eval(expression, names)
    seconds = time.perf_counter() - started
    print(len(result), seconds, flush=True)
    del result"""


class SelfTimed(NamedTuple):
    """A result that brings its own time, so that the talk between processes is not counted."""

    result: object
    seconds: float


def git(*arguments):
    return subprocess.run(["git", *arguments], cwd=Path(__file__).parents[1], check=True, capture_output=True).stdout


class Earlier:
    def __init__(self, name, cache):
        """Its source and its kernels are kept in pytest's cache. Raises CalledProcessError if git lacks the commit."""
        commit = git("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}").decode().strip()
        folder = cache.mkdir(commit)
        self.name, self._source, self._children = name, folder / "source", []
        if not self._source.exists():
            with tarfile.open(fileobj=io.BytesIO(git("archive", commit, "fastsearch"))) as files:
                files.extractall(self._source, filter="data")
            compileall.compile_dir(self._source, quiet=1)
        self.env = {"PYTHONPATH": str(self._source), "NUMBA_CACHE_DIR": str(folder / "kernels")}

    def run(self, *arguments, **env):
        """Its command, as a whole process. The first run may compile kernels, so make one before timing."""
        # -P keeps the current folder, which may hold today's package, off the path.
        return run(sys.executable, "-P", "-m", "fastsearch", *arguments, **self.env | env)

    def call(self, expression, setup="", **names):
        """A function for `in_turns` that evaluates the expression, as timeit would, and gives its result's length.

        The code sees `fastsearch` and the names. It has run once already, so its kernels are compiled.
        """
        command = [sys.executable, "-P", "-c", _CALLER, self._source]
        child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | self.env)
        self._children.append(child)
        pickle.dump((setup, expression, names), child.stdin)

        def evaluate():
            child.stdin.write(b"\n")
            child.stdin.flush()
            length, seconds = child.stdout.readline().split()
            return SelfTimed(int(length), float(seconds))

        evaluate()
        return evaluate

    def searcher(self, grids, words=None, lists=None, **options):
        """The `call` of `Solver(words, **options).search(grids, lists)`."""
        names = {"grids": grids, "words": words, "lists": lists, "options": options}
        return self.call("solver.search(grids, lists)", "solver = fastsearch.Solver(words, **options)", **names)

    def close(self):
        while self._children:
            self._children.pop().communicate()
