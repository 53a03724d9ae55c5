"""Work that is cut up: across threads, across kernel calls, and when occurrences outnumber cells."""

import numpy as np
import pytest

import fastsearch
from fastsearch import InputError, Solver
from fastsearch.support import limits
from tests import oracle
from tests.engines.test_engines import columns_of, found

COMPILED = ["aho-corasick-jit", "per-cell"]


@pytest.mark.parametrize("shape", [(1, 1500, 1501), (12_000, 14, 15)])
def test_threads_and_engines_agree_on_a_large_job(shape):
    grids = np.random.default_rng(4).choice(np.frombuffer(b"ABCDEFGH", np.uint8), shape)
    words = ["abcde", "hhh", "badge", "cafebabe"]
    expected = columns_of(Solver(words, engine="aho-corasick").search(grids))
    for engine in COMPILED:
        for jobs in (1, 3):
            assert columns_of(Solver(words, engine=engine, jobs=jobs).search(grids)) == expected


def occurrences_in_one_letter(side, length):
    fits = side - length + 1
    return 4 * side * fits + 4 * fits * fits


@pytest.mark.parametrize("engine", COMPILED)
@pytest.mark.parametrize("shape", [(1, 400, 400), (400, 25, 25)])
def test_more_occurrences_than_a_buffer_or_a_batch_holds(engine, shape):
    grids, words = np.full(shape, ord("A"), np.uint8), ["aa", "aaa", "aaaaa"]
    expected = shape[0] * sum(occurrences_in_one_letter(shape[1], len(word)) for word in words)
    matches = Solver(words, engine=engine).search(grids)
    assert len(matches) == expected
    assert matches.puzzle[-1] == shape[0] - 1
    assert len(Solver(words, engine=engine, first=True).search(grids)) == 3 * shape[0]


def test_own_lists_overflowing_the_buffer():
    grids = np.full((2, 250, 250), ord("A"), np.uint8)
    words = ["a" * length for length in range(2, 8)]
    expected = 2 * sum(occurrences_in_one_letter(250, len(word)) for word in words)
    assert len(Solver(engine="per-cell").search(grids, [words, words])) == expected


def test_too_many_occurrences_is_an_error_with_a_cure(monkeypatch):
    monkeypatch.setattr(limits, "OCCURRENCES", 50)
    with pytest.raises(InputError, match="--count or --first"):
        fastsearch.solve(["AAAAA"] * 5, ["aa"])


def test_a_word_of_a_thousand_letters():
    word = "".join(np.random.default_rng(5).choice(list("abc"), 1000))
    for engine in ["aho-corasick", *COMPILED]:
        result = fastsearch.solve(["x" * 1002, f"x{word[::-1]}x"], [word], engine=engine)
        assert [(m.row, m.column, m.end_column, m.direction) for m in result.matches] == [(1, 1000, 1, "W")]


@pytest.mark.parametrize("engine", ["auto", "per-cell"])
@pytest.mark.parametrize("side", [6, 10])
def test_bending_on_a_board_of_one_letter(engine, side):
    words = ["a" * 24 + "b", "a" * 24 + "c", "a" * 20, "a" * side * side, "a" * (side * side + 1)]
    result = fastsearch.solve(["A" * side] * side, words, path="bend", engine=engine)
    assert result.count == 2 * side * side
    assert all(len(set(match.path)) == len(match.word) for match in result.matches)


def test_pruning_loses_nothing():
    rng = np.random.default_rng(6)
    for _ in range(6):
        grid = ["".join(rng.choice(list("AAB"), 9)) for _ in range(8)]
        words = ["".join(rng.choice(list("abc"), length, p=[0.6, 0.35, 0.05])) for length in (2, 3, 4, 5, 5, 6)]
        for first in (False, True):
            rules = {"path": "bend", "first": first, "directions": ["E", "W", "S", "N", "NE"]}
            expected = oracle.occurrences(grid, words, **rules)
            assert found(fastsearch.solve(grid, words, engine="per-cell", **rules)) == expected


@pytest.mark.parametrize("engine", ["auto", "naive", "per-cell"])
def test_a_board_past_the_budget_gets_an_error_and_no_partial_answer(engine):
    hard = ["BAAAAA", *["AAAAAA"] * 4, "AAAAAB"]
    solver = Solver(["aa", "a" * 20 + "bab"], path="bend", max_steps=100_000, engine=engine)
    first, second, third = solver.solve_many([["AA"], hard, ["AAA"]])
    assert "--max-steps" in second.error
    assert (first.count, second.count, third.count) == (2, 0, 3)


def test_threads_that_share_a_sort_give_the_order_of_one():
    grids = np.random.default_rng(0).integers(65, 68, (1, 2101, 2103), np.uint8)
    one, several = (Solver(["abc", "cca"], jobs=jobs).search(grids) for jobs in (1, 3))
    assert len(one) > 1 << 20
    assert all(np.array_equal(column, getattr(several, name)) for name, column in vars(one).items())


@pytest.mark.parametrize("jobs", [1, 2])
def test_first_occurrences_in_a_flood_stop_early(jobs, caplog):
    """The occurrences are thousands of millions, far too many to list."""
    grids, words = np.full((1, 1500, 1500), ord("A"), np.uint8), ["a" * length for length in range(1, 1001)]
    with caplog.at_level("INFO", "fastsearch"):
        found = Solver(words, first=True, jobs=jobs).search(grids)
    assert (found.word.tolist(), found.row.any(), found.column.any()) == (list(range(1000)), False, False)
    assert "aho-corasick-jit" not in caplog.text
