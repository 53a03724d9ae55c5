"""Puzzles that wrap in different ways share a batch."""

import random

import pytest

import fastsearch
from fastsearch.packed.batch import OWN_WRAPS, batched
from tests import oracle


@pytest.mark.parametrize("engine", ["auto", "naive", "aho-corasick", "per-cell"])
@pytest.mark.parametrize(("shared", "usual"), [(True, "none"), (False, "none"), (False, "vertical")])
def test_each_puzzle_wraps_as_it_says(engine, shared, usual):
    rng = random.Random(1)

    def texts(count, length):
        return ["".join(rng.choices("ABC", k=length)) for _ in range(count)]

    words = ["ABC", "CCA", "B"] if shared else None
    puzzles = [
        fastsearch.Puzzle(texts(rng.randint(2, 4), 4), sorted({*texts(4, 3)}), wrap=rng.choice(OWN_WRAPS))
        for _ in range(30)
    ]
    assert len(list(batched(puzzles))) == 1
    results = fastsearch.Solver(words, engine=engine, wrap=usual).solve_many(puzzles)
    for puzzle, result in zip(puzzles, results, strict=True):
        alone = fastsearch.solve(puzzle.grid, words or puzzle.words, wrap=puzzle.wrap or usual, engine="naive")
        assert result.matches == alone.matches
        assert result.puzzle.wrap == puzzle.wrap
        assert len(result.matches) == len(
            oracle.occurrences(puzzle.grid, words or puzzle.words, wrap=puzzle.wrap or usual)
        )


def test_a_key_is_checked_by_its_own_puzzles_wrapping():
    key = [{"word": "CAT", "row": 0, "column": 2, "direction": "E"}]
    records = [{"grid": ["ATC", "XXX"], "words": ["CAT"], "key": key, "wrap": wrap} for wrap in (True, False, True)]
    kinds = [{finding.kind for finding in audit.findings} for audit in fastsearch.check(records, ignore="duplicate")]
    assert kinds == [set(), {"missing", "wrong-key"}, set()]
