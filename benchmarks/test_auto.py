"""`auto` beside the named engines at sizes between the main workloads, as whole processes."""

import pytest

from benchmarks.processes import FASTSEARCH, run, totals, write_words
from benchmarks.workloads import Workload, grids_text
from fastsearch import Solver

SIZES = [
    *(Workload(grids, 15, words) for grids in (2, 300, 3000, 10_000, 100_000) for words in (20, 1000)),
    *(Workload(100_000, 15, words) for words in (40, 100)),
    *(Workload(grids, 50, None) for grids in (2, 200)),
    *(Workload(1, side, 10_000) for side in (300, 1000, 3000)),
]


@pytest.mark.parametrize("size", SIZES, ids=str)
@pytest.mark.parametrize("engine", ["auto", "per-cell", "aho-corasick-jit", "aho-corasick", "naive"])
def test_auto(size, engine, timed, scale, tmp_path):
    cells = size.grids * size.side**2
    if scale < 1 and size != SIZES[0]:
        pytest.skip("one size is enough for a check")
    if (engine == "naive" and cells * (size.words or 1e5) > 2e6) or (engine == "aho-corasick" and cells > 3e6):
        pytest.skip("far too slow to be the best")
    (grids, words), report = size.make(), tmp_path / "report.jsonl"
    (tmp_path / "grids.txt").write_bytes(grids_text(grids))
    command = [
        "solve",
        tmp_path / "grids.txt",
        "-w",
        write_words(tmp_path / "words.txt", words),
        "-o",
        report,
    ]
    group = f"auto: {size.grids:,} of {size.side}x{size.side}, {len(words):,} words"
    timed(group, engine, lambda: run(*FASTSEARCH, *command, "--engine", engine), size.grids)
    assert totals(report) == (size.grids, len(Solver(words, engine="aho-corasick-jit").search(grids)))
