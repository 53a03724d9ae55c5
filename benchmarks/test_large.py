"""Millions of 15x15 grids with 1,000 words: one report, parts, and a cluster. The unit of work is a puzzle."""

import shutil
from functools import partial

import pytest
from distributed import LocalCluster

import fastsearch
from benchmarks.processes import FASTSEARCH, peak_megabytes, run, totals, write_collection, write_words
from benchmarks.workloads import random_grids, some_words


@pytest.fixture(scope="module")
def collections(tmp_path_factory, scale):
    """For each number of grids: the file, and the totals that its report must have."""
    folder, solver, made = (
        tmp_path_factory.mktemp("large"),
        fastsearch.Solver(some_words(1000), engine="aho-corasick-jit"),
        {},
    )
    for millions in (1, 5):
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


@pytest.mark.parametrize(("millions", "option"), [(1, "-o"), (5, "-o"), (5, "--parts")])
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
def test_a_cluster(workers, collections, folder, in_turns, scale):
    """The cluster has Dask's default settings, and is running before the clock starts, as a user's is."""
    (made, words), (out, _) = collections, folder
    (grids, expected), size = made[5], 64 if scale == 1 else 0.5
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(n_workers=workers, threads_per_worker=1, **loopback) as cluster:
        solve = partial(run, *FASTSEARCH, "solve", grids, "-w", words)
        parts = partial(solve, "--part-size", size, "--parts", out / "parts")
        rivals = {
            "one report": partial(solve, "-j", workers, "-o", out / "report.jsonl"),
            "parts": partial(parts, "-j", workers),
            "parts on Dask": partial(parts, "--scheduler", cluster.scheduler_address),
        }

        def clear(name):
            (out / "report.jsonl").unlink(True) if name == "one report" else shutil.rmtree(out / "parts", True)

        in_turns(f"large: {workers} at work", rivals, expected[0], 3, clear)
        clear("parts")
        rivals["parts on Dask"]()
    assert totals(*(out / "parts").glob("*.jsonl")) == totals(out / "report.jsonl") == expected
