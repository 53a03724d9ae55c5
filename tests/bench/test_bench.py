import json
import sys

import pytest

from fastsearch.bench.samples import random_words
from fastsearch.bench.timing import DisagreementError, Stopwatch
from fastsearch.bench.workload import Workload
from fastsearch.packed.batch import batched
from fastsearch.puzzle.model import Puzzle
from fastsearch.puzzle.rules import Rules
from fastsearch.search.engines.naive import Naive
from fastsearch.support.errors import UsageError

FILES = {"grids.txt": "CATS\nAXXO\nTXXN\n\nTACO\nXXXX\nDOGS\n", "words.txt": "cat\ndog\nson\n"}


def test_every_engine_is_timed_on_the_users_grids(cli):
    run = cli("bench", "grids.txt", "-w", "words.txt", "-f", "json", files=FILES)
    report = json.loads(run.out)
    assert run.status == 0
    assert report["workload"] == {"grids": 2, "cells": 24, "words": 3, "jobs": 1}
    assert [(one["engine"], one["occurrences"], one["sampled"]) for one in report["engines"]] == [
        (engine, 5, False) for engine in ("naive", "aho-corasick", "aho-corasick-jit", "per-cell")
    ]
    assert all(one["agrees_with"] not in (None, one["engine"]) for one in report["engines"])
    assert report["engines"][0]["speed_up"] == 1


def test_the_built_in_workload_says_what_was_sampled(cli):
    run = cli("bench", "--seconds", "0.05")
    assert run.out.startswith("10,000 grids, 2,250,000 cells, 1,000 words, 1 thread")
    assert "* naive searched a sample" in run.out
    assert run.out.endswith("The engines agree on every occurrence.\n")


def test_engines_that_cannot_serve_the_rules_are_named(cli):
    run = cli("bench", "grids.txt", "-w", "words.txt", "--path", "bend", files=FILES)
    assert (run.status, run.out.count("Not run: the engine aho-corasick")) == (0, 2)
    assert cli("bench", "--path", "bend", "--engine", "aho-corasick").status == 2


def test_bad_input_is_told(cli):
    run = cli("bench", "g.txt", "--engine", "naive", files={"g.txt": "CAT\nDOG\n"})
    assert (run.status, run.out) == (2, "")
    assert "no word list" in run.err


def test_an_engine_that_disagrees_is_caught(monkeypatch):
    monkeypatch.setattr(Naive, "search_shared", lambda *_: None)
    workload = Workload(list(batched([Puzzle(["CAT"])])), ["cat"])
    with pytest.raises(DisagreementError, match="naive and per-cell"):
        list(Stopwatch(Rules.of(), 1).compare(workload, ["naive"]))


def test_the_naive_scan_gets_part_of_a_long_list_and_its_speed_is_scaled():
    workload = Workload.seeded(1, 4, random_words(4000), seed=0)
    (timing,) = Stopwatch(Rules.of(), 0.01).compare(workload, ["naive"])
    assert (timing.cells, timing.words, timing.sampled) == (16, 1000, True)
    assert timing.cells_per_second == pytest.approx(16 / timing.search_seconds / 4)


@pytest.mark.parametrize(
    ("cells", "grids"),
    [(1, [("A",)]), (4, [("AB", "DE")]), (7, [("ABC", "DEF")]), (9, [("ABC", "DEF"), ("XYZ",)])],
)
def test_a_sample_is_whole_puzzles_or_a_corner(cells, grids):
    workload = Workload(list(batched([Puzzle(["ABC", "DEF"]), Puzzle(["XYZ"])])), ["ab"])
    sample = workload.first_cells(cells).batches
    assert [batch.grid(index) for batch in sample for index in range(len(batch))] == grids


def test_the_chart_shows_each_engine_at_each_size(cli, tmp_path):
    pytest.importorskip("matplotlib")
    engines = ["--engine", "per-cell", "--engine", "naive"]
    run = cli("bench", *engines, "--seconds", "0.01", "--chart", "chart.svg", "-f", "json")
    assert len(json.loads(run.out)["scaling"]) == 20
    assert all(label in (tmp_path / "chart.svg").read_text() for label in ("per-cell", "words in the list"))


def test_a_chart_without_its_extra(monkeypatch):
    from fastsearch.bench.chart import chart_format

    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(UsageError, match=r"pip install '\.\[chart\]'"):
        chart_format("chart.png")
