"""Runs whole processes, and makes and counts their files."""

import os
import re
import subprocess
import sys

from benchmarks.workloads import grids_text, random_grids, some_words

FASTSEARCH = [sys.executable, "-m", "fastsearch"]
# A child starts with its parent's peak memory on its account, so a small process stands between.
_MEASURE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def run(*command, **env):
    return subprocess.run(
        list(map(str, command)), check=True, capture_output=True, text=True, env={**os.environ, **env}
    )


def fastsearch(*arguments, **env):
    return run(*FASTSEARCH, *arguments, **env)


def peak_megabytes(*command):
    return int(run(sys.executable, "-c", _MEASURE, *command).stdout) / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def write_collection(path, count, **form):
    with path.open("wb") as file:
        for start in range(0, count, 100_000):
            file.write(grids_text(random_grids(min(100_000, count - start), 15, 15, seed=start), **form))
    return path


def write_words(path, words=None):
    path.write_text("\n".join(words or some_words(1000)) + "\n")
    return path


def totals(*reports):
    """The records and the occurrences of JSON Lines reports."""
    records = occurrences = 0
    for report in reports:
        with report.open("rb") as file:
            while lines := file.readlines(1 << 24):
                records += len(lines)
                occurrences += sum(map(int, re.findall(rb'"count":(\d+)', b"".join(lines))))
    return records, occurrences
