import random

import pytest

from fastsearch.puzzle.cells import to_grid
from fastsearch.puzzle.near_misses import NearMissFinder, describe
from fastsearch.puzzle.rules import Rules
from tests import oracle


def near_misses(grid, word, rules, most=3):
    return NearMissFinder(grid, rules).find(word, most)


def hints(grid, word, **rules):
    return [describe(miss, 0) for miss in near_misses(to_grid(grid), word, Rules.of(**rules))]


@pytest.mark.parametrize(
    ("grid", "word", "rules", "expected"),
    [
        (["CATX", "XDUG"], "dog", {}, ["from (1, 1) going E: (1, 2) holds U, not O"]),
        (["regix"], "tiger", {}, ["from (0, 4) going W: (0, 4) holds x, not t"]),
        (["regix"], "tiger", {"directions": "forward"}, []),
        (["-eat-"], "beat", {}, []),
        (["AX"], "at", {}, []),
        (["LEXEL"], "level", {}, ["from (0, 0) going E: (0, 2) holds X, not V"]),
        (["NINO"], "niño", {}, ["from (0, 0) going E: (0, 2) holds N, not Ñ"]),
        (["STRAXE"], "Straße", {}, ["from (0, 0) going E: (0, 4) holds X, not SS"]),
        (["STRAXSE"], "Straße", {}, ["from (0, 0) going E: (0, 4) holds X, not S"]),
        ([["QO", "I", "Z"]], "quiz", {}, ["from (0, 0) going E: (0, 0) holds QO, not QU"]),
        ([["D", "", "G"]], "dog", {}, []),
        (["किलाब"], "किताब", {}, ["from (0, 0) going E: (0, 1) holds ला, not ता"]),
        (["ERTIX"], "tiger", {"wrap": "both"}, ["from (0, 2) going E: (0, 4) holds X, not G"]),
        (["AB"], "abax", {"wrap": "both"}, []),
        (["TI", "EX", "R-"], "tiger", {"path": "bend"}, ["from (0, 0) to (2, 0): (1, 1) holds X, not G"]),
    ],
)
def test_cases(grid, word, rules, expected):
    assert hints(grid, word, **rules) == [f"near miss {hint}" for hint in expected]


@pytest.mark.parametrize("wrap", ["none", "horizontal", "vertical", "both"])
def test_near_misses_are_the_occurrences_of_the_misspelt_word(wrap):
    chance = random.Random(wrap)
    for _ in range(60):
        columns = chance.randint(1, 5)
        grid = [chance.choices(["a", "b", "c", ""], [5, 5, 5, 1], k=columns) for _ in range(chance.randint(1, 5))]
        word = "".join(chance.choices("abc", k=chance.randint(3, 5)))
        slips = {word[:at] + letter + word[at + 1 :] for at in range(len(word)) for letter in "abc"} - {word}
        expected = {frozenset(cells) for _, cells, _ in oracle.occurrences(grid, slips, wrap=wrap)}
        found = near_misses(to_grid(grid), word, Rules.of(wrap=wrap), most=1000)
        assert {frozenset(miss.path) for miss in found} == expected


def test_the_far_corner_of_a_large_grid_is_searched():
    grid = ("X" * 700,) * 699 + ("X" * 695 + "TIGOR",)
    assert [miss.wrong for miss in near_misses(grid, "tiger", Rules.of())] == [(699, 698)]


def test_a_hard_bending_board_is_given_up():
    """The near miss is there in both, but the larger hides it behind endless paths of A."""
    word, rules = "b" + "a" * 20 + "cde", Rules.of(path="bend")
    easy = ("B" + "A" * 20 + "CDX",)
    hard = ("BAAAAAA-" + "-" * 16, *["AAAAAAA-" + "-" * 16] * 6, "-" * 24, *easy)
    assert [miss.wrong for miss in near_misses(easy, word, rules)] == [(0, 23)]
    assert near_misses(hard, word, rules) == []
