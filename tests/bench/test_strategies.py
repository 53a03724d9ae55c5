"""Users' strategies and the peers."""

import itertools
import random
import runpy
import sys
from functools import partial

import numpy as np
import pytest

from fastsearch import DIRECTIONS, Puzzle, UsageError, benchmark
from fastsearch.bench.peers import PEERS, LineSearch
from fastsearch.bench.runners import load_strategy
from fastsearch.bench.workload import Workload
from fastsearch.puzzle.rules import Rules
from tests import oracle
from tests.conftest import ROOT

GRIDS, WORDS = [["CATXX", "XGODX", "XXPIG"], ["TACX", "XXXX"]], ["Cat", "cat", "dog", "pig"]

prefixes = runpy.run_path(str(ROOT / "data/strategy.py"))["prefixes"]


def brute(words, rules, change=lambda found: found):
    def search(grids):
        return change(
            [
                (puzzle, words.index(word), *cells[0], direction)
                for puzzle, grid in enumerate(grids)
                for word, cells, direction in oracle.occurrences(
                    grid, words, rules["directions"], rules["wrap"], rules["path"], rules["first"]
                )
            ]
        )

    return search


def timed(strategy, grids=GRIDS, words=WORDS, **options):
    return benchmark(grids, words, engines=[strategy], **{"seconds": 0.03} | options)


@pytest.mark.parametrize(
    "rules", [{}, {"directions": "forward"}, {"wrap": "both"}, {"path": "bend"}, {"first": True}, {"min_length": 3}]
)
def test_a_right_strategy_passes_under_any_rules(clock, rules):
    grids = [[["C", "A", "T"], ["", "ß", "É"]], ["XTACX"], ["AB", "C"]]
    (timing,) = timed(brute, grids, ["a", "CAT", "cat", "ass", "ssé"], **rules).to_dict()["engines"]
    assert (timing["kind"], timing["sampled"], timing["agrees_with"]) == ("strategy", False, "per-cell")
    assert timing["occurrences"] >= 3


def test_what_a_strategy_is_given(clock):
    seen = []

    def spy(words):
        return lambda grids: seen.append((words, grids))

    timed(spy, [[["É", ""], ["B", "C"]], [["QU", "I"]]], ["Ice cream", "ICECREAM", "T-rex"])
    assert (["icecream", "trex"], [["é\0", "bc"], [("qu", "i")]]) in seen


def test_puzzles_with_their_own_words(clock):
    puzzles = [Puzzle(["CATS"], ["dog", "cat"]), Puzzle(["NO"]), Puzzle(["GOD"], ["dog"], id="last")]
    assert timed(brute, puzzles, None).to_dict()["engines"][0]["occurrences"] == 2
    eastward = partial(brute, change=lambda found: [one for one in found if one[4] == "E"])
    assert "misses 'dog' in last at row 0, column 2" in str(timed(eastward, puzzles, None).errors)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda found: [one for one in found if one[4] != "W"], "misses 'dog' in #1 at row 1, column 3, direction W"),
        (lambda found: [*found, (0, 0, 2, 2, "N")], "wrongly finds 'cat' in #1 at row 2, column 2, direction N"),
        (lambda found: found * 2, "repeats 'cat' in #1 at row 0, column 0, direction E (0 absent and 4 wrong"),
        (lambda found: [(*one[:4], "east") for one in found], "yields (0, 0, 0, 0, 'east'), which is not"),
        (lambda found: [(0, "cat", 0, 0, "E")], "which is not (puzzle, word"),
        (lambda found: [(7, 0, 0, 0, "E")], "which is not (puzzle, word"),
        (lambda found: [one[1:] for one in found], "which is not (puzzle, word"),
        (lambda found: [3], "yields 3, which is not"),
        (lambda found: np.zeros((2, 4), int), "yields [0, 0, 0, 0], which is not"),
        (lambda found: itertools.repeat((0, 0, 0, 0, "E")), "yielded 1,000,000 more occurrences than there are"),
        (lambda found: None, "4 absent and 0 wrong, of 4 occurrences"),
        (lambda found: 1 / 0, "raised ZeroDivisionError: division by zero (at test_strategies.py:"),
        (lambda found: sys.exit(), "raised SystemExit (at"),
    ],
)
def test_a_wrong_strategy_is_named_and_the_rest_go_on(clock, change, message):
    def wrong(words, rules):
        return brute(words, rules, change)

    run = benchmark(GRIDS, WORDS, engines=[wrong, "naive"], seconds=0.03)
    assert list(run.errors) == ["wrong"]
    assert run.errors["wrong"].startswith("wrong ") and message in run.errors["wrong"]
    assert run.to_dict()["engines"][1]["occurrences"] == 4
    assert "Failed: wrong " in str(run) and "The engines agree" not in str(run)


def test_a_direction_for_a_word_in_one_cell_is_explained(clock):
    errors = timed(lambda words: lambda grids: [(0, 0, 0, 0, "E")], [["AB"]], ["a"]).errors
    assert "fills one cell has the direction None" in errors["<lambda>"]


@pytest.mark.parametrize(
    "array",
    [
        lambda found: np.array([(*one[:4], DIRECTIONS.index(one[4]) if one[4] else -1) for one in found]),
        lambda found: np.array(found, object),
        lambda found: np.array(found, str),
        lambda found: np.array(found, "i4,i4,i2,i2,O"),
        lambda found: [np.array(one, object) for one in found],
    ],
)
def test_a_strategy_may_give_numpy_arrays(clock, array):
    run = timed(partial(brute, change=array), words=[*WORDS, "i"])
    assert (run.errors, run.to_dict()["engines"][0]["occurrences"]) == ({}, 5)


def test_a_strategy_that_goes_wrong_in_a_later_round(clock):
    searches = []

    def tiring(found):
        searches.append(found)
        return found if len(searches) < 12 else []

    errors = timed(partial(brute, change=tiring), seconds=0.2).errors
    assert "finds 0 occurrences when it searches again, where there are 4" in str(errors)


def flawed(keeps):
    """A strategy that gives only the occurrences for which keeps(word, row, column, direction, grid) holds."""

    def strategy(words):
        search = prefixes(words)
        return lambda grids: [one for one in search(grids) if keeps(words[one[1]], *one[2:], grids[one[0]])]

    return strategy


@pytest.mark.parametrize(
    "strategy",
    [
        flawed(lambda word, *_: len(word) <= 6),
        flawed(lambda word, *_: len(word) != 5),
        flawed(lambda word, row, column, way, grid: way != "NE" or len(word) < 8),
        flawed(lambda word, row, column, way, grid: (way, row) != ("E", len(grid) - 1)),
        flawed(lambda word, row, column, way, grid: (way, column) != ("N", len(grid[0]) - 1)),
        flawed(lambda word, row, column, way, grid: way != "S" or row + len(word) < len(grid)),
        flawed(lambda word, *_: word != "ele"),
    ],
)
@pytest.mark.parametrize("own", [False, True])
def test_a_fault_that_the_timed_grids_do_not_show_is_caught_on_planted_ones(clock, strategy, own):
    words = ["cat", "horse", "elephant"]
    run = timed(strategy, [Puzzle(["CATX", "XXXX"], words)], None if own else words)
    assert "on planted words: it disagrees" in run.errors["strategy"] and "agree" not in str(run).replace(
        "disagree", ""
    )


@pytest.mark.parametrize("rules", [{"wrap": "both"}, {"path": "bend"}])
def test_planted_words_wrap_and_bend_where_they_may(clock, rules):
    def straight(words, rules):
        return lambda grids: [
            (*one[:4], one[4] if rules["path"] == "straight" else None) for one in prefixes(words)(grids)
        ]

    assert "misses" in timed(straight, [["XX"]], ["elephant"], **rules).errors["straight"]


def test_every_length_is_planted_in_every_direction():
    words = ["".join(random.Random(length).choices("abcdefgh", k=length)) for length in (2, 3, 7, 10, 33)]
    found = {
        (word, direction)
        for workload in Workload([], words).planted(Rules.of())
        for batch in workload.batches
        for index in range(len(batch))
        for word, _, direction in oracle.occurrences(
            batch.grid(index), [word for word in words if word in workload.words]
        )
    }
    assert found == set(itertools.product(words, DIRECTIONS))


def costing(spend):
    """A right strategy that calls spend(cells) in each search, and is quick on grids of X."""

    def strategy(words):
        def search(grids):
            spend(sum(len(row) for grid in grids for row in grid))
            return [] if grids[0][0].strip("x") == "" else prefixes(words)(grids)

        return search

    return strategy


def timing_of(spend, **options):
    run = timed(costing(spend), [["X" * 15] * 15] * 300, ["cat"], **{"seconds": 2} | options)
    return run.to_dict()["engines"][0], str(run)


@pytest.mark.parametrize(
    ("seconds", "speed"),
    [
        (lambda cells: cells / 1000, 1000),
        (lambda cells: 0.1 + cells / 20_000, 20_000),
        # Its calls cost more once the words fit in the grid, as where numpy slides a window for each.
        (lambda cells: 0.5 * min(cells / 225, 1) + cells / 10_000, 10_000),
    ],
)
def test_a_sample_grows_until_its_time_is_more_than_the_cost_of_a_call(clock, seconds, speed):
    timing, _ = timing_of(lambda cells: clock.work(seconds(cells)))
    assert 0.75 * speed < timing["median_cells_per_second"] <= speed
    assert (timing["sampled"], timing["unreliable"], timing["remembers"]) == (True, [], False)


def test_a_busy_machine_does_not_shrink_the_sample_and_the_figure_is_unreliable(clock):
    quiet, _ = timing_of(lambda cells: clock.work(cells / 20_000))
    busy, table = timing_of(lambda cells: (clock.work(cells / 20_000), clock.wait(4 * cells / 20_000)))
    assert (busy["cells"], busy["cpu_rounds"][0]) == (quiet["cells"], pytest.approx(quiet["rounds"][0]))
    assert "? strategy is unreliable: it had a processor for only 21% of its time." in table


@pytest.mark.parametrize(("per_cell", "options"), [(0.1, {}), (0.002, {"timeout": 2})])
def test_a_sample_that_cannot_grow_enough_is_unreliable(clock, per_cell, options):
    timing, table = timing_of(lambda cells: clock.work(cells * per_cell), **options)
    assert timing["unreliable"] == ["its sample is too small to tell its speed"]
    assert "  unreliable  " in table


@pytest.mark.parametrize(
    "unit", [lambda grids: [str(grids)], lambda grids: map(tuple, grids), itertools.chain.from_iterable]
)
def test_remembering_calls_grids_or_rows_gains_nothing(clock, unit):
    seen, indexes = set(), set()

    def remembering(words):
        clock.work(0 if tuple(words) in indexes else 0.05)
        indexes.add(tuple(words))

        def search(grids):
            parts = list(unit(grids))
            clock.work(len(grids) / 50 * sum(part not in seen for part in parts) / len(parts))
            seen.update(parts)
            return prefixes(words)(grids)

        return search

    chance = random.Random(0)
    grids = [["".join(chance.choices("abcdefghij", k=8)) for _ in range(2)] for _ in range(20)]
    run = timed(remembering, grids, ["cab", "dab", "fig", "hid", "jab", "ice"], seconds=3)
    (timing,) = run.to_dict()["engines"]
    assert (timing["median_seconds"], timing["build_seconds"]) == pytest.approx((0.41, 0.06))
    assert "remembering remembers its answers, so it was timed on new grids" in str(run)


def test_functions_get_names_that_differ(clock):
    right = [lambda words, rules: brute(words, rules), lambda words, rules: brute(words, rules)]
    run = benchmark(GRIDS, WORDS, engines=[*right, partial(brute, change=tuple)], seconds=0.03)
    names = [one["engine"] for one in run.to_dict()["engines"]]
    assert (names, run.errors) == (["<lambda>", "<lambda> #2", "brute(change=<class 'tuple'>)"], {})


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [
        (None, "scan", "there is no file"),
        ("def scan(words): pass", "absent", "nothing named 'absent'; it defines scan"),
        ("scan = 3", "scan", "is not a function"),
        ("\ndef scan(words)", "scan", r"SyntaxError: .*mine.py, line 2"),
        ("\nimport nothing_of_the_kind", "scan", r"ModuleNotFoundError: .* \(at mine.py:2\)"),
    ],
)
def test_a_strategy_that_cannot_be_loaded(tmp_path, monkeypatch, source, name, message):
    monkeypatch.setattr(sys, "path", [*sys.path])
    if source:
        (tmp_path / "mine.py").write_text(source)
    with pytest.raises(UsageError, match=message):
        load_strategy(f"{tmp_path / 'mine.py'}:{name}")


def test_the_manual_shows_the_strategy_that_it_times():
    assert (ROOT / "data/strategy.py").read_text() in (ROOT / "docs/bench.md").read_text()


@pytest.mark.parametrize("peer", PEERS)
def test_a_peer_finds_what_the_oracle_does(peer):
    pytest.importorskip(PEERS[peer].module)
    chance = random.Random(1)
    for _ in range(40):
        letters, directions = chance.choice(["ab", "aéж"]), chance.sample(list(oracle.COMPASS), chance.randint(1, 8))
        shapes = [(chance.randint(1, 4), chance.randint(1, 4)) for _ in range(4)]
        grids = [["".join(chance.choices(letters * 4 + "\0ü", k=wide)) for _ in range(high)] for high, wide in shapes]
        words = sorted({"".join(chance.choices(letters, k=chance.randint(1, 4))) for _ in range(5)})
        rules = {"directions": directions, "wrap": "none", "path": "straight", "first": False}
        search = LineSearch(PEERS[peer].matcher(), words, directions, reverse=chance.random() < 0.7)
        assert sorted(search(grids), key=str) == sorted(brute(words, rules)(grids), key=str)


def test_a_peer_is_timed_as_a_strategy_and_declines_what_it_cannot_serve():
    pytest.importorskip("daachorse")
    (timing,) = benchmark(GRIDS, WORDS, engines="daachorse", seconds=0.01).to_dict()["engines"]
    assert (timing["kind"], timing["occurrences"]) == ("peer", 4)
    assert 0 < timing["scan_share"] < 1
    assert "one letter in each cell" in timed("daachorse", [[["QU", "I"]]]).errors["daachorse"]
    with pytest.raises(UsageError, match="no bending, wrapping"):
        timed("daachorse", wrap="both")
