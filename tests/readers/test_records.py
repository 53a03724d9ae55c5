"""What holds for records in every container: one reading, whole or in shares, and the record written back."""

import csv
import io
import json
import pickle
from random import Random

import pyarrow as pa
import pytest
from pyarrow import parquet

import fastsearch
from fastsearch import KeyEntry
from fastsearch.readers.files.document import Document
from fastsearch.readers.files.stream import Position, TextStream
from fastsearch.readers.layouts import template_of
from fastsearch.readers.reading import Reading
from fastsearch.readers.template import Tally
from tests.readers.records import CELLS, ROWS, WORDS, notes_in

FLAT = "".join(ROWS)
# It holds "maple" going down, which only the right size shows.
SQUARE = ["MXCEDA", "AQBIRC", "PZXJVH", "LVQKZX", "EJXQWV", "QALDER"]
CROSSING = ["maple", "cbxqx"]


def _text(cells):
    return "\n".join(map(" ".join, cells))


# For each way to spell a grid: its fields, and whether it can hold a cell of several letters.
GRIDS = [
    (lambda cells: {"": list(map("".join, cells))}, False),
    (lambda cells: {"": "/".join(map("".join, cells))}, False),
    (lambda cells: {"": cells}, True),
    (lambda cells: {"": _text(cells)}, True),
    (lambda cells: {"": [[{"x": 1, "letter": cell} for cell in row] for row in cells]}, True),
    (lambda cells: {"": "".join(map("".join, cells)), "gridSize": len(cells), "wordCount": 4}, False),
    (lambda cells: {"": [cell for row in cells for cell in row], "n": len(cells)}, True),
]
LISTS = [
    list,
    ", ".join,
    "\n".join,
    lambda words: [{"word": word, "found": False} for word in words],
    lambda words: [{"clue": "a clue", "answer": word} for word in words],
]


def _collection(random, count):
    """Puzzles as they should be read, and their records in one style."""
    letters = random.choice(["ABCDEFGHIKLMNOP", "АБВГДЕЖЗИКЛМН", "あいうえおかきくけこ漢字"])
    (spell_grid, takes_long), spell_words = random.choice(GRIDS), random.choice(LISTS)
    grid_name, words_name = random.choice([("grid", "words"), ("Board", "word_list"), ("feld", "wörter")])
    is_nested = random.random() < 0.25
    for number in range(count):
        side = random.randint(6, 8)
        cells = [random.choices(letters, k=side) for _ in range(side)]
        words = ["".join(cells[0]), "".join(row[1] for row in cells), "".join(cells[at][at] for at in range(side))]
        words.insert(random.randrange(4), "JAZZY")
        if takes_long and random.random() < 0.3:
            cells[-1][0] = random.choice(["QU", "E\u0301"])
        wrap, grid = random.choice([None, "both", "vertical"]), spell_grid(cells)
        inner = {grid_name: grid.pop(""), **grid, words_name: spell_words(words)}
        record = {"id": f"p{number}", "wrap": wrap, "source": "daily"} | ({"data": inner} if is_nested else inner)
        yield (f"p{number}", cells, words, wrap, "daily"), record


def _csv(records):
    text = io.StringIO()
    rows = ([json.dumps(v) if isinstance(v, list) else v for v in record.values()] for record in records)
    csv.writer(text).writerows([records[0], *rows])
    return text.getvalue()


def _containers(records, folder, random):
    """Each as the library takes it."""
    escapes = {"ensure_ascii": random.random() < 0.5}
    lines = [json.dumps(record, **escapes) for record in records]
    files = {
        "lines.jsonl": "\n".join(lines),
        "array.json": json.dumps(records, indent=random.choice([None, 2]), **escapes),
        "wrapper.json": json.dumps({"version": 2, "levels": records}, **escapes),
        **{f"levels/{number:02}.json": line for number, line in enumerate(lines)},
        **({} if "data" in records[0] else {"table.csv": _csv(records)}),
    }
    (folder / "levels").mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    parquet.write_table(pa.Table.from_pylist(records), folder / "table.parquet", row_group_size=5)
    return [*map(fastsearch.read, sorted(folder.iterdir())), records, pa.Table.from_pylist(records)]


@pytest.mark.parametrize("compiled", [False, True], ids=["plain", "compiled"])
def test_every_container_gives_the_same_puzzles(tmp_path, caplog, use_kernels, compiled):
    use_kernels(compiled)
    for seed in range(10):
        random = Random(seed)
        expected, records = zip(*_collection(random, 10), strict=True)
        for source in _containers(list(records), tmp_path / str(seed), random):
            puzzles = [result.puzzle for result in fastsearch.Solver(engine="naive").solve_many(source)]
            read = [(p.id, list(map(list, p.grid)), p.words, p.wrap, p.meta.get("source")) for p in puzzles]
            assert read == list(expected), (seed, source)
        assert not notes_in(caplog), seed


def _facts(batches):
    puzzles = (batch.puzzle(index) for batch in batches for index in range(len(batch)))
    return [(puzzle, puzzle.meta, puzzle._location) for puzzle in puzzles]


@pytest.mark.parametrize("compiled", [False, True], ids=["plain", "compiled"])
@pytest.mark.parametrize("form", ["lines", "array", "pretty", "arrays", "objects", "csv"])
def test_shares_give_what_the_whole_file_does(use_kernels, form, compiled):
    use_kernels(compiled)
    records = [{"id": n, "grid": _text(CELLS), "words": ", ".join(WORDS), "by": 'a "b" ],{'} for n in range(80)]
    records[70]["grid"], records[75]["grid"] = "AB\nC", "A\nB"
    text = {
        "lines": "\n\n".join(map(json.dumps, records)),
        "array": json.dumps(records),
        "pretty": json.dumps(records, indent=1),
        "arrays": json.dumps(records[:30]) + json.dumps(records[30:60]) + "".join(map(json.dumps, records[60:])),
        "objects": "\n".join(json.dumps(record, indent=1) for record in records),
        "csv": _csv(records),
    }[form].encode()
    reading = Reading(name="p")
    stream = TextStream(Document("p", text), reading)
    template = pickle.loads(pickle.dumps(template_of(stream, reading)))
    whole, parts, starts = _facts(template.read(stream, reading, Tally())), [], {}
    assert template.can_be_entered
    assert [puzzle.id for puzzle, *_ in whole] == list(map(str, range(80)))
    place = Position(0, 1)
    while place.offset < len(text):
        share = TextStream(Document("p", text[place.offset :]), reading, (place, stream.dialect))
        parts += _facts(template.read(share, reading, Tally(), place.offset + 700))
        starts[place := share.position] = len(parts)
    assert parts == whole
    assert len(starts) > 8
    line = text.index(b"\n", 900) + 1 if b"\n" in text else 900
    guess = Position(line + template.guess_start(text[line:]), 1)
    rest = TextStream(Document("p", text[guess.offset :]), reading, (guess, stream.dialect))
    ids = [puzzle.id for puzzle, *_ in _facts(template.read(rest, reading, Tally()))]
    assert ids == list(map(str, range(80 - len(ids), 80)))


def _read(*records, **options):
    return list(fastsearch.read(io.StringIO("\n".join(map(json.dumps, records))), **options))


def test_a_record_after_the_opening_is_read_whatever_came_before_it():
    usual, other = {"grid": ROWS, "words": WORDS}, {"x": ROWS, "y": WORDS}
    lost = {"x": ROWS, "y": ["emu", "gnu"]}
    assert _read(*[usual] * 70, other, lost)[-1].words is _read(*[usual] * 70, lost, other)[-2].words is None
    assert _read(*[other] * 70, lost)[-1].words == ["emu", "gnu"]
    assert _read(*[{"grid": ROWS}] * 70, {"grid": ROWS, "y": WORDS})[-1].words == WORDS


def test_a_broken_grid_is_not_replaced_by_its_answers():
    record = {"x": SQUARE, "answers": [row.replace("Q", ".") for row in SQUARE], "y": CROSSING}
    broken, *sound = _read(record | {"x": [*SQUARE, "A"]}, record, record)
    assert "row 7 of the grid" in broken.error
    assert [list(puzzle.grid) for puzzle in sound] == [SQUARE] * 2


@pytest.mark.parametrize(
    ("grid", "fields"),
    [
        (SQUARE, {"gridSize": 6, "wordCount": 2}),
        (SQUARE, {"level": 4, "n": "6"}),
        (SQUARE, {"width": 800, "height": 600}),
        (SQUARE, {"width": 9, "k": 6}),
        (SQUARE[:5], {"size": {"w": 6, "h": 5}}),
        (SQUARE[:5], {"a": 6, "b": 5}),
        (SQUARE[:5], {"cols": 6}),
        (SQUARE[:5], {"rows": 5}),
    ],
)
def test_a_flat_grid_takes_the_size_that_its_words_confirm(caplog, grid, fields):
    for flat in ("".join(grid), list("".join(grid))):
        assert [list(p.grid) for p in _read(*[{"grid": flat, "words": CROSSING, **fields}] * 2)] == [grid] * 2
    assert not notes_in(caplog)


def test_a_size_that_only_the_words_give_serves_no_other_grid():
    turned = ["".join(column) for column in zip(*SQUARE[:5], strict=True)]
    records = [{"grid": "".join(grid), "words": ["maple", "xqzvj", "cbxqx"]} for grid in (SQUARE[:5], turned)]
    records[1]["words"] = ["mxceda", "aqbirc"]
    assert [list(puzzle.grid) for puzzle in _read(*records)] == [SQUARE[:5], turned]


def test_given_words_show_the_size_of_a_flat_grid():
    result = fastsearch.solve(io.StringIO(json.dumps({"grid": "".join(SQUARE)})), CROSSING)
    assert list(result.puzzle.grid) == SQUARE


def test_a_flat_grid_with_no_size_that_fits(caplog):
    level = {"grid": "".join(SQUARE), "gridSize": 6, "words": CROSSING}
    assert "35 cells do not fill the size in 'gridSize'" in _read(level, level | {"grid": "X" * 35})[1].error
    assert _read({"grid": FLAT, "words": ["emu"]})[0].rows == 1
    assert "read as one line of cells" in caplog.text
    _read({"grid": "".join(SQUARE[:5]), "words": ["maple"], "a": 5, "b": 6})
    assert "read as 5 x 6; --reshape" in caplog.text
    assert [list(p.grid) for p in _read({"grid": FLAT}, {"grid": ROWS}, reshape="5x6")] == [ROWS] * 2
    assert "--reshape says 6 x 5, but the grid is 5 x 6" in _read({"grid": ROWS}, reshape="6x5")[0].error


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"letters": ROWS, "words": WORDS, "rows": 2}, '"rows" says 2, but the grid has 5'),
        ({"grid": ROWS, "board": ROWS}, "gives its grid twice"),
        ({"grid": ROWS, "words": WORDS, "wordlist": WORDS}, "gives its words twice"),
        ({"grid": ROWS, "id": [1]}, '"id" must be text or a number'),
        ({"grid": ROWS, "wrap": 1}, '"wrap" must be true, false'),
        ({"grid": ROWS, "words": ["maple", 0.5]}, "the word '0.5' is not text"),
        ({"grid": ROWS, "words": {"1": {"colour": "pink", "by": "you"}}}, "nothing in the entries of 'words' lies"),
        ({"words": [0.5], "puzzles": [ROWS]}, "the word '0.5' is not text"),
        (7, "'7' is not a puzzle"),
    ],
)
@pytest.mark.parametrize("compiled", [False, True], ids=["plain", "compiled"])
def test_refusals(use_kernels, record, cause, compiled):
    use_kernels(compiled)
    sound = {"grid": ROWS, "words": WORDS}
    assert [cause in (puzzle.error or "") for puzzle in _read(sound, record, record, sound)] == [0, 1, 1, 0]


@pytest.mark.parametrize("name", ["key", "answers", "Solution", "wordPlacements"])
@pytest.mark.parametrize("compiled", [False, True], ids=["plain", "compiled"])
def test_a_key_under_another_name(use_kernels, name, compiled):
    use_kernels(compiled)
    plain = {"grid": ROWS, "words": WORDS}
    keyed = plain | {name: [{"word": "maple", "row": 0, "col": 0}]}
    for records in ([keyed, plain, keyed], [plain] * 70 + [keyed, plain, keyed]):
        assert [puzzle.key for puzzle in _read(*records)[-2:]] == [None, [KeyEntry("maple", 0, 0)]]
    assert [puzzle.key for puzzle in _read(*[plain | {"solution": CELLS, "answers": WORDS}] * 2)] == [None] * 2


MENDED = ["MAPLEK", *ROWS[1:]]


@pytest.mark.parametrize(
    "spell",
    [*(spell for spell, _ in GRIDS[:5]), lambda cells: {"": json.dumps(cells, separators=",:")}],
)
def test_a_record_is_written_back_in_its_own_spelling(spell):
    def record(rows):
        return {"n": 1.5, "data": {"feld": spell(list(map(list, rows)))[""], "suche": WORDS}}

    (batch,) = fastsearch.read(io.StringIO(json.dumps(record(ROWS), indent=1))).batches(False)
    assert json.loads(batch.originals[0].text) == record(ROWS)
    assert b"\n" not in batch.originals[0].text
    assert json.loads(batch.originals[0].rewritten(MENDED, None, {"changes": 1})) == record(MENDED) | {"changes": 1}


def test_a_record_takes_along_what_its_wrapper_gave_it():
    text = json.dumps({"words": WORDS, "wrap": True, "by": "me", "puzzles": [ROWS]})
    (batch,) = fastsearch.read(io.StringIO(text)).batches(False)
    assert json.loads(batch.originals[0].text) == {"grid": ROWS, "by": "me", "words": WORDS, "wrap": "both"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            [{"text": "Cat", "y": 0, "x": 0, "dir": "right", "clue": "pet"}],
            [
                {"text": "Cat", "y": 0, "x": 2, "dir": "down-left", "clue": "pet"},
                {"text": "ox", "y": 1, "x": 0, "dir": "right"},
            ],
        ),
        ({"cat": [0, 0, 0, 2]}, {"cat": [0, 2, 2, 0], "ox": [1, 0, 1, 1]}),
        ([["cat", [0, 0], "N"]], [["cat", [0, 2], "SW"], ["ox", [1, 0], "E"]]),
        ({"cat": [[0, 0], [0, 1], [0, 2]]}, {"cat": [[0, 2], [1, 1], [2, 0]], "ox": [[1, 0], [1, 1]]}),
        (
            {"cat": [{"from": {"r": 0, "c": 0}, "direction": [0, 1], "length": 3}]},
            {
                "cat": [{"from": {"r": 0, "c": 2}, "direction": [1, -1], "length": 3}],
                "ox": [{"from": {"r": 1, "c": 0}, "direction": [0, 1], "length": 2}],
            },
        ),
    ],
)
def test_a_key_is_written_back_in_its_own_spelling(old, new):
    record = {"grid": ["XXC", "OAX", "TXX"], "words": ["cat", "ox"], "answers": old}
    (batch,) = fastsearch.read(io.StringIO(json.dumps(record))).batches(False)
    key = [KeyEntry("cat", 0, 2, "SW", 2, 0), KeyEntry("ox", 1, 0, "E", 1, 1)]
    assert json.loads(batch.originals[0].rewritten(record["grid"], key, {})) == record | {"answers": new}
