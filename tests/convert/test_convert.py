"""Solving what `convert` wrote equals solving its input, and --unique knows a grid in any position."""

import io
import json
from functools import partial
from random import Random

import numpy as np
import pytest

import fastsearch
from fastsearch import KeyEntry, Puzzle, Solver
from fastsearch.convert.converter import converter_class
from fastsearch.packed.batch import batched
from fastsearch.packed.duplicates import Seen
from fastsearch.puzzle.rules import Rules
from fastsearch.run.running import Writing
from fastsearch.run.searcher import Searcher
from fastsearch.support.output import Output
from tests import oracle

CELLS = (
    ["A", "B"],
    ["A", "b", "É", "Ж"],
    ["A", "B", ""],
    ["A", "B", "QU", "CH", ""],
    ["A", "B", "-", ".", "7", "?"],
    ["A", "कि", "त", "THE"],
    ["A", "B", ",", '"', "/", "\\", "|", "A B", "ABABAB"],
)
AWKWARD = ["Ice cream", "T-rex", "one two three", "a, b", "1. a", 'say "a"', "Words:", "WRAP", "12", "# a", "a (5)"]
AWKWARD += ["@id: x", "Title: a", '"a"', "===", " a", "a - b", "A B C D", "a\x1b[2J", "ﬁn，b", "END", "Answers", "3 4"]
TITLES = [
    None,
    "Pets",
    "Words: 3 x 4",
    "ABAB",
    "a;b | c",
    " two\nlines",
    "A B C D E",
    "x = ['A', 'B']",
    "Answers:",
    "\x1b[2J",
]
FIELDS = [
    {},
    {"level": 2, "tags": ["a", "b"]},
    {"source": "=x", "a: b": "12"},
    {"message": "true", "note": " a\u202e\n"},
]


def converted(puzzles, format, words=None, unique=False, together=1000):
    stream, make = io.BytesIO(), partial(converter_class(format), words=words, unique=unique)
    writing = Writing(batched(puzzles, together), Searcher(None, Rules.of()), make, Output(stream, "out"))
    writing.do()
    return stream.getvalue(), writing.totals.failed


def random_puzzle(random, number):
    cells, rows, columns = random.choice(CELLS), random.randint(1, 4), random.randint(1, 5)
    grid = [random.choices(cells, k=columns) for _ in range(rows)]
    grid[0][0] = grid[-1][-1] = "A"
    words = ["".join(random.choices("ab", k=random.randint(1, 4))) for _ in range(random.randint(1, 4))]
    words += ["".join(filter(str.isalpha, grid[0])), *random.sample(AWKWARD, random.choice([0, 0, 2]))]
    return Puzzle(
        grid,
        words,
        id=f"00{number}",
        title=random.choice(TITLES),
        key=random.choice([None, [KeyEntry("a", 0, 0), KeyEntry("ab", 0, 1, "S", 1, 1)]]),
        wrap=random.choice([None, None, None, "both", "none", "horizontal"]),
        meta=random.choice(FIELDS),
    )


@pytest.mark.parametrize("format", ["text", "jsonl", "parquet"])
def test_solving_the_output_equals_solving_the_input(format, tmp_path):
    solver, path = Solver(engine="naive"), tmp_path / "out"
    for seed in range(60 if format == "text" else 15):
        random = Random(seed)
        puzzles = [random_puzzle(random, number) for number in range(random.randint(1, 5))]
        data, failed = converted(puzzles, format, together=random.choice([1, 1000]))
        path.write_bytes(data)
        before, after = list(solver.solve_many(puzzles)), list(solver.solve_many(fastsearch.read(path)))
        assert (failed, len(after)) == (0, len(before)), data
        for one, other in zip(before, after, strict=True):
            assert (other.error, other.matches, other.missing) == (None, one.matches, one.missing), data
            assert (other.puzzle, other.puzzle.meta) == (one.puzzle, one.puzzle.meta), data


@pytest.mark.parametrize("format", ["text", "jsonl"])
def test_the_kernels_write_the_same_compiled_and_plain(format, use_kernels):
    random = Random(0)
    puzzles = [random_puzzle(random, number) for number in range(60)] * 2
    texts = []
    for compiled in (True, False):
        use_kernels(compiled)
        texts.append(converted(puzzles, format, unique=True))
    assert texts[0] == texts[1]


def positions(grid):
    for _ in range(4):
        grid = tuple(zip(*grid[::-1], strict=True))
        yield from (grid, grid[::-1])


@pytest.mark.parametrize("compiled", [True, False])
def test_the_kernel_drops_just_the_grids_met_before_in_some_position(compiled, use_kernels):
    use_kernels(compiled)
    random, puzzles, met, expected = Random(1), [], set(), []
    for number in range(500):
        rows, columns = random.choice([(1, 3), (3, 1), (2, 2), (2, 3), (3, 2), (3, 3), (1, 4)])
        grid = [random.choices(["A", "a", "B", "ß", "SS", ""], [6, 6, 6, 1, 1, 1], k=columns) for _ in range(rows)]
        grid[0][0] = "A"
        puzzles.append(Puzzle(grid, id=str(number)))
        folded = tuple(tuple(map(oracle.fold, row)) for row in grid)
        expected += [str(number)] * (folded not in met)
        met.update(positions(folded))
    data, _ = converted(puzzles, "jsonl", unique=True, together=37)
    assert [json.loads(line)["id"] for line in data.splitlines()] == expected
    assert 100 < len(expected) < 400


def test_each_fingerprint_keeps_its_first_owner():
    seen, known, random = Seen(), {}, np.random.default_rng(0)
    for turn, size in enumerate(random.integers(0, 90, 60)):
        values = random.integers(0, 2000, size)
        owners = 100 * turn + np.arange(size)
        assert seen.admit(values, owners).tolist() == list(map(known.setdefault, values.tolist(), owners.tolist()))


def test_text_refuses_what_it_cannot_hold_and_goes_on():
    puzzles = [Puzzle([["A", "B"]], ["ab", ""]), Puzzle(["AB"], ["ab"], id="p", title="\x1b[2J")]
    text = b'Title: \\x1b[2J\nGrid:\nAB\nWords:\nab\n@id: p\n@title: "\\u001b[2J"\n'
    assert converted(puzzles, "text") == (text, 1)


@pytest.mark.parametrize("format", ["text", "jsonl", "parquet"])
def test_fields_that_change_or_clash_are_not_lost(format, tmp_path):
    fields = [{}, {"level": 1, "Grid": "x", "puzzle": 7}, {"level": "hard", "late": 0.5}]
    puzzles = [Puzzle(["AB"], ["x"], meta=meta) for meta in fields]
    (tmp_path / "out").write_bytes(converted(puzzles, format, ["ab"], together=1)[0])
    again = list(fastsearch.read(tmp_path / "out"))
    level = "1" if format == "parquet" else 1
    assert [one.meta for one in again] == [{}, {"level": level, "meta_Grid": "x", "meta_puzzle": 7}, fields[2]]
    assert [one.words for one in again] == [["ab"]] * 3


def test_the_command(cli, tmp_path):
    files = {"g.txt": "ABC\nDEF\n\nXY\nZ\nVW\n\nCBA\nFED\n"}
    run = cli("convert", "g.txt", "--word", "bad", "--unique", "-o", "out.jsonl.gz", files=files)
    assert run.status == 2
    assert "g.txt:5" in run.err
    assert "dropped 1 of 3" in run.err
    assert list(fastsearch.read(tmp_path / "out.jsonl.gz")) == [Puzzle(["ABC", "DEF"], ["bad"], id="g.txt#1")]


def test_what_entries_say_beside_their_words_is_kept(call):
    words = [{"word": "cat", "clue": "a pet", "row": 0}]
    record = json.dumps({"grid": ["CAT", "DOG"], "words": words})
    (written,) = call("convert", "p.json", "-f", "jsonl", files={"p.json": record}).records
    assert (written["words"], written["meta_words"]) == (["cat"], words)
