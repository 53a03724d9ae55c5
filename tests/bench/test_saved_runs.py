"""Sweeps, saved reports, comparisons and charts."""

import csv
import json
import re

import pytest

from fastsearch import Benchmark, InputError, Puzzle, UsageError, benchmark
from fastsearch.bench import experiment, workload
from fastsearch.bench.chart import look_of
from fastsearch.puzzle.rules import Rules
from tests.bench.test_bench import FIRST_RELEASE, SECOND_RELEASE, validate
from tests.bench.test_strategies import prefixes

GRIDS, WORDS = [["CATS", "AXXO", "TXXN"], ["DOG", "GOD"]], ["cat", "dog", "son", "at"]
# Milliseconds of two runs of one strategy, each with a slow round or two.
ROUNDS = [102, 98, 131, 100, 97, 104, 99], [108, 101, 106, 99, 160, 112, 143]


def quick(*arguments, **options):
    return benchmark(*arguments, engines=["naive"], seconds=0.03, **options)


@pytest.fixture
def stored(clock, tmp_path):
    """stored(milliseconds, busy, **fields): a saved run with these rounds, and this share of a processor."""
    document = quick(GRIDS, WORDS).to_dict()

    def load(milliseconds, busy=1, **fields):
        rounds = [each / 1000 for each in milliseconds]
        engines = [document["engines"][0] | {"rounds": rounds, "cpu_rounds": [each * busy for each in rounds]}]
        (tmp_path / "run.json").write_text(json.dumps(document | {"engines": engines} | fields))
        return Benchmark.load(tmp_path / "run.json")

    load.document = document
    return load


def comparison(new, old):
    return new.compare(old).to_dict()["comparison"]


@pytest.mark.parametrize(("factor", "verdict"), [(3, "slower"), (1, "within noise"), (1 / 3, "faster")])
def test_a_change_is_told_from_noise(stored, factor, verdict):
    old, new = stored(ROUNDS[0]), stored([each * factor for each in ROUNDS[1]])
    result = comparison(new, old)
    assert ([change["verdict"] for change in result["changes"]], result["warnings"]) == ([verdict], [])
    assert verdict in str(new.compare(old)).splitlines()[-1]


def test_a_slower_machine_is_not_a_slower_strategy(stored):
    old, new = stored(ROUNDS[0], yardstick=[1.0] * 7), stored([each * 1.4 for each in ROUNDS[0]], yardstick=[1.4] * 7)
    result = comparison(new, old)
    assert result["changes"][0]["verdict"] == "within noise"
    assert result["warnings"] == ["the machine itself ran 1.4 times as slowly as before, which counts as noise"]
    faster = stored([each / 2 for each in ROUNDS[0]], yardstick=[2.0] * 7)
    assert comparison(faster, old)["changes"][0]["verdict"] == "faster"


@pytest.mark.parametrize(
    ("rounds", "options", "doubt"),
    [
        ([each * 3 for each in ROUNDS[0]], {"busy": 0.3}, "it had a processor for only 30% of its time"),
        ([each / 3 for each in ROUNDS[0]], {"busy": 3}, "it kept 3.0 processors busy, where --jobs is 1"),
        ([100, 900, 150, 2000, 300], {}, "its rounds differ by ±84%"),
        # Here only the machine's own change could hide so large a one.
        ([each * 22 for each in ROUNDS[0]], {"yardstick": [30.0] * 7}, None),
    ],
)
def test_an_unreliable_figure_is_not_judged(stored, rounds, options, doubt):
    sound, doubtful = stored(ROUNDS[0], yardstick=[1.0] * 7), stored(rounds, **options)
    assert doubtful.to_dict()["engines"][0]["unreliable"] == [doubt] * bool(doubt)
    for new, old in ((sound, doubtful), (doubtful, sound)):
        assert [(one["verdict"], one["ratio"]) for one in comparison(new, old)["changes"]] == [("unreliable", None)]
        assert str(new.compare(old)).endswith("unreliable, so not judged\n")


@pytest.mark.parametrize(
    ("field", "change", "warning"),
    [
        ("workload", {"jobs": 2}, "the workloads differ: jobs was 2 and is 1"),
        ("input", {"digest": "0"}, "the workloads differ: they have the same size"),
        ("rules", {"wrap": "both"}, "the rules differ: wrap was both and is none"),
        ("environment", {"processor": "Z80"}, "the machines differ: processor was Z80"),
        ("environment", {"versions": {"numpy": "1", "daachorse": "1"}}, "the versions differ: numpy was 1 and"),
    ],
)
def test_a_comparison_warns_of_other_circumstances(stored, caplog, field, change, warning):
    stored(ROUNDS[0]).compare(stored(ROUNDS[0], **{field: stored.document[field] | change}))
    assert [message[: len(warning)] for message in caplog.messages] == [warning]


def test_a_report_of_the_first_release_opens_whole(stored):
    first, old = json.loads(FIRST_RELEASE.read_text()), Benchmark.load(FIRST_RELEASE)
    again = old.to_dict()
    for field in ("engines", "scaling"):
        assert len(again[field]) == len(first[field])
        assert all(
            any({key: new[key] for key in one} == pytest.approx(one) for new in again[field]) for one in first[field]
        )
    assert "words=100000" in str(old) and "side=1500" in str(old)

    best = first["engines"][1]["search_seconds"]
    engines = [again["engines"][1] | {"rounds": [best * 3 * each / 100 for each in ROUNDS[0]]}]
    result = comparison(stored([1], engines=engines, workload=first["workload"]), old)
    assert [change["verdict"] for change in result["changes"]] == ["slower", "timed only before"]
    assert "0.1.0" in result["warnings"][0]


def test_a_report_of_the_second_release_opens_whole_and_compares(stored):
    def within(old, new):
        if isinstance(old, dict):
            return all(within(value, new[key]) for key, value in old.items())
        return all(map(within, old, new)) and len(old) == len(new) if isinstance(old, list) else old == new

    second, old = json.loads(SECOND_RELEASE.read_text()), Benchmark.load(SECOND_RELEASE)
    assert within(second, old.to_dict())
    assert re.search(r"per-cell +11 ms +1.23 ms +- +±3% +80,000 +1.96x +- +13\n", str(old))
    new = stored([8] * 5, workload=second["workload"], yardstick=second["yardstick"])
    assert {one["engine"]: one["verdict"] for one in comparison(new, old)["changes"]}["naive"] == "slower"


def test_a_stored_speed_from_one_grid_of_a_strategy_is_not_judged(stored):
    second = json.loads(SECOND_RELEASE.read_text())
    whole, timing = second["workload"] | {"grids": 10_000, "cells": 2_250_000}, second["engines"][3] | {"sampled": True}
    old = stored([1], workload=whole, engines=[timing | {"cells": 225}])
    new = stored([1], workload=whole, engines=[timing | {"cells": 787_500}])
    assert comparison(new, old)["changes"][0]["verdict"] == "unreliable"


def test_reports_of_every_release_fit_the_schema(clock):
    run = benchmark(GRIDS, WORDS, path="bend", sweep="side=2,3", seconds=0.03).labelled({"naive": "Plain"})
    for path in (FIRST_RELEASE, SECOND_RELEASE):
        old = Benchmark.load(path)
        for report in (json.loads(path.read_text()), old.to_dict(), run.compare(old).to_dict()):
            validate(report)


def test_csv_has_a_row_for_each_engine_and_point(clock, tmp_path):
    run = benchmark(GRIDS, WORDS, engines={"=scan": "naive", "bad": len}, sweep="words=1,4", seconds=0.03)
    run.labelled({"=scan": "Plain, slow"}).compare(run).save(tmp_path / "run.csv")
    rows = list(csv.DictReader((tmp_path / "run.csv").read_text().splitlines()))
    assert [(row["axis"], row["value"], row["engine"], row["label"], row["verdict"]) for row in rows] == [
        ("", "", "'=scan", "Plain, slow", "within noise"),
        ("", "", "bad", "bad", ""),
        ("words", "1", "'=scan", "Plain, slow", "within noise"),
        ("words", "4", "'=scan", "Plain, slow", "within noise"),
    ]
    figures = [float(rows[0][name]) for name in ("cells_per_second", "search_seconds", "cpu_seconds", "peak_bytes")]
    assert figures == pytest.approx([1800, 0.01, 0.01, 5_000_000])
    assert "must return its search function" in rows[1]["error"]


@pytest.mark.parametrize("name", ["run.json", "run.json.gz"])
def test_a_saved_run_is_the_same_run(clock, tmp_path, name):
    run = benchmark(GRIDS, WORDS, engines=["naive", len], sweep="side=2,3", same="k=c", seconds=0.03)
    run.save(tmp_path / name)
    loaded = Benchmark.load(tmp_path / name)
    assert (str(loaded), loaded.to_dict(), list(loaded.errors)) == (str(run), run.to_dict(), ["len"])
    assert comparison(run, loaded)["warnings"] == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_report_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "run.json").write_text(FIRST_RELEASE.read_text(), encoding, newline="\r\n")
    assert str(Benchmark.load(tmp_path / "run.json")) == str(Benchmark.load(FIRST_RELEASE))


@pytest.mark.parametrize("text", ["", "engine  build", "[]", '{"schema": 1, "puzzles": []}', "[" * 100_000])
def test_a_file_that_is_no_report(tmp_path, text):
    (tmp_path / "run.json").write_text(text)
    with pytest.raises(InputError, match=r"run\.json.*not a report of fastsearch bench"):
        Benchmark.load(tmp_path / "run.json")


@pytest.mark.parametrize("rounds", [[], [0], [-1], [float("nan")]])
def test_a_report_with_impossible_rounds(stored, rounds):
    with pytest.raises(InputError, match="rounds"):
        stored(rounds)


def sizes(run, field):
    return [[point["workload"][field] for point in sweep["points"]] for sweep in run.to_dict()["sweeps"]]


def test_sweeps_of_the_users_data(clock, caplog):
    run = quick(GRIDS, WORDS, sweep=["words=4,1,50", "side=2,3", "jobs=1,2"])
    assert sizes(run, "words") == [[1, 4], [4, 4], [4, 4]]
    assert sizes(run, "cells") == [[18, 18], [8, 9], [18, 18]]
    assert sizes(run, "jobs") == [[1, 1], [1, 1], [1, 2]]
    assert caplog.messages == ["--sweep: words=50 is left out, since your list has only 4"]


def test_engines_and_the_points_of_a_sweep_take_turns(clock):
    calls = []

    def spy(name):
        return lambda words: lambda grids: calls.append((name, len(words))) or prefixes(words)(grids)

    benchmark([["XX"]], WORDS, engines=[spy("a"), spy("b")], sweep="words=1,2", seconds=0.03)
    assert calls[-8:] == [(name, words) for order in ("ab", "ba") for words in (1, 2) for name in order]


def test_a_sweep_of_own_lists(clock):
    run = quick([Puzzle(GRIDS[0], WORDS), Puzzle(GRIDS[1], ["dog"])], sweep={"words": [1, 3]})
    points = run.to_dict()["sweeps"][0]["points"]
    assert [(point["workload"]["grids"], point["engines"][0]["occurrences"]) for point in points] == [(2, 4), (1, 3)]


@pytest.mark.parametrize("sweep", ["words", "words=", "words=0", "words=1,000", "size=3", "side=2.5", "side=9"])
def test_a_sweep_that_cannot_be_made(sweep):
    with pytest.raises(UsageError, match="--sweep"):
        quick(GRIDS, WORDS, sweep=sweep)


def test_a_chart_without_a_sweep_has_the_standard_ones(clock, monkeypatch, tmp_path):
    pytest.importorskip("matplotlib")
    monkeypatch.setattr(workload, "CELLS", 900)
    monkeypatch.setattr(experiment, "STANDARD", {"words": [10, 1000], "side": [5, 15]})
    charted = experiment.Experiment(["per-cell"], Rules.of(), 0.12, 60, 1, 0, (), charted=True)
    run = Benchmark(charted.run(workload.Workload.seeded(0, ["cat"])))
    assert [(point["side"], point["words"]) for point in run.to_dict()["scaling"]] == [(15, 10), (15, 1000), (5, 1000)]
    run.save(tmp_path / "chart.svg")
    assert all(
        label in (tmp_path / "chart.svg").read_text()
        for label in ("per-cell", "words in the list", "side of", "memory")
    )


def test_a_run_without_sweeps_is_drawn_with_names_as_they_are(stored, tmp_path):
    pytest.importorskip("matplotlib")
    engines = [stored.document["engines"][0] | {"engine": "_my$\\frac$"}]
    stored([1], engines=engines).save(tmp_path / "chart.svg")
    assert "_my$\\frac$" in (tmp_path / "chart.svg").read_text()


def test_a_chart_has_labels_marks_the_unreliable_and_keeps_each_colour(stored, tmp_path):
    pytest.importorskip("matplotlib")

    def chart(names, **fields):
        engines = [stored.document["engines"][0] | {"engine": name} | fields for name in names]
        stored([1], engines=engines).labelled({"mine": "My trie"}).save(tmp_path / "chart.svg")
        return (tmp_path / "chart.svg").read_text()

    alone, among = chart(["mine"]), chart(["yours", "naive", "mine"], too_small=True)
    assert look_of("mine")["color"] in alone and look_of("mine")["color"] in among
    assert look_of("yours")["color"] not in alone and "My trie" in alone
    assert ("unreliable" in alone, "unreliable" in among, among.count("<!-- ? -->")) == (False, True, 3)
