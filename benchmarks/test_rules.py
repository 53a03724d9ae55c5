"""Each rule beside the plain search, on one thread, and the inputs whose cost could outgrow the job."""

import json
from functools import partial

import numpy as np
import pytest

from benchmarks.processes import FASTSEARCH, peak_megabytes, run, totals, write_words
from benchmarks.workloads import Workload, dictionary, grids_text
from fastsearch import Solver
from fastsearch.packed.batch import Batch, array_batches
from fastsearch.puzzle.rules import Rules
from fastsearch.run.searcher import Searcher
from fastsearch.support import limits


def counter(batches, words, engine="auto", **rules):
    """A search of ready batches that gives its count. It has run once, so its index is built."""
    searcher = Searcher(words, Rules.of(**rules), engine)
    searcher.expect(sum(len(batch.cells) for batch in batches))

    def search():
        return sum(len(solved.hits) for solved in searcher.solve(batches, "paths"))

    search()
    return search


@pytest.mark.parametrize("size", [Workload(40_000, 15, 1000), Workload(1, 2000, 1000)], ids=str)
def test_wrapping(size, in_turns, scale):
    grids, words = size.make(scale)
    batches = list(array_batches(grids))
    searches = {"plain": counter(batches, words), "--wrap both": counter(batches, words, wrap="both")}
    found = in_turns(f"rules: {size.grids:,} of {size.side}x{size.side}", searches, grids.size, 11)
    assert found == {
        "plain": counter(batches, words, "aho-corasick")(),
        "--wrap both": counter(batches, words, "aho-corasick", wrap="both")(),
    }


def respelled(batches, cells):
    """The same grids, with the code 128 + i for the letter i, or for a random one of the cells that stand for it."""
    random, copies = np.random.default_rng(0), len(cells) // 26
    for batch in batches:
        codes = 128 + batch.cells - ord("A") + 26 * random.integers(0, copies, len(batch.cells), np.uint8)
        yield Batch(codes.astype(np.uint8), batch.rows, batch.columns, batch.ids, batch.locations, cells)


def test_cells_and_alphabets(in_turns, scale):
    grids, words = Workload(40_000, 15, 1000).make(scale)
    batches, letters = list(array_batches(grids)), [chr(ord("A") + place) for place in range(26)]
    # Armenian and Cyrillic letters, two for each Latin one.
    many = [chr(first + place) for first in (0x531, 0x410) for place in range(26)]
    mixed = [
        "".join(many[ord(letter) - ord("A") + 26 * ((number + place) % 2)] for place, letter in enumerate(word))
        for number, word in enumerate(words)
    ]
    jobs = {
        "plain": (batches, words),
        "cells QU and TH": (list(respelled(batches, [{"Q": "QU", "H": "TH"}.get(one, one) for one in letters])), words),
        "52 letters": (list(respelled(batches, many)), mixed),
    }
    found = in_turns("rules: cells of 15x15 grids", {name: counter(*job) for name, job in jobs.items()}, grids.size, 11)
    assert found == {name: counter(*job, "aho-corasick")() for name, job in jobs.items()}


def test_bending(earlier, in_turns, scale):
    grids, words = Workload(2000, 15, 1000).make(scale)
    solver = Solver(words, path="bend")
    searches = {"auto": lambda: len(solver.search(grids))}
    searches["auto"]()
    searches |= {old.name: old.searcher(grids, words, path="bend") for old in earlier}
    assert len(set(in_turns("rules: --path bend, 15x15 grids", searches, len(grids), 5).values())) == 1
    assert len(solver.search(grids[:2])) == len(Solver(words, path="bend", engine="naive").search(grids[:2]))


def test_a_list_that_a_file_shares(in_turns, scale, tmp_path):
    grids, _ = Workload(3000, 15, 20).make(scale)
    words = dictionary()[:: 11 if scale == 1 else 1000][:20_000]
    puzzles = [{"grid": [row.tobytes().decode() for row in grid]} for grid in grids]
    (tmp_path / "own.json").write_text(json.dumps({"words": words, "puzzles": puzzles}))
    (tmp_path / "bare.json").write_text(json.dumps(puzzles))
    inputs = {
        "in the file": [tmp_path / "own.json"],
        "with -w": [tmp_path / "bare.json", "-w", write_words(tmp_path / "words.txt", words)],
    }
    solve = [*FASTSEARCH, "solve", "--no-missing", "-o"]
    runs = {name: partial(run, *solve, tmp_path / f"{name}.jsonl", *given) for name, given in inputs.items()}
    runs["with -w"]()
    in_turns(f"costs: {len(grids):,} puzzles that share {len(words):,} words", runs, len(grids), 5)
    expected = len(grids), len(Solver(words, engine="aho-corasick").search(grids))
    assert {totals(tmp_path / f"{name}.jsonl") for name in runs} == {expected}


@pytest.mark.parametrize("first", [False, True], ids=["aaa...ab", "a, aa, ... with --first"])
def test_a_grid_of_one_letter(first, request, in_turns, scale, tmp_path):
    side = max(20, int(1000 * scale))
    words = ["a" * length for length in range(1, side + 1)] if first else ["a" * (side - 1) + "b"]
    (tmp_path / "grid.txt").write_bytes(grids_text(np.full((1, side, side), ord("A"), np.uint8)))
    solve = [*FASTSEARCH, "solve", tmp_path / "grid.txt", "-w", write_words(tmp_path / "words.txt", words)]
    engines = ["auto", "per-cell" if first else "aho-corasick-jit"]
    runs = {
        name: partial(run, *solve, *["--first"] * first, "--engine", name, "-o", tmp_path / f"{name}.jsonl")
        for name in engines
    }
    for solve_once in reversed(runs.values()):
        solve_once()
    in_turns(f"costs: {side}x{side} of A, {request.node.callspec.id}", runs, 1, 5)
    assert {totals(tmp_path / f"{name}.jsonl") for name in runs} == {(1, side * first)}


def test_the_longest_list(remark, scale, tmp_path):
    count = max(1, int(limits.LIST_LETTERS // limits.WORD_LETTERS * scale))
    letters = np.random.default_rng(0).integers(ord("A"), ord("Z") + 1, (count, limits.WORD_LETTERS), np.uint8)
    words = write_words(tmp_path / "words.txt", [row.tobytes().decode() for row in letters])
    (tmp_path / "grid.txt").write_bytes(grids_text(letters[None, :100]))
    solve = [*FASTSEARCH, "solve", tmp_path / "grid.txt", "-w", words, "--count", "-o", tmp_path / "report.jsonl"]
    remark(f"peak memory for {count:,} words of {limits.WORD_LETTERS:,} letters: {peak_megabytes(*solve):.0f} MB")
    assert totals(tmp_path / "report.jsonl") == (1, min(count, 100))
