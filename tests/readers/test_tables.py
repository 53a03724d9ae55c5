"""The `table` layout, and frames and dicts."""

import csv
import io
import json
from random import Random

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

import fastsearch
from fastsearch.support import limits
from fastsearch.support.errors import InputError
from tests.readers.records import CELLS, ROWS, WORDS, notes_in, outcome, random_records

SLASHED, LINES, LISTED = "/".join(ROWS), "\n".join(ROWS), ", ".join(WORDS)


def csv_text(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


TABLES = {
    "slashes": csv_text([["id", "grid", "words"], ["a", SLASHED, LISTED]]),
    "line breaks": csv_text([["Words", "Board"], ["\r\n".join(WORDS), LINES.replace("\n", "\r\n")]]),
    "spaces": f"grid,words\n{' '.join(ROWS)},{' '.join(WORDS)}",
    "semicolons": "sep=;\n" + csv_text([["grid", "words"], [SLASHED, LISTED]], delimiter=";"),
    "tabs": csv_text([["grid", "words", ""], [SLASHED, LISTED, ""], [], ["", "", ""]], delimiter="\t"),
    "own names": csv_text([["Name", "Suche", "Feld"], ["maple", LISTED, SLASHED]]),
    "a flat grid": csv_text([["grid", "words"], ["".join(ROWS), LISTED]]),
    "no header": csv_text([[SLASHED, LISTED]] * 2),
    "JSON": csv_text([["grid", "words"], [json.dumps(CELLS), json.dumps(WORDS)]]),
    "as pandas writes lists": csv_text([["", "grid", "words"], [0, ROWS, WORDS]]),
    "as numpy prints them": csv_text([["grid", "words"], [str(ROWS).replace(",", ""), str(WORDS).replace(",", "\n")]]),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_csv_table(tmp_path, caplog, name):
    (tmp_path / "t.csv").write_bytes(TABLES[name].encode())
    read = [(list(puzzle.grid), puzzle.words) for puzzle in fastsearch.read(tmp_path / "t.csv")]
    assert read == [(ROWS, WORDS)] * (2 if name == "no header" else 1)
    assert name == "spaces" or not notes_in(caplog)


def test_a_sheet_with_such_headings_is_no_table(tmp_path):
    rows = [
        ["Puzzle", "", "", "", "", "", "", "Words"],
        *([*row, "", word] for row, word in zip(ROWS, WORDS, strict=True)),
    ]
    (tmp_path / "t.csv").write_text(csv_text(rows, quoting=csv.QUOTE_ALL))
    (puzzle,) = fastsearch.read(tmp_path / "t.csv")
    assert list(puzzle.grid) == ROWS


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_titles_above_a_table_and_words_that_run_past_their_column(tmp_path, caplog, ending):
    rows = [["Levels, May"], [], ["id", "grid", "words"], ["a", SLASHED, *WORDS[:2]], ["b", SLASHED, LISTED]]
    frame, path = (
        pytest.importorskip("pandas").DataFrame([(row + [""] * 4)[:4] for row in rows]),
        tmp_path / f"t.{ending}",
    )
    (frame.to_csv if ending == "csv" else frame.to_excel)(path, index=False, header=False)
    failed, puzzle = fastsearch.read(path)
    assert ":4: this row has 4 cells, the header has 3" in failed.error
    assert (puzzle.id, list(puzzle.grid), puzzle.words) == ("b", ROWS, WORDS)
    assert ":3: this is the header of a table" in caplog.text


def test_a_bad_row_names_its_line_and_the_rest_are_read(tmp_path):
    good = f'007,"{LINES}",maple\n'.encode()
    bad = [f"b,{SLASHED},maple,cedar\n".encode(), b"c,AB/C,x\n", b"d,\xc9B/CD,x\n", b'e,"AB/CD"x,y\n']
    (tmp_path / "t.csv").write_bytes(b"n,grid,words\n" + good + b"".join(bad) + good + b'f,"AB\n')
    puzzles = list(fastsearch.read(tmp_path / "t.csv"))
    causes = ["7: this row has 4 cells", "8: row 2 of", "9: this line is not UTF-8", "10: the quotes", "16: the quotes"]
    assert [puzzle.meta for puzzle in puzzles if not puzzle.error] == [{"n": "007"}] * 2
    errors = [puzzle.error for puzzle in puzzles if puzzle.error]
    assert all(f"t.csv:{cause}" in error for cause, error in zip(causes, errors, strict=True))


def test_a_damaged_parquet_file_is_an_error(tmp_path):
    parquet.write_table(pa.table({"grid": [ROWS] * 9}), tmp_path / "t.parquet")
    data = (tmp_path / "t.parquet").read_bytes()
    (tmp_path / "t.parquet").write_bytes(data[:-30] + data[-8:])
    (puzzle,) = fastsearch.read(tmp_path / "t.parquet")
    assert "Parquet file is damaged" in puzzle.error


def test_a_changed_letter_is_an_error_where_parquet_has_checksums():
    file = io.BytesIO()
    parquet.write_table(pa.table({"grid": [ROWS]}), file, compression="none", write_page_checksum=True)
    (puzzle,) = fastsearch.read(io.BytesIO(file.getvalue().replace(b"MAPLE", b"NAPLE")))
    assert "Parquet file is damaged" in puzzle.error


def test_no_damaged_byte_of_a_parquet_file_escapes_as_a_crash(caplog):
    """Some would abort the process, in the description of a column."""
    file = io.BytesIO()
    parquet.write_table(pa.table({"grid": [ROWS] * 3, "words": [WORDS] * 3}), file, store_schema=False)
    data = file.getvalue()
    for place in range(5, len(data) - 4, 2):
        puzzles = list(fastsearch.read(io.BytesIO(data[:place] + bytes([data[place] ^ 2]) + data[place + 1 :])))
        assert len(puzzles) >= 3 or puzzles[-1].error
        assert not any("this cannot be read (" in (puzzle.error or "") for puzzle in puzzles)


def test_the_compiled_reader_of_tables_agrees_with_the_careful_one(tmp_path, caplog, use_kernels):
    packed = total = 0
    for seed in range(35):
        random = Random(seed)
        records = list(random_records(random))
        names = list(dict.fromkeys(name for record in records for name in record))
        columns = {name: [record.get(name) for record in records] for name in names}
        path = tmp_path / f"t.{random.choice(['csv', 'parquet'])}"
        if path.suffix == ".csv":
            spell = random.choice([str, json.dumps])
            rows = [
                [spell(v) if isinstance(v, list) else v for v in row] for row in zip(*columns.values(), strict=True)
            ]
            path.write_bytes(
                csv_text([names, *rows]).replace("\0", "").encode().replace(b"\xd0\x96", b"\xd0", seed % 2)
            )
        else:
            table = pa.table({"data": records}) if seed % 5 == 0 else pa.table(columns)
            parquet.write_table(table, path, row_group_size=random.choice([5, 8]))
        use_kernels(False)
        careful, _ = outcome(path, caplog, layout="table")
        use_kernels(True)
        fast, count = outcome(path, caplog, layout="table")
        assert fast == careful, seed
        assert len(fast[0]) == len(records)
        packed, total = packed + count, total + len(records)
    assert packed > total / 6


@pytest.mark.parametrize("compiled", [False, True], ids=["plain", "compiled"])
@pytest.mark.parametrize("library", ["pyarrow", "pandas", "polars"])
def test_frames(library, compiled, use_kernels):
    use_kernels(compiled)
    columns = {"letters": [ROWS, None, ROWS], "words": [WORDS, WORDS, WORDS[:1]], "level": [1, 2, 3]}
    frame = pa.table(columns) if library == "pyarrow" else pytest.importorskip(library).DataFrame(columns)
    results = list(fastsearch.Solver().solve_many(frame))
    assert [(result.id, result.count) for result in results] == [("#1", 4), ("#2", 0), ("#3", 1)]
    assert "this row has no" in results[1].error
    assert results[2].puzzle.meta == {"level": 3}


def test_a_frame_whose_column_mixes_types():
    frame = pytest.importorskip("pandas").DataFrame({"grid": [ROWS, LINES], "level": [1, "hard"]})
    results = fastsearch.Solver(WORDS).solve_many(frame)
    assert [(result.count, result.puzzle.meta["level"]) for result in results] == [(4, 1), (4, "hard")]


def test_dicts():
    result = fastsearch.solve({"board": np.array(CELLS), "words": ("maple",), "id": 3, "by": "me"})
    assert (result.id, result.count, result.puzzle.meta) == ("3", 1, {"by": "me"})
    with pytest.raises(InputError, match=r'^this dict has no "grid"'):
        fastsearch.solve({"words": WORDS})


@pytest.mark.parametrize("grid", [ROWS, SLASHED, CELLS], ids=["rows", "slashes", "cells"])
@pytest.mark.parametrize("saved_as", ["columns.json", "lists.json", "t.parquet", "t.xlsx"])
def test_what_pandas_saves(tmp_path, caplog, grid, saved_as):
    pandas, path = pytest.importorskip("pandas"), tmp_path / saved_as
    frame = pandas.DataFrame({"id": [7, 8, 9], "grid": [grid] * 3, "words": [LISTED] * 3})
    if saved_as == "columns.json":
        frame.to_json(path)
    elif saved_as == "lists.json":
        path.write_text(json.dumps(frame.to_dict("list")))
    elif saved_as == "t.parquet":
        frame.drop(columns="id").set_axis(pandas.RangeIndex(7, 10, name="id")).to_parquet(path, row_group_size=2)
    else:
        frame.to_excel(path, index=False)
    read = [(puzzle.id, list(puzzle.grid), puzzle.words) for puzzle in fastsearch.read(path)]
    assert read == [(id, ROWS, WORDS) for id in "789"]
    assert not notes_in(caplog)


def test_an_open_file_is_read_as_a_file_and_slashes_as_rows():
    text = json.dumps({"grid": ROWS, "words": WORDS})
    assert [result.count for result in fastsearch.Solver().solve_many(io.StringIO(f"{text}\n{text}"))] == [4, 4]
    assert fastsearch.solve(io.StringIO(text)).count == 4
    assert list(fastsearch.solve(SLASHED, WORDS).puzzle.grid) == ROWS
    with pytest.raises(fastsearch.UsageError, match="collect"):
        fastsearch.Solver().table(pytest.importorskip("polars").LazyFrame({"grid": [ROWS]}))


@pytest.mark.parametrize("compiled", [False, True], ids=["plain", "compiled"])
def test_what_arrow_holds_and_python_cannot(use_kernels, compiled):
    use_kernels(compiled)
    titles = pa.array([b"a", b"\xff", None]).view(pa.string())
    results = list(fastsearch.Solver(WORDS).solve_many(pa.table({"grid": [ROWS] * 3, "title": titles})))
    assert [bool(result.error) for result in results] == [False, True, False]
    times = pa.array([0, 1 << 62, None], pa.timestamp("ms"))
    results = list(fastsearch.Solver(WORDS).solve_many(pa.table({"grid": [ROWS] * 3, "at": times})))
    assert [(result.count, len(result.puzzle.meta)) for result in results] == [(4, 1), (4, 0), (4, 0)]
    digits = pa.table({"grid": [[[1, 2], [3, 4]]] * 2})
    assert [result.count for result in fastsearch.Solver(["12"]).solve_many(digits)] == [1, 1]


def test_columns_may_be_named_twice_or_by_an_option(tmp_path, caplog):
    (tmp_path / "t.csv").write_text(f"x,n,n,column_5,\nAB,1,{'2' * 1_100_000},4,5\n")
    (puzzle,) = fastsearch.read(tmp_path / "t.csv", fields={"grid": "x"})
    assert (puzzle.grid, list(puzzle.meta)) == (("AB",), ["n", "column_3", "column_5", "column_5_"])
    assert "two columns are named 'n'" in caplog.text


def test_parquet_rows_past_the_limit_are_refused(tmp_path, monkeypatch):
    parquet.write_table(pa.table({"grid": [ROWS]}), tmp_path / "t.parquet")
    monkeypatch.setattr(limits, "JSON_ITEMS", 4)
    assert "past the limit of 4 items" in next(iter(fastsearch.read(tmp_path / "t.parquet"))).error


def test_dicts_among_grids_keep_their_numbers():
    results = list(fastsearch.Solver(WORDS).solve_many([ROWS, {"grid": ROWS}, {"grid": ["AB", "C"]}, ROWS]))
    assert [result.id for result in results] == ["#1", "#2", "#3", "#4"]
    assert results[2].error.startswith("#3: row 2 of the grid")
    with pytest.raises(InputError, match="holds many puzzles"):
        fastsearch.solve({"puzzles": [ROWS, ROWS]}, WORDS)
