"""The public names, used as docs/python.md describes them."""

import io
from itertools import islice, repeat

import numpy as np
import pytest

import fastsearch


def test_every_public_name_can_be_imported():
    assert all(getattr(fastsearch, name) is not None for name in fastsearch.__all__)
    assert not hasattr(fastsearch, "Searcher")


def test_solve():
    result = fastsearch.solve(["-eat-", "--x--"], ["eat", "dog"])
    assert result.matches == [fastsearch.Match("eat", 0, 1, 0, 3, "E", ((0, 1), (0, 2), (0, 3)))]
    assert (result.missing, result.count, result.leftover) == (["dog"], 1, "x")


@pytest.mark.parametrize("rows", [["XXX\r\n", "CAT\n"], ["XXX", "CAT", ""]])
def test_rows_may_come_straight_from_a_file(rows):
    assert fastsearch.solve(rows, ["cat"]).puzzle.grid == ("XXX", "CAT")


def test_solve_many_is_lazy_and_goes_on_after_a_bad_puzzle():
    solver = fastsearch.Solver(["cat"])
    assert [result.count for result in islice(solver.solve_many(repeat(["CAT"])), 3)] == [1, 1, 1]
    assert [bool(result.error) for result in solver.solve_many([["CAT"], ["CAT", "X"], "TAC"])] == [
        False,
        True,
        False,
    ]


def test_a_file_is_solved_for_its_own_words(tmp_path):
    (tmp_path / "book.txt").write_text("CAT\nGOD\n\nCAT\nDOG\n")
    (result,) = fastsearch.Solver().solve_many(fastsearch.read(tmp_path / "book.txt"))
    assert [(match.word, match.direction) for match in result.matches] == [("CAT", "E"), ("DOG", "W")]


def test_search_gives_columns_for_any_layout_of_array():
    grids = np.frombuffer(b"CATXXXXXXTAC", np.uint8).reshape(2, 2, 3)
    found = fastsearch.Solver(["dog", "cat"]).search(grids[::-1])
    columns = found.puzzle, found.word, found.row, found.column, found.direction
    assert [column.tolist() for column in columns] == [[0, 1], [1, 1], [1, 0], [2, 0], [1, 0]]
    assert len(fastsearch.Solver(["cat"]).search(grids[:0])) == 0


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: fastsearch.solve(["CAT"], "cat"), fastsearch.UsageError),
        (lambda: fastsearch.solve(["CAT", "X"], ["cat"]), fastsearch.InputError),
        (lambda: fastsearch.solve(["CAT"]), fastsearch.InputError),
        (lambda: fastsearch.Solver(["cat"], engine="fast"), fastsearch.UsageError),
        (lambda: fastsearch.Solver(["cat"]).search(np.zeros((2, 2), np.uint8)), fastsearch.UsageError),
        (lambda: fastsearch.solve(__file__, ["cat"]), fastsearch.UsageError),
        (lambda: fastsearch.read(io.StringIO("CAT")), fastsearch.UsageError),
        (lambda: fastsearch.read_words("no such file"), fastsearch.InputError),
    ],
)
def test_a_wrong_call_raises(call, error):
    with pytest.raises(error):
        call()
