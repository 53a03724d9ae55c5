"""What a second worker gains, and how much of a job only the parent can do. The unit of work is a puzzle."""

import gzip
import re
import sys
from functools import partial

import pytest

from benchmarks.processes import fastsearch, run, totals
from benchmarks.test_headline import book, grids, page, record

# The command; and then its own processor seconds, its workers', and the peak kilobytes of the largest of those.
MEASURED = """import atexit, resource as r
own = lambda who: sum(r.getrusage(who)[:2])
atexit.register(lambda: print(own(r.RUSAGE_SELF), own(r.RUSAGE_CHILDREN), r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss))
from fastsearch.cli import main
main()"""


def packed(path, scale):
    arguments, expected = book(record, path, scale)
    path.write_bytes(gzip.compress(path.read_bytes(), 1))
    return arguments, expected


def tidy_page(number, rows, words):
    entries = (re.sub("[ -]", "", word).upper() for word in words)
    return "\n".join([f"Puzzle {number}", "", *map(" ".join, rows), "", "Words:", *entries, "", ""])


JOBS = {
    "a tidy text book": (partial(book, tidy_page), "jsonl"),
    "a text book": (partial(book, page), "jsonl"),
    "JSON Lines": (partial(book, record), "jsonl"),
    "bare grids": (grids, "jsonl"),
    "JSON Lines to Parquet": (partial(book, record), "parquet"),
    "gzip to gzip": (packed, "jsonl.gz"),
}


@pytest.mark.parametrize("name", JOBS, ids=["tidy", "book", "jsonl", "grids", "parquet", "gzip"])
def test_a_job(name, earlier, in_turns, remark, scale, tmp_path):
    (write, ending), expected = JOBS[name], tmp_path / "expected.jsonl"
    arguments, counts = write(tmp_path / "input", scale)
    fastsearch("solve", *arguments, "-o", expected)
    assert totals(expected) == counts
    commands = {"-j 1": (fastsearch, 1), "-j 2": (fastsearch, 2)} | {
        f"{old.name} -j 1": (old.run, 1) for old in earlier
    }
    reports = {rival: tmp_path / f"{number}.{ending}" for number, rival in enumerate(commands)}
    rivals = {
        rival: partial(command, "solve", *arguments, "-j", jobs, "-o", reports[rival])
        for rival, (command, jobs) in commands.items()
    }
    for solve in rivals.values():
        solve()
    in_turns(f"workers: {name}", rivals, counts[0], 3, lambda rival: reports[rival].unlink())
    assert reports["-j 1"].read_bytes() == reports["-j 2"].read_bytes()

    def measured(*given):
        return list(
            map(float, run(sys.executable, "-c", MEASURED, "solve", *given, "-o", reports["-j 2"]).stdout.split())
        )

    parent, workers, kilobytes = min(measured(*arguments, "-j", 2) for _ in range(3))
    remark(f"{name}: parent {parent:.2f} s of {parent + workers:.2f} s; a worker's peak {kilobytes / 1e3:.0f} MB")
    for path in tmp_path.iterdir():
        path.unlink()
