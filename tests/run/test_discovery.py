"""--top, --dictionary, --grid, and the letters of a wildcard."""

from random import Random

import numpy as np
import pytest

import fastsearch
from fastsearch import InputError, Puzzle, Solver, UsageError
from fastsearch.packed import placements
from fastsearch.run.typed_grid import typed_puzzle
from tests import oracle


def likeliest(grid, words, top, nests, **rules):
    found = oracle.occurrences(grid, words, **rules)

    def length(occurrence):
        return len(oracle.fold_word(occurrence[0]))

    def is_own(one):
        return nests or not any(length(other) > length(one) and set(one[1]) <= set(other[1]) for other in found)

    firsts = {}
    for occurrence in filter(is_own, found):
        firsts.setdefault(occurrence[0], occurrence)
    return sorted(firsts.values(), key=length, reverse=True)[:top]


@pytest.mark.parametrize("rules", [{}, {"wrap": "both"}, {"path": "bend"}, {"boggle": True}, {"first": True}])
def test_top_is_the_oracles_ranking(rules):
    plain = {"path": "bend", "first": True, "min_length": 3} if "boggle" in rules else {**rules, "first": False}
    for seed in range(12):
        random = Random(seed)

        def words(random=random):
            return ["".join(random.choices("ab", k=random.randint(1, 5))) for _ in range(9)]

        shapes = [(random.randint(1, 3), random.randint(2, 4)) for _ in range(3)]
        cells = ["A", "B", "A", "B", "X", *["AB", ""] * (seed % 2)]
        puzzles = [Puzzle([random.choices(cells, k=wide) for _ in range(high)], words()) for high, wide in shapes]
        shared, top = random.choice([None, words()]), random.choice([1, 3, 20])
        every = Solver(shared, engine="naive", **rules).solve_many(puzzles)
        for result, whole in zip(
            Solver(shared, top=top, engine="naive", **rules).solve_many(puzzles), every, strict=True
        ):
            expected = likeliest(result.puzzle.grid, shared or result.puzzle.words, top, "boggle" in rules, **plain)
            assert [(match.word, match.path, match.direction) for match in result.matches] == expected, seed
            assert result.missing == whole.missing
            assert result.score == (sum(len(word) // 5 + 1 for word, *_ in expected) if "boggle" in rules else None)


def test_search_ranks_too():
    grids = np.frombuffer(b"CATFISHDOGXXXX" + b"CATXXXXXXXXXXX", np.uint8).reshape(2, 2, 7)
    found = Solver(["cat", "dog", "catfish"], top=5).search(grids)
    assert (found.puzzle.tolist(), found.word.tolist()) == ([0, 0, 1], [2, 1, 0])


def test_a_puzzle_with_too_much_to_rank_fails_alone(monkeypatch):
    monkeypatch.setattr(placements, "MOST_CELLS", 50)
    results = Solver(["aaa", "aa"], top=2).solve_many([["AAAX"], ["A" * 9] * 9, ["AAX"]])
    assert [result.count or "to rank" in result.error for result in results] == [1, True, 1]


def test_a_dictionary_gives_common_words_first_and_no_short_ones():
    solver = Solver(["zzyzx"], dictionary="ru", top=2, engine="aho-corasick")
    assert solver.words[0] == "zzyzx"
    assert [match.word for match in solver.solve(["ЧТОЪЪЪ", "ЪЪЪЪЪЪ", "ЪЪЪДОМ"]).matches] == ["что", "дом"]
    assert (solver.solve(["НЕЪ"]).matches, solver.solve(["НЕЪ"]).missing) == ([], ["zzyzx"])
    assert fastsearch.solve(["НЕЪ"], dictionary="RU", min_length=2, top=1).matches[0].word == "не"
    with pytest.raises(UsageError, match="en, es"):
        Solver(dictionary="../en")


@pytest.mark.parametrize(
    ("grid", "word", "rules", "letters"),
    [
        (["C?T"], "cat", {}, "CAT"),
        (["cut"], "c?t", {}, "CUT"),
        (["C?T"], "c?t", {}, "C?T"),
        (["TCU"], "c?t", {"wrap": "both"}, "CUT"),
        (["CU", "XT"], "cu?", {"path": "bend", "directions": "E,S"}, "CUT"),
        ([["QU", "I", "T"]], "?ui?", {}, "QUIT"),
        (["QIT"], "q?it", {"boggle": True}, "QUIT"),
        (["ICECREAM"], "Ice cr??m", {}, "ICE CREAM"),
        (["STRASSEN"], "straße?", {}, "STRASSEN"),
        (["CAFÉ"], "caf?", {"ignore_accents": True}, "CAFÉ"),
        (["किताब"], "?ताब", {}, "किताब"),
        (["STORM"], "st.rm", {"wildcard": "."}, "STORM"),
        (["CAT"], "cXt", {"wildcard": "x"}, "CAT"),
    ],
)
def test_letters(grid, word, rules, letters):
    result = fastsearch.solve(grid, [word], **{"wildcard": "?", "directions": "E", "engine": "naive", **rules})
    assert [match.letters for match in result.matches] == [letters]


@pytest.mark.parametrize(
    ("text", "size", "boggle", "grid"),
    [
        ("CAT/DOG/", None, False, ("CAT", "DOG")),
        ("C A T / D O G", None, False, ("CAT", "DOG")),
        ("-----/-eat-", None, False, ("-----", "-eat-")),
        ("QU,A/B,C", None, False, (("QU", "A"), "BC")),
        ("ABCDEF", (2, 3), False, ("ABC", "DEF")),
        ("ABCDEFGHI", None, False, ("ABCDEFGHI",)),
        ("ABCDQuFGHI", None, True, ("ABC", "DQF", "GHI")),
    ],
)
def test_a_typed_grid(text, size, boggle, grid):
    assert typed_puzzle(text, size, boggle).grid == grid


@pytest.mark.parametrize(("text", "size"), [("", None), ("CAT/DO", None), ("CAT//DOG", None), ("CAT", (2, 2))])
def test_a_mistyped_grid(text, size):
    with pytest.raises(InputError, match=r"^--grid: "):
        typed_puzzle(text, size, False)


@pytest.mark.parametrize("typed", ["CAT/XXX/DOG", "CAT XXX DOG", "CAT, XXX, DOG", "C A T/X X X/D O G"])
def test_a_typed_grid_takes_any_separator(typed):
    assert typed_puzzle(typed, None, False).grid == ("CAT", "XXX", "DOG")
