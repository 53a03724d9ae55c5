"""Calls from Python, as a service or a search loop makes them. The unit of work is a puzzle."""

import fastsearch
from benchmarks.workloads import dictionary, own_lists, random_grids
from fastsearch import Solver


def as_rows(grids):
    return [[row.tobytes().decode() for row in grid] for grid in grids]


def test_only_the_scores_of_many_boards(in_turns, scale):
    array = random_grids(int(20_000 * scale), 4, 4)
    boards, solver = as_rows(array), Solver(dictionary(3)[:: 1 if scale == 1 else 20], boggle=True)
    calls = {
        "search": lambda: len(solver.search(array)),
        "solve_many": lambda: [result.score for result in solver.solve_many(boards)],
    }
    calls["search"]()
    found = in_turns("calls: Boggle boards", calls, len(boards), 5)
    assert found["solve_many"][-5:] == [solver.solve(board).score for board in boards[-5:]]
    assert found["search"] == sum(result.count for result in solver.solve_many(boards))


def test_a_dictionary_again(in_turns, scale):
    grids, solver = as_rows(random_grids(max(2, int(300 * scale)), 12, 12)), Solver(dictionary="en")
    calls = {
        "a kept Solver": lambda: sum(len(solver.solve(grid).matches) for grid in grids),
        "solve": lambda: sum(len(fastsearch.solve(grid, dictionary="en").matches) for grid in grids),
    }
    for call in calls.values():
        call()
    assert len(set(in_turns("calls: dictionary='en'", calls, len(grids), 5).values())) == 1


def test_one_small_puzzle(earlier, in_turns, scale):
    grids, lists = own_lists(max(2, int(2000 * scale)), 12, 12)
    names = {"puzzles": list(zip(as_rows(grids), lists, strict=True))}
    expression = "[match for grid, words in puzzles for match in fastsearch.solve(grid, words).matches]"
    calls = {"solve": lambda: len(eval(expression, names | {"fastsearch": fastsearch}))}
    calls["solve"]()
    calls |= {old.name: old.call(expression, **names) for old in earlier}
    found = in_turns("calls: one 12x12 puzzle", calls, len(grids), 7)
    assert set(found.values()) == {len(Solver(engine="aho-corasick").search(grids, lists))}
