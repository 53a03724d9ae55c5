"""`auto` beside the named engines at sizes between the main workloads, as whole processes."""

from functools import partial

import pytest

from benchmarks.processes import FASTSEARCH, run, totals, write_words
from benchmarks.workloads import Workload, grids_text
from fastsearch import Solver

SIZES = [
    *(Workload(grids, 15, words) for grids in (2, 300, 2000, 3000, 10_000, 100_000) for words in (20, 1000)),
    *(Workload(100_000, 15, words) for words in (40, 100)),
    *(Workload(grids, 50, None) for grids in (2, 200)),
    *(Workload(1, side, 10_000) for side in (300, 1000, 3000)),
]


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_auto(size, in_turns, scale, tmp_path):
    if scale < 1 and size != SIZES[0]:
        pytest.skip("one size is enough for a check")
    grids, words = size.make()
    (tmp_path / "grids.txt").write_bytes(grids_text(grids))
    command = [*FASTSEARCH, "solve", tmp_path / "grids.txt", "-w", write_words(tmp_path / "words.txt", words)]
    engines = ["auto", "per-cell", "aho-corasick-jit"]
    # Past these sizes the other two are far too slow to be the best.
    engines += ["aho-corasick"] * (grids.size <= 3e6) + ["naive"] * (grids.size * len(words) <= 2e6)
    runs = {name: partial(run, *command, "--engine", name, "-o", tmp_path / f"{name}.jsonl") for name in engines}
    in_turns(f"auto: {size.grids:,} of {size.side}x{size.side}, {len(words):,} words", runs, size.grids, 5)
    expected = size.grids, len(Solver(words, engine="aho-corasick-jit").search(grids))
    assert {totals(tmp_path / f"{name}.jsonl") for name in engines} == {expected}
