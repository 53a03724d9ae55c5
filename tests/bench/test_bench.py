"""The command, and the engines' timings."""

import json
import re
import sys
from collections import Counter

import jsonschema
import pytest

from fastsearch import Puzzle, Solver, UsageError, benchmark
from fastsearch.bench import workload
from fastsearch.bench.chart import chart_format
from fastsearch.bench.rounds import Figure, digits, turns
from fastsearch.bench.synthetic import random_words
from fastsearch.bench.workload import Workload
from fastsearch.engines.naive import Naive
from fastsearch.packed.batch import batched
from tests.conftest import ROOT

FILES = {"grids.txt": "CATS\nAXXO\nTXXN\n\nTACO\nXXXX\nDOGS\n", "words.txt": "cat\ndog\nson\n"}
FIRST_RELEASE, SECOND_RELEASE = (ROOT / f"tests/bench/stored/{version}.json" for version in ("0.1.0", "0.2.0"))


def validate(report):
    """Against the schema, which must also describe every field that there is."""

    def closed(node):
        return node | {"unevaluatedProperties": False} if "properties" in node else node

    schema = json.loads((ROOT / "fastsearch/bench/bench.schema.json").read_text(), object_hook=closed)
    jsonschema.Draft202012Validator(schema).validate(json.loads(json.dumps(report)))


def test_every_engine_is_timed_on_the_users_grids(cli):
    run = cli("bench", "grids.txt", "-w", "words.txt", "--seconds", "0.1", "-f", "json", files=FILES)
    report, first = json.loads(run.out), json.loads(FIRST_RELEASE.read_text())
    assert run.status == 0
    validate(report)
    assert report["workload"] == {"grids": 2, "cells": 24, "words": 3, "jobs": 1}
    assert [(one["engine"], one["occurrences"], one["sampled"]) for one in report["engines"]] == [
        (engine, 5, False) for engine in ("naive", "aho-corasick", "aho-corasick-jit", "per-cell")
    ]
    assert all(one["agrees_with"] not in (None, one["engine"]) for one in report["engines"])
    assert report["engines"][0]["speed_up"] == 1
    assert report.keys() > first.keys() and report["engines"][0].keys() > first["engines"][0].keys()
    assert len({len(one["rounds"]) for one in report["engines"]}) == 1
    assert all(one["search_seconds"] == min(one["rounds"]) for one in report["engines"])
    assert (report["seed"], report["rules"]["path"], report["input"]["files"]) == (0, "straight", list(FILES))
    assert report["environment"]["processor"] and "numpy" in report["environment"]["versions"]


def test_a_failed_strategy_gives_status_2_and_what_it_prints_is_no_part_of_the_report(cli):
    files = FILES | {"mine.py": "print('hello')\ndef broken(words):\n    print(words)\n    return words[9]\n"}
    engines = ["--engine", "mine:broken", "--engine", "naive"]
    run = cli("bench", "grids.txt", "-w", "words.txt", "--seconds", "0.01", *engines, "-f", "json", files=files)
    assert run.status == 2
    assert ["error" in one for one in json.loads(run.out)["engines"]] == [True, False]
    assert "error: mine:broken raised IndexError: list index out of range (at mine.py:4)" in run.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--grid", "CAT/DOG", "--engine", "naive"], "no word list"),
        (["--from", "old.json", "--engine", "naive"], "--from times nothing"),
        (["--compare", "old.json", "-o", "old.json"], "would overwrite"),
        (["--from", "old.json", "--label", "mine=Trie"], "is not NAME=LABEL, with one of"),
    ],
)
def test_wrong_calls(cli, arguments, message):
    run = cli("bench", *arguments, files=FILES | {"old.json": FIRST_RELEASE.read_text()})
    assert (run.status, run.out) == (2, "")
    assert message in run.err


def test_engines_that_cannot_serve_the_rules_are_named(clock):
    run = benchmark([["CA", "XT"]], ["cat"], path="bend", seconds=0.05)
    assert (run.errors, str(run).count("Not run: the engine aho-corasick")) == ({}, 2)
    with pytest.raises(UsageError, match="straight lines only"):
        benchmark(engines=["aho-corasick"], path="bend")


@pytest.mark.parametrize(
    "options", [{"seconds": 0}, {"seed": -1}, {"timeout": 0}, {"top": 3}, {"words": []}, {"engines": [3]}]
)
def test_options_that_cannot_be_timed(options):
    with pytest.raises(UsageError):
        benchmark(**options)


def test_an_engine_that_disagrees_is_caught(clock, monkeypatch):
    monkeypatch.setattr(Naive, "search_shared", lambda *_: None)
    assert (
        "with per-cell, which is a fault in fastsearch"
        in benchmark([["CAT"]], ["cat"], engines=["naive"], seconds=0.05).errors["naive"]
    )


def test_the_naive_scan_gets_part_of_a_long_list_and_its_speed_is_scaled(clock):
    run = benchmark([["AB", "CD"]], random_words(4000), engines=["naive"], seconds=0.03)
    (timing,) = run.to_dict()["engines"]
    assert (timing["cells"], timing["words"], timing["sampled"]) == (4, 1000, True)
    assert timing["cells_per_second"] == pytest.approx(4 / 0.01 / 4)
    assert re.search(r"naive \* .* sample\n", str(run))
    assert "* naive searched a sample: 4 of the cells for 1,000 of the words" in str(run)


@pytest.mark.parametrize(
    ("cells", "grids"),
    [
        (1, [("A",)]),
        (4, [("AB", "DE")]),
        (7, [("ABC", "DEF")]),
        (15, [("ABC", "DEF"), ("XYZXYZXYZ",)]),
        (16, [("ABC", "DEF"), ("XYZXYZXYZX",)]),
    ],
)
def test_a_sample_is_whole_puzzles_or_a_corner(cells, grids):
    workload = Workload(list(batched([Puzzle(["ABC", "DEF"]), Puzzle(["XYZXYZXYZX"])])), ["ab"])
    sample = workload.first_cells(cells).batches
    assert [batch.grid(index) for batch in sample for index in range(len(batch))] == grids


def test_seeded_grids_hold_long_words_in_every_direction(monkeypatch):
    monkeypatch.setattr(workload, "CELLS", 200 * 225)
    words = ["lighthouse", "kaleidoscope", "much too long for any grid", "café"]
    (batch,) = Workload.seeded(1, words).batches
    found = Solver(words, engine="aho-corasick").search(batch.cells.reshape(-1, 15, 15))
    assert set(zip(found.word, found.direction, strict=True)) == {(word, way) for word in (0, 1) for way in range(8)}


def test_every_rival_takes_each_place_in_the_order_equally_often():
    orders = [list(turns("abc", number)) for number in range(6)]
    assert len(set(map(tuple, orders))) == 6
    assert all(Counter(place) == Counter("aabbcc") for place in zip(*orders, strict=True))


@pytest.mark.parametrize(
    ("value", "spread", "shown"),
    [
        (66_899, 0.3, "70,000"),
        (66_899, 0.05, "67,000"),
        (66_899, 0, "66,900"),
        (0.012345, 0.02, "0.0123"),
        (3.2, 9, "3"),
    ],
)
def test_a_figure_ends_at_its_first_doubtful_digit(value, spread, shown):
    assert digits(value, spread) == shown


def test_one_wild_round_moves_neither_the_median_nor_the_spread():
    figure = Figure.of([10, 9, 11, 8, 500])
    assert (figure.median, figure.plus_or_minus) == (10, "±10%")


def test_a_chart_without_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(UsageError, match=r"pip install '\.\[chart\]'"):
        chart_format("chart.png")
