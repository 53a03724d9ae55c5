"""The first release, run in other processes as a rival."""

import compileall
import io
import os
import pickle
import subprocess
import sys
import tarfile
from pathlib import Path
from typing import NamedTuple

COMMIT = "581602d"
# Searches once for each line that it is sent, and answers with the count and the seconds.
_SEARCHER = """import pickle, sys, time, fastsearch
assert fastsearch.__file__.startswith(sys.argv[1])
grids, words, lists, options = pickle.load(sys.stdin.buffer)
solver = fastsearch.Solver(words, **options)
while sys.stdin.buffer.readline():
    started = time.perf_counter()
    found = solver.search(grids, lists)
    print(len(found), time.perf_counter() - started, flush=True)
    del found"""


class SelfTimed(NamedTuple):
    """A result that brings its own time, so that the talk between processes is not counted."""

    result: object
    seconds: float


class FirstRelease:
    def __init__(self, folder):
        """Raises OSError where there is no git, and CalledProcessError where it lacks the commit."""
        command = ["git", "archive", COMMIT, "fastsearch"]
        archive = subprocess.run(command, cwd=Path(__file__).parent.parent, check=True, capture_output=True).stdout
        self._source, self._children = folder / "source", []
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(self._source, filter="data")
        compileall.compile_dir(self._source, quiet=1)
        # -P keeps the current folder, which may hold today's package, off the path.
        self.python = [sys.executable, "-P"]
        self.command = [*self.python, "-m", "fastsearch"]
        self.env = {"PYTHONPATH": str(self._source), "NUMBA_CACHE_DIR": str(folder / "cache")}

    def searcher(self, grids, words=None, lists=None, **options):
        """A function for `in_turns` that runs `Solver(words, **options).search(grids, lists)` and gives its count.

        It has run once already, so its kernels are compiled and its index is built.
        """
        child = subprocess.Popen(
            [*self.python, "-c", _SEARCHER, self._source],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | self.env,
        )
        self._children.append(child)
        pickle.dump((grids, words, lists, options), child.stdin)

        def search():
            child.stdin.write(b"\n")
            child.stdin.flush()
            count, seconds = child.stdout.readline().split()
            return SelfTimed(int(count), float(seconds))

        search()
        return search

    def end_searchers(self):
        while self._children:
            self._children.pop().communicate()
