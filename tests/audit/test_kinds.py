"""What a record says of itself, its cells, and the findings that span a collection."""

import json
import random

import numpy as np
import pytest

import fastsearch
from fastsearch import Puzzle
from fastsearch.audit.findings import Finding
from fastsearch.puzzle.near_misses import NearMissFinder
from fastsearch.puzzle.rules import Rules

CAT = {"word": "cat", "row": 0, "column": 0}
SPANISH = {"grid": ["GATOZQ", "PÚTAQZ", "PERROZ", "CONEJO"], "words": ["gato", "perro", "conejo"]}


def found(record, **options):
    (verdict,) = fastsearch.check([{"grid": ["CATZ", "QGOD"], "words": ["cat", "dog"]} | record], **options)
    assert verdict.error is None
    return [f"{finding.kind} {finding.word or finding.cell}" for finding in verdict.findings]


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"directions": ["E", "S"]}, ["wrong-direction dog"]),
        ({"Directions": "forward"}, ["wrong-direction dog"]),
        ({"directions": ["right", "down-left"]}, ["wrong-direction dog"]),
        ({"directions": [[0, -1]]}, ["wrong-direction cat"]),
        ({"directions": "horizontal"}, []),
        ({"directions": "Circle each word"}, []),
        ({"directions": []}, []),
        ({"grid": ["EYE", "AQZ"], "words": ["eye", "a"], "directions": ["W"]}, []),
        ({"grid": ["CATQTAC"], "words": ["cat"], "directions": ["E"]}, ["repeated cat"]),
        ({"key": [CAT]}, ["unkeyed dog"]),
        ({"key": [CAT | {"path": [[0, 0], [0, 1], [0, 2]]}]}, ["unkeyed dog"]),
        ({"key": []}, ["unkeyed cat", "unkeyed dog"]),
        ({"key": {"DOG": [1, 3], "C-at": [0, 0]}}, []),
        ({"grid": ["CAT7", "\ufffdGOD"]}, ["odd-cell 7", "odd-cell \ufffd"]),
        ({"grid": [["C", "A", "T", ""], "-GOD", "....", "ÑÑ'Ñ"]}, []),
        ({"grid": ["R2D2", "Q2Z7"], "words": ["R2-D2"]}, []),
        ({"grid": ["R2D2Q", "QJZ7Z"], "words": ["R2-D2"]}, ["odd-cell 7"]),
        ({"grid": ["CAT7", "QGOD"], "message": "7 up"}, []),
        ({"grid": ["1234", "567+"], "words": ["123"]}, []),
        ({"grid": ["CATZ", "TIHS"], "words": ["cat"]}, ["banned shit"]),
        ({"grid": ["CATZ", "SHÍT"], "words": ["cat"]}, ["banned shit"]),
        ({"grid": ["CATZZ", "GRASS"], "words": ["cat"]}, ["banned ass"]),
        ({"grid": ["CATZZ", "GRASS"], "words": ["cat"], "bonus": ["grass"]}, []),
        ({"grid": ["CAT", "XXX"], "words": ["cat"]}, []),
        (SPANISH, ["banned puta"]),
        (SPANISH | {"language": "en"}, []),
        (SPANISH | {"words": ["gato"], "lang": "es-MX"}, ["banned puta"]),
        (SPANISH | {"words": ["gato"], "language": ["de", "es"]}, ["banned puta"]),
        ({"grid": ["CREME"], "words": ["crème"]}, ["missing crème"]),
        ({"grid": ["CREME"], "words": ["crème"], "ignore_accents": True}, []),
    ],
)
def test_a_record(record, expected):
    assert found(record) == expected


def test_the_options_overrule_the_record():
    record = {"grid": ["CATZ", "TIHS", "HURE", "PUTA"], "words": ["cat"], "language": "es"}
    assert found(record) == ["banned shit", "banned puta"]
    assert found(record, language="de") == ["banned shit", "banned hure"]
    assert found(record, language=["de", "es"], ban=["Shit"]) == ["banned Shit", "banned hure", "banned puta"]
    assert found(record, clean=False) == found(record, ignore=["banned"]) == []


def test_each_puzzle_of_a_batch_has_its_own_language_and_accents():
    records = [SPANISH | {"language": "en"}, SPANISH, {"grid": ["PUTA"], "words": ["pút"], "ignore_accents": True}] * 2
    assert [verdict.sound for verdict in fastsearch.check(records, ignore="duplicate")] == [True, False, True] * 2


def test_directions_from_python_may_be_an_array():
    puzzles = [Puzzle([row], ["cat"], meta={"directions": np.array(["E", "S"])}) for row in ("CATZ", "TACQ")]
    assert [verdict.sound for verdict in fastsearch.check(puzzles)] == [True, False]


def test_a_line_left_out_of_a_list():
    puzzle = Puzzle(["CAT"], ["cat"])
    puzzle._unread = ("Copper beech",)
    assert next(fastsearch.check(puzzle)).findings == [Finding("unread", "Copper beech")]


@pytest.mark.parametrize("jobs", [1, 2])
def test_duplicates_are_found_across_batches(jobs):
    chance = random.Random(1)
    grids = [["".join(chance.choices("BDGLMR", k=5)) for _ in range(4)] for _ in range(700)]
    grids[600], grids[650] = ["".join(row).lower() for row in zip(*grids[3], strict=True)], grids[3][::-1]
    puzzles = [Puzzle(grid, ["x"], id=f"p{number % 699}") for number, grid in enumerate(grids)]
    verdicts = enumerate(fastsearch.check(puzzles, ignore="missing", jobs=jobs))
    repeats = [(number, finding.kind, finding.of) for number, verdict in verdicts for finding in verdict.findings]
    assert repeats == [(600, "duplicate", "p3"), (650, "duplicate", "p3"), (699, "duplicate-id", None)]


def test_duplicates_are_found_across_files(call):
    files = {
        "a.txt": "Grid:\nCATZ\nQDOG\nWords:\ncat\n",
        "b.json": json.dumps({"grid": ["ZTAC", "GODQ"], "words": ["dog"]}),
    }
    run = call("check", "a.txt", "b.json", files=files)
    assert (run.status, "duplicate  the grid repeats that of a.txt#1" in run.out) == (1, True)


@pytest.mark.parametrize("compiled", [False, True])
def test_near_misses_in_bulk_are_those_of_the_finder(compiled, use_kernels):
    use_kernels(compiled)
    chance, count = random.Random(2), 0
    for directions in ("all", "W,S,NE"):
        sizes = [(chance.randint(1, 5), chance.randint(1, 5)) for _ in range(150)]
        grids = [
            [["A", *chance.choices(["A", "b", "É", "", "-"], [4, 4, 3, 1, 1], k=c)] for _ in range(r)] for r, c in sizes
        ]
        puzzles = [Puzzle(grid, ["".join(chance.choices("abé", k=n)) for n in (2, 3, 4, 5)]) for grid in grids]
        for verdict in fastsearch.check(puzzles, directions=directions, engine="naive", clean=False):
            finder = NearMissFinder(verdict.puzzle.grid, Rules.of(directions=directions))
            for finding in (finding for finding in verdict.findings if finding.kind == "missing"):
                assert list(finding.near_misses) == finder.find(finding.word)
                count += len(finding.near_misses) == 3
    assert count > 30
