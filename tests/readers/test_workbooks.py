"""Workbooks in four formats: what is hidden or faulty, and which sheet is a word list."""

import io
import struct
import zipfile

import openpyxl
import pytest
import xlwt

import fastsearch
from tests.layouts import ods, xlsx, zipped
from tests.readers.saved import ROWS, WORDS, read_saved

GRID = [list(row) for row in ROWS]
BESIDE = [[*row, "", word] for row, word in zip(GRID, [*WORDS, "", "", ""], strict=True)]
OTHER = ["ZQXJVZQ", "OAKTREE", "QZJXVQC", "WALNUTX", "JXQZVJR", "VZXQJXR", "QJZVXQY"]
ERROR = "#REF!"


def column(words):
    return [[word] for word in words]


def as_xlsx(rows, hidden=False):
    book = openpyxl.load_workbook(io.BytesIO(xlsx({"A": rows, "B": GRID})))
    book["B"].sheet_state = "hidden"
    book["A"].row_dimensions[2].hidden = book["A"].column_dimensions["C"].hidden = hidden
    book.save(data := io.BytesIO())
    return data.getvalue()


def as_xls(rows, hidden=False):
    book = xlwt.Workbook()
    for name, table in (("A", rows), ("B", GRID)):
        sheet = book.add_sheet(name)
        for down, row in enumerate(table):
            for across, cell in enumerate(row):
                if cell:
                    (sheet.row(down).set_cell_error if cell == ERROR else sheet.row(down).write)(across, cell)
        sheet.visibility = int(name == "B")
        sheet.row(1).hidden = sheet.col(2).hidden = hidden
    book.save(data := io.BytesIO())
    return data.getvalue()


def as_xlsb(rows, hidden=False):
    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body

    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    def sheet(table):
        data = (
            record(129) + record(148, bytes(16)) + record(60, struct.pack("<IIIIH", 2, 2, 0, 0, hidden)) + record(145)
        )
        for down, row in enumerate(table):
            data += record(0, struct.pack("<IIHBBBI", down, 0, 0, 0, 16 * (hidden and down == 1), 0, 0))
            for across, cell in enumerate(row):
                place = struct.pack("<II", across, 0)
                data += record(3, place + b"\x17") if cell == ERROR else record(6, place + text(cell)) if cell else b""
        return data + record(146) + record(130)

    names = b"".join(record(156, struct.pack("<II", name == "B", 1) + text(name) + text(name)) for name in "AB")
    links = "".join(f'<Relationship Id="{name}" Target="worksheets/{name}.bin"></Relationship>' for name in "AB")
    return zipped({
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": '<Relationships><Relationship Id="r" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.bin"/></Relationships>',
        "xl/workbook.bin": record(131) + record(143) + names + record(144) + record(157, bytes(26)) + record(132),
        "xl/_rels/workbook.bin.rels": f"<Relationships>{links}</Relationships>",
        "xl/worksheets/A.bin": sheet(rows),
        "xl/worksheets/B.bin": sheet(GRID),
    })  # fmt: skip


def as_ods(rows, hidden=False):
    style = '<style:style style:name="off" style:family="table"><style:table-properties table:display="false"/></style:style>'
    columns = '<table:table-column table:number-columns-repeated="2"/><table:table-column table:visibility="collapse"/>'
    return edited(ods({"A": rows, "B": GRID}), "content.xml", {
        f'"string"><text:p>{ERROR}': f'"string" office:string-value="" calcext:value-type="error"><text:p>{ERROR}',
        '"B"': '"B" table:style-name="off"',
        "<office:body>": f"<office:automatic-styles>{style}</office:automatic-styles><office:body>",
        '"A">': f'"A">{columns * hidden}',
        "</table:table-row><table:table-row": "</table:table-row><table:table-row" + ' table:visibility="collapse"' * hidden,
    })  # fmt: skip


def edited(data, part, changes):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    for old, new in changes.items():
        parts[part] = parts[part].replace(old, new, 1)
    return zipped(parts)


FORMATS = pytest.mark.parametrize("write", [as_xlsx, as_xls, as_xlsb, as_ods])


@FORMATS
def test_a_hidden_sheet_is_skipped_with_a_note(tmp_path, caplog, write):
    assert read_saved(tmp_path, "p", write(BESIDE)) == [(ROWS, WORDS)]
    assert len(caplog.messages) == 1
    assert "p[B]: this sheet is hidden" in caplog.text


@FORMATS
def test_hidden_rows_and_columns_are_read_with_a_note(tmp_path, caplog, write):
    assert read_saved(tmp_path, "p", write(BESIDE, hidden=True)) == [(ROWS, WORDS)]
    assert "p[A]: row 2 is hidden" in caplog.text
    assert "p[A]: column C is hidden" in caplog.text


@FORMATS
def test_an_error_cell_is_named(tmp_path, write):
    (error,) = read_saved(tmp_path, "p", write([BESIDE[0], [*GRID[1], "", ERROR], *BESIDE[2:]]))
    assert "p[A]:2: cell I2 holds " in error
    with pytest.raises(fastsearch.InputError, match="cell I2"):
        fastsearch.read_words(tmp_path / "p")


@pytest.mark.parametrize("write", [as_xlsx, as_xlsb, as_ods])
def test_cells_far_apart_are_refused(tmp_path, write):
    (error,) = read_saved(tmp_path, "p", write([["A", "B"], *[[]] * 4100, [""] * 4100 + ["C"]]))
    assert "spans more than the limit" in error


@FORMATS
def test_a_workbook_cut_short_is_an_error(tmp_path, write):
    data = write(BESIDE)
    (error,) = read_saved(tmp_path, "p", data[: len(data) // 2])
    assert "damaged" in error


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("><f>B9</f><v></v>", None),
        ("><f>B9</f>", None),
        ("><f>B9</f><v>0</v>", None),
        (' t="str"><f>B9</f><v>oak</v>', [*WORDS, "oak"]),
        (' t="str"><f>B9</f><v></v>', WORDS),
    ],
)
def test_a_formula_needs_its_saved_value(tmp_path, cell, words):
    changes = {'</row><row r="6"': f'<c r="I5"{cell}</c></row><row r="6"'}
    (read,) = read_saved(tmp_path, "p", edited(xlsx({"A": BESIDE}), "xl/worksheets/sheet1.xml", changes))
    assert read == (ROWS, words) if words else "cell I5 holds a formula without a saved value" in read


def test_a_faulty_sheet_spares_the_others(tmp_path):
    first, second = read_saved(tmp_path, "p", xlsx({"A": [["=1+1"]], "B": BESIDE}))
    assert "cell A1" in first
    assert second == (ROWS, WORDS)


def test_a_cell_is_one_entry(tmp_path):
    words = ["maple", "birch, silver", "cherry"]
    assert read_saved(tmp_path, "p", xlsx({"A": [*GRID, [], *column(words)]})) == [(ROWS, words)]
    assert read_saved(tmp_path, "p", xlsx({"A": GRID, "B": column(words)})) == [(ROWS, words)]


EVEN, NUTS = ["MAPLE", "BIRCH", "CEDAR"], ["walnut", "oak tree", "elm"]
SHEETS = {
    "words of one length": ([GRID, column(EVEN)], [(ROWS, EVEN)]),
    "the list first": ([column(EVEN), GRID], [(ROWS, EVEN)]),
    "lists after all the grids": ([GRID, map(list, OTHER), column(WORDS), column(NUTS)], [(ROWS, WORDS), (OTHER, NUTS)]),
    "each list before its grid": ([column(WORDS), GRID, column(NUTS), map(list, OTHER)], [(ROWS, WORDS), (OTHER, NUTS)]),
    "one list for all": ([GRID, map(list, OTHER), column(WORDS)], [(ROWS, WORDS), (OTHER, WORDS)]),
    "a sheet of prose": ([GRID, [["How to play, in brief."]], column(WORDS)], [(ROWS, WORDS)]),
    "a list that is all missing": ([GRID, column(["CEDAR", "ALDER"])], [(ROWS, ["CEDAR", "ALDER"])]),
}  # fmt: skip


@pytest.mark.parametrize("name", SHEETS)
def test_the_evidence_says_which_sheet_is_whose_list(tmp_path, name):
    sheets, expected = SHEETS[name]
    assert read_saved(tmp_path, "p", xlsx({f"Blatt{n}": rows for n, rows in enumerate(sheets)})) == expected


def test_with_words_given_a_list_is_no_grid_and_a_grid_no_list(tmp_path, caplog):
    book = xlsx({"A": GRID, "B": column(EVEN), "Word search": column(OTHER), "D": column(ROWS)})
    assert [rows for rows, _ in read_saved(tmp_path, "p", book, words_given=True)] == [ROWS, OTHER, ROWS]
    assert not caplog.text
