"""Cases that the property test does not make: other rules, letter case, and what cannot be mended."""

import pytest

import fastsearch
from fastsearch import KeyEntry, Puzzle


def fixed(grid, words, key=None, meta=None, **options):
    (repair,) = fastsearch.fix(Puzzle(grid, words, key=key, meta=meta), **options)
    assert repair.sound == next(fastsearch.check(repair.puzzle, **options)).sound
    return repair


@pytest.mark.parametrize(
    ("grid", "words", "options", "expected"),
    [
        (["catz", "zdug"], ["cat", "DOG"], {}, ["catz", "zdog"]),
        (["CATz", "zDUG"], ["cat", "dog"], {}, ["CATz", "zDOG"]),
        (["CAT", "d?g"], ["CAT", "dOg"], {"exact": True}, ["CAT", "dOg"]),
        (["IŞZK", "KZLİ"], ["ışık", "kili"], {}, ["IŞIK", "KİLİ"]),
        (["CRXME"], ["crème"], {"ignore_accents": True}, ["CREME"]),
        (["STRAZSE"], ["Straße"], {}, ["STRASSE"]),
        (["STUP", "ZQZQ"], ["stop", "pots"], {}, ["STOP", "ZQZQ"]),
        (["GERZTU", "QQZZQQ"], ["tiger"], {"wrap": "horizontal"}, ["GERZTI", "QQZZQQ"]),
        (["TIZ", "RUG"], ["tiger"], {"path": "bend", "clean": False}, ["TIZ", "REG"]),
        ([["QU", "E", "Z", "N"]], ["queen"], {}, [("QU", "E", "E", "N")]),
        (["CATQTAC", "DUGZZZZ"], ["cat", "dog", "emu"], {"ignore": "repeated,missing"}, ["CATQTAC", "DUGZZZZ"]),
        (["CATQTAC", "DUGZZZZ"], ["cat", "dog"], {"ignore": "repeated"}, ["CATQTAC", "DOGZZZZ"]),
    ],
)
def test_one_right_answer(grid, words, options, expected):
    repair = fixed(grid, words, **options)
    assert (list(repair.puzzle.grid), repair.error) == (expected, None)


@pytest.mark.parametrize(
    ("grid", "words", "options", "cells"),
    [
        (["CATFISH", "ZQZQZQZ", "QZQAZQZ"], ["cat", "catfish"], {}, 2),
        (["CATQ", "HECK"], ["cat"], {"ban": ["heck"]}, 1),
        (["GATOZQ", "PÚTAQZ", "PERROZ", "CONEJO"], ["gato", "perro", "conejo"], {}, 1),
        (["SEASSOIL", "ZQJKZQJK", "KJQSOIZK"], ["seas", "soil"], {}, 2),
        (["GERZTI", "HECKQZ", "QJQJQJ"], ["tiger", "owl"], {"wrap": "both", "ban": ["heck"]}, 3),
        (["CAZ", "TTQ"], ["cat"], {"boggle": True}, 1),
    ],
)
def test_the_fewest_cells(grid, words, options, cells):
    repair = fixed(grid, words, **options)
    assert (len(repair.changes), repair.error) == (cells, None)


def test_the_key_settles_which_copy_stays_and_where_a_word_was():
    for column, direction in ((0, "E"), (6, "W")):
        key = [KeyEntry("cat", 0, column, direction), KeyEntry("dog", 1, column, direction), KeyEntry("emu", 0, 0)]
        repair = fixed(["CATQTAC", "DUGZGUD"], ["cat", "dog"], key)
        assert [(entry.word, entry.column) for entry in repair.puzzle.key] == [("cat", column), ("dog", column)]


def test_a_message_that_is_not_hidden_is_not_written():
    repair = fixed(["ZQJKZQ", "KJDUGZ"], ["dog"], meta={"message": "Well done!", "bonus": ["double points"]})
    assert repair.changes == [fastsearch.Change(1, 3, "U", "O")]


@pytest.mark.parametrize(
    ("grid", "words", "cause"),
    [
        (["CUTZ", "ZDOG"], ["cat", "crocodile"], "'crocodile' fits nowhere"),
        (["CAT", "---"], ["cat", "dog"], "no sound grid was found for missing: dog"),
        (["CUTZ"], ["cat", "Cat"], "--ignore listed-twice mends the rest"),
    ],
)
def test_what_cannot_be_mended_is_left_as_it_was(grid, words, cause):
    repair = fixed(grid, words)
    assert (list(repair.puzzle.grid), repair.changes, cause in repair.error) == (grid, [], True)


def test_a_puzzle_is_not_mended_into_a_duplicate():
    grids = [["CATZ", "QDOG"], ["CATZ", "QDUG"], ["HENZ", "TIHS"], ["HENZ", "TIHS"], ["AB", "C"]]
    lists = [["cat", "dog"]] * 2 + [["hen"]] * 3
    repairs = list(fastsearch.fix({"grid": grid, "words": words} for grid, words in zip(grids, lists, strict=True)))
    assert [(len(repair.changes), repair.sound) for repair in repairs] == [
        (0, True),
        (0, False),
        (1, True),
        *[(0, False)] * 2,
    ]
    assert "repeats that of #1" in repairs[1].error and "repeats that of #3" in repairs[3].error


def test_the_seed_alone_decides_whether_or_not_kernels_are_compiled(use_kernels):
    puzzles = [Puzzle([f"CAT{letter}TAC", "ZSHITQJ", "BDKLMNP"], ["cat", "owl"]) for letter in "BDK"]

    def grids(compiled, some, seed):
        use_kernels(compiled)
        return [repair.puzzle.grid for repair in fastsearch.fix(some, seed=seed, engine="naive")]

    assert grids(True, puzzles, 1)[1:] == grids(False, puzzles[1:], 1) != grids(True, puzzles[1:], 2)
