"""Users' strategies and the peers."""

import random
import sys
from functools import partial

import pytest

from fastsearch import Puzzle, UsageError, benchmark
from fastsearch.bench.line_search import LineSearch
from fastsearch.bench.loading import load_strategy
from fastsearch.bench.peers import PEERS
from tests import oracle
from tests.conftest import ROOT

GRIDS, WORDS = [["CATXX", "XGODX", "XXPIG"], ["TACX", "XXXX"]], ["Cat", "cat", "dog", "pig"]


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
    seen = {}

    def spy(words):
        return lambda grids: seen.update(words=words, grids=grids)

    timed(spy, [[["É", ""], ["B", "C"]], [["QU", "I"]]], ["Ice cream", "ICECREAM", "T-rex"])
    assert seen == {"words": ["icecream", "trex"], "grids": [["é\0", "bc"], [("qu", "i")]]}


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
        (lambda found: [(*one[:4], 0) for one in found], "yields (0, 0, 0, 0, 0), which is not"),
        (lambda found: [(0, "cat", 0, 0, "E")], "which is not (puzzle, word"),
        (lambda found: [(7, 0, 0, 0, "E")], "which is not (puzzle, word"),
        (lambda found: [one[1:] for one in found], "which is not (puzzle, word"),
        (lambda found: [3], "yields 3, which is not"),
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


def test_a_strategy_that_goes_wrong_in_a_later_round(clock):
    searches = []

    def tiring(found):
        searches.append(found)
        return found if len(searches) < 9 else []

    assert "when it searches again, it misses" in str(timed(partial(brute, change=tiring), seconds=0.1).errors)


@pytest.mark.parametrize(("per_call", "per_cell", "cells"), [(0, 0.001, 250), (0.5, 0, 1000)])
def test_a_slow_strategy_gets_a_sample_unless_only_its_calls_are_slow(clock, per_call, per_cell, cells):
    def slow(words):
        def search(grids):
            clock.now += per_call + per_cell * sum(len(row) for grid in grids for row in grid)
            return []

        return search

    (timing,) = timed(slow, [["XXXXX"] * 2] * 100, seconds=2).to_dict()["engines"]
    assert (timing["cells"], timing["sampled"]) == (cells, cells < 1000)
    assert len(timing["rounds"]) >= 3


def test_a_sample_without_occurrences_does_not_let_a_wrong_strategy_pass(clock):
    def blind(words):
        def search(grids):
            clock.now += len(grids) + len(grids[0])
            return []

        return search

    assert "misses 'dog' in #3" in timed(blind, [["XX", "XX"], ["XX"], ["DOG"]]).errors["blind"]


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


def test_a_peer_is_timed_as_a_strategy_and_declines_what_it_cannot_serve(clock):
    pytest.importorskip("daachorse")
    (timing,) = timed("daachorse", seconds=0.5).to_dict()["engines"]
    assert (timing["kind"], timing["occurrences"]) == ("peer", 4)
    assert 0 < timing["scan_share"] < 1
    assert "one letter in each cell" in timed("daachorse", [[["QU", "I"]]]).errors["daachorse"]
    with pytest.raises(UsageError, match="no bending, wrapping"):
        timed("daachorse", wrap="both")
