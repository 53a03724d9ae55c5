"""Ten million 15x15 grids with 1,000 words: one report, parts, and a cluster. The unit of work is a puzzle."""

import shutil

import pytest
from distributed import Client, LocalCluster

import fastsearch
from benchmarks.processes import FASTSEARCH, peak_megabytes, totals, write_collection, write_words
from benchmarks.workloads import random_grids, some_words


@pytest.fixture(scope="module")
def collections(tmp_path_factory, scale):
    """For each number of grids: the file, and the totals that its report must have."""
    folder, solver, made = (
        tmp_path_factory.mktemp("large"),
        fastsearch.Solver(some_words(1000), engine="aho-corasick-jit"),
        {},
    )
    for millions in (1, 10):
        count = int(millions * 1_000_000 * scale)
        blocks = (random_grids(min(100_000, count - start), 15, 15, seed=start) for start in range(0, count, 100_000))
        made[millions] = (
            write_collection(folder / f"{millions}.txt", count),
            (count, sum(len(solver.search(grids)) for grids in blocks)),
        )
    yield made, write_words(folder / "words.txt")
    shutil.rmtree(folder)


@pytest.fixture
def folder(tmp_path):
    """A folder for reports, and a function that empties it."""

    def empty():
        shutil.rmtree(tmp_path)
        tmp_path.mkdir()

    yield tmp_path, empty
    empty()


@pytest.mark.parametrize(("millions", "option"), [(1, "-o"), (10, "-o"), (10, "--parts")])
def test_one_machine(millions, option, collections, folder, timed, remark):
    (made, words), (out, empty) = collections, folder
    grids, expected = made[millions]
    command = [
        *FASTSEARCH,
        "solve",
        grids,
        "-w",
        words,
        option,
        out / "report.jsonl" if option == "-o" else out,
    ]
    name = f"{expected[0]:,} grids, {'one report' if option == '-o' else 'parts'}"
    peak = timed("large: one machine", name, lambda: peak_megabytes(*command), expected[0], 3, empty)
    assert totals(*out.glob("*.jsonl")) == expected
    remark(f"peak memory for {name}: {peak:.0f} MB")


@pytest.mark.parametrize("workers", [1, 2])
def test_a_cluster(workers, collections, folder, timed, scale):
    """The cluster is running before the clock starts, as a user's is."""
    (made, words), (out, empty) = collections, folder
    (grids, expected), words = made[10], fastsearch.read_words(words)
    loopback = {"host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(n_workers=workers, threads_per_worker=1, **loopback) as cluster,
        Client(cluster) as client,
    ):

        def solve():
            return fastsearch.solve_parts(grids, out, words, client=client, part_size=64 if scale == 1 else 0.5)

        timed("large: one-thread workers", f"{workers}", solve, expected[0], 3, empty)
    assert totals(*out.glob("*.jsonl")) == expected
