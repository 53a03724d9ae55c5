"""The public names, used as docs/python.md describes them."""

import dataclasses
import json
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, repeat
from xml.etree import ElementTree

import numpy as np
import pandas
import polars
import pyarrow
import pytest

import fastsearch
from tests.reports.test_reports import random_job, report

RECORDS = [
    {"id": "a", "grid": ["CATX", "XGOD"], "words": ["cat", "dog"], "level": 2},
    {"id": "b", "grid": ["TAC", "XXX"], "words": ["cat", "emu"], "level": 3},
]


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


@pytest.mark.parametrize("make", [list, iter, pandas.DataFrame, polars.DataFrame, pyarrow.Table.from_pylist])
def test_dicts_and_frames_are_puzzles(make):
    results = list(fastsearch.Solver().solve_many(make(RECORDS)))
    assert [(one.id, one.missing, one.puzzle.meta) for one in results] == [
        ("a", [], {"level": 2}),
        ("b", ["emu"], {"level": 3}),
    ]
    assert fastsearch.Solver().table(make(RECORDS), keep=["level"])["level"].to_pylist() == [2, 2, 3]
    assert [len(verdict.findings) for verdict in fastsearch.check(make(RECORDS))] == [0, 1]


def test_one_record_in_any_form_is_one_puzzle():
    frame, solver = pandas.DataFrame(RECORDS), fastsearch.Solver()
    expected = solver.solve(fastsearch.Puzzle(RECORDS[0]["grid"], ["cat", "dog"], id="a"))
    assert [solver.solve(one) for one in (RECORDS[0], frame.iloc[0], frame[:1])] == [expected] * 3
    assert list(solver.solve_many(RECORDS[0])) == [expected]
    assert [result.count for result in fastsearch.Solver(["cat"]).solve_many(frame["grid"])] == [1, 1]


def test_a_bad_record_keeps_its_id():
    (result,) = fastsearch.Solver().solve_many([{"id": 7, "grid": ["AB", "C"]}])
    assert result.id == "7"
    assert "row 2" in result.error


@pytest.mark.parametrize("make", [pandas.DataFrame, polars.DataFrame, pyarrow.table])
def test_a_frame_of_words_gives_its_words(make):
    for words in (make({"animal": ["cat"]}), make({"n": [1], "Word": ["cat"]}), make({"a": ["cat"], "b": [1]})["a"]):
        assert fastsearch.Solver(words).words == ["cat"]


def test_to_dict_is_the_record():
    for seed in range(20):
        puzzles, words, rules, _ = random_job(seed)
        words = [*words, *map(str, range(seed * 9))] if words else None
        rules |= {"engine": "naive", **({"wildcard": "b"} if seed % 3 == 0 else {})}
        records = map(json.loads, report("jsonl", puzzles, words, **rules).split(b"\n")[:-1])
        results = fastsearch.Solver(words, **rules).solve_many(puzzles)
        assert [json.dumps(result.to_dict()) for result in results] == list(map(json.dumps, records))


def test_a_solver_and_its_results_can_be_pickled():
    solver = fastsearch.Solver(iter(["cat", "dog"]), directions=iter("W"), engine="aho-corasick")
    result = solver.solve(RECORDS[0])
    assert result.missing == ["cat"]
    assert pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(solver)).solve(RECORDS[0]))) == result


def test_a_results_fields_are_the_same_in_any_order_of_reading():
    grids = [["CAT" * (number % 5) + "X", "X" * (3 * (number % 5) + 1)] for number in range(300)]
    solver = fastsearch.Solver(["cat", "tac", "dog"], engine="naive")
    in_order = [dataclasses.replace(result) for result in solver.solve_many(grids)]
    assert list(solver.solve_many(grids))[::-1] == in_order[::-1]
    assert [result.count for result in solver.solve_many(grids)] == [2 * (number % 5) for number in range(300)]
    assert [len(result.matches) for result in in_order] == [2 * (number % 5) for number in range(300)]
    assert (in_order[0].missing, in_order[1].missing, in_order[1].id) == (["cat", "tac", "dog"], ["dog"], "#2")
    assert not hasattr(solver.solve(grids[0]), "nothing")


@pytest.mark.parametrize(
    "call", [fastsearch.solve, fastsearch.Solver, lambda given, **rules: list(fastsearch.check([given], **rules))]
)
def test_an_unknown_keyword_is_named(call):
    with pytest.raises(fastsearch.UsageError, match=r"^unknown keyword argument 'wrapp'; did you mean 'wrap'"):
        call(["CAT"], wrapp="both")


def test_render_names_an_unknown_keyword(tmp_path):
    with pytest.raises(TypeError, match=r"^render\(\) got an unexpected keyword argument 'papr'"):
        fastsearch.render([], tmp_path / "book.html", papr="a4")


@pytest.mark.parametrize("rules", [{}, {"wrap": "both"}, {"path": "bend"}, {"wildcard": "?"}], ids=str)
def test_threads_may_share_a_solver(rules, use_kernels):
    use_kernels(True)
    arrays = np.random.default_rng(0).integers(65, 69, (24, 40, 6, 6), np.uint8)
    words = ["abc", "dada", "cabba"]
    shared = fastsearch.Solver(words, engine="per-cell", **rules)
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(lambda grids: shared.search(grids).row.tolist(), arrays))
    alone = fastsearch.Solver(words, engine="per-cell", **rules)
    assert together == [alone.search(grids).row.tolist() for grids in arrays]


def test_a_notebook_gets_a_picture():
    result = fastsearch.solve(RECORDS[0])
    for shown in (result, result.puzzle):
        assert ElementTree.fromstring(shown._repr_svg_()).tag.endswith("svg")
    (failed,) = fastsearch.Solver().solve_many([["AB", "C"]])
    assert failed._repr_svg_() is failed.puzzle._repr_svg_() is None


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: fastsearch.solve(["CAT"], "cat"), fastsearch.UsageError),
        (lambda: fastsearch.solve(["CAT", "X"], ["cat"]), fastsearch.InputError),
        (lambda: fastsearch.solve(["CAT"]), fastsearch.InputError),
        (lambda: fastsearch.Solver(["cat"], engine="fast"), fastsearch.UsageError),
        (lambda: fastsearch.Solver(["cat"]).search(np.zeros((2, 2), np.uint8)), fastsearch.UsageError),
        (lambda: fastsearch.solve(__file__, ["cat"]), fastsearch.UsageError),
        (lambda: fastsearch.solve(pandas.DataFrame(RECORDS)), fastsearch.UsageError),
        (lambda: fastsearch.solve({"id": "no grid"}, ["cat"]), fastsearch.InputError),
        (lambda: fastsearch.Solver(pandas.DataFrame({"cat": ["a"], "dog": ["b"]})), fastsearch.UsageError),
        (lambda: fastsearch.Solver().table(RECORDS, leftover=True), fastsearch.UsageError),
        (lambda: fastsearch.read_words("no such file"), fastsearch.InputError),
    ],
)
def test_a_wrong_call_raises(call, error):
    with pytest.raises(error):
        call()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_child_forked_while_another_thread_builds_the_index_goes_on():
    script = """
import os, signal, threading
from fastsearch import Solver
from fastsearch.engines.aho_corasick import AhoCorasick

parent, building, forked, build = os.getpid(), threading.Event(), threading.Event(), AhoCorasick.build

def held_up(engine):
    if os.getpid() == parent:
        building.set()
        forked.wait()
    build(engine)

AhoCorasick.build, solver, grid = held_up, Solver(["cat", "dog", "emu"]), ["CAT" * 10] * 30
threading.Thread(target=solver.solve, args=[grid], daemon=True).start()
assert building.wait(30)
if not os.fork():
    signal.alarm(30)
    print(solver.solve(grid).count, flush=True)
    os._exit(0)
forked.set()
os.wait()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert int(done.stdout) == fastsearch.solve(["CAT" * 10] * 30, ["cat"]).count
