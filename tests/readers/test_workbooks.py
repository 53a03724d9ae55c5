"""Workbooks in four formats: what is hidden or faulty, and which sheet is a word list."""

import io
import struct
import zipfile
from typing import NamedTuple

import openpyxl
import pytest
import xlwt

import fastsearch
from fastsearch.support import limits
from tests.layouts import ods, xlsx, zipped
from tests.readers.saved import ROWS, WORDS, read_saved

GRID = [list(row) for row in ROWS]
BESIDE = [[*row, "", word] for row, word in zip(GRID, [*WORDS, "", "", ""], strict=True)]
OTHER = ["ZQXJVZQ", "OAKTREE", "QZJXVQC", "WALNUTX", "JXQZVJR", "VZXQJXR", "QJZVXQY"]
ERROR = "#REF!"


def column(words):
    return [[word] for word in words]


class Formatted(NamedTuple):
    value: float | str
    code: str
    shown: str


def as_xlsx(rows, hidden=False, from_right=False):
    values = [[getattr(cell, "value", cell) for cell in row] for row in rows]
    book = openpyxl.load_workbook(io.BytesIO(xlsx({"A": values, "B": GRID})))
    for down, row in enumerate(rows, 1):
        if row and isinstance(row[0], Formatted):
            book["A"].cell(down, 1).number_format = row[0].code
    book["A"].sheet_view.rightToLeft = from_right
    book["B"].sheet_state = "hidden"
    book["A"].row_dimensions[2].hidden = book["A"].column_dimensions["C"].hidden = hidden
    book.save(data := io.BytesIO())
    return data.getvalue()


def as_xls(rows, hidden=False, from_right=False):
    book = xlwt.Workbook()
    for name, table in (("A", rows), ("B", GRID)):
        sheet = book.add_sheet(name)
        for down, row in enumerate(table):
            for across, cell in enumerate(row):
                if isinstance(cell, Formatted):
                    sheet.write(down, across, cell.value, xlwt.easyxf(num_format_str=cell.code))
                elif cell:
                    (sheet.row(down).set_cell_error if cell == ERROR else sheet.row(down).write)(across, cell)
        sheet.visibility, sheet.cols_right_to_left = int(name == "B"), from_right
        sheet.row(1).hidden = sheet.col(2).hidden = hidden
    book.save(data := io.BytesIO())
    return data.getvalue()


def as_xlsb(rows, hidden=False, from_right=False):
    codes = ["General", *(row[0].code for row in rows if row and isinstance(row[0], Formatted))]

    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body

    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    def sheet(table):
        data = (
            record(129) + record(148, bytes(16)) + record(133) + record(137, bytes([32 * from_right, 0])) + record(134)
        )
        data += record(60, struct.pack("<IIIIH", 2, 2, 0, 0, hidden)) + record(145)
        for down, row in enumerate(table):
            data += record(0, struct.pack("<IIHBBBI", down, 0, 0, 0, 16 * (hidden and down == 1), 0, 0))
            for across, cell in enumerate(row):
                place = struct.pack("<II", across, codes.index(getattr(cell, "code", "General")))
                if not isinstance(cell := getattr(cell, "value", cell), str):
                    data += record(5, place + struct.pack("<d", cell))
                elif cell:
                    data += record(3, place + b"\x17") if cell == ERROR else record(6, place + text(cell))
        return data + record(146) + record(130)

    names = b"".join(record(156, struct.pack("<II", name == "B", 1) + text(name) + text(name)) for name in "AB")
    links = "".join(f'<Relationship Id="{name}" Target="worksheets/{name}.bin"></Relationship>' for name in "AB")
    links += '<Relationship Id="s" Type="x/styles" Target="styles.bin"></Relationship>'
    count = struct.pack("<I", len(codes))
    formats = b"".join(record(44, struct.pack("<H", number) + text(code)) for number, code in enumerate(codes, 164))
    styles = b"".join(record(47, struct.pack("<HH12x", 0, 164 + number)) for number in range(len(codes)))
    return zipped({
        "xl/styles.bin": record(615, count) + formats + record(616) + record(47, bytes(16)) + record(617, count) + styles + record(618),
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": '<Relationships><Relationship Id="r" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.bin"/></Relationships>',
        "xl/workbook.bin": record(131) + record(143) + names + record(144) + record(157, bytes(26)) + record(132),
        "xl/_rels/workbook.bin.rels": f"<Relationships>{links}</Relationships>",
        "xl/worksheets/A.bin": sheet(rows),
        "xl/worksheets/B.bin": sheet(GRID),
    })  # fmt: skip


def as_ods(rows, hidden=False, from_right=False):
    numbers = [row[0] for row in rows if row and isinstance(row[0], Formatted) and not isinstance(row[0].value, str)]
    rows = [[getattr(cell, "shown", cell) for cell in row] for row in rows]
    style = '<style:style style:name="off" style:family="table"><style:table-properties table:display="false"/></style:style>'
    style += '<style:style style:name="rl" style:family="table"><style:table-properties style:writing-mode="rl-tb"/></style:style>'
    columns = '<table:table-column table:number-columns-repeated="2"/><table:table-column table:visibility="collapse"/>'
    return edited(ods({"A": rows, "B": GRID}), "content.xml", {
        f'"string"><text:p>{ERROR}': f'"string" office:string-value="" calcext:value-type="error"><text:p>{ERROR}',
        '"B"': '"B" table:style-name="off"',
        "<office:body>": f"<office:automatic-styles>{style}</office:automatic-styles><office:body>",
        '"A">': '"A"' + ' table:style-name="rl"' * from_right + f">{columns * hidden}",
        **{f'"string"><text:p>{each.shown}<': f'"float" office:value="{each.value}"><text:p>{each.shown}<' for each in numbers},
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
def test_a_sheet_from_right_to_left_is_read_as_it_is_seen(tmp_path, write):
    rows = [[*row[6::-1], *row[7:]] for row in BESIDE]
    assert read_saved(tmp_path, "p", write(rows, from_right=True)) == [(ROWS, WORDS)]


@FORMATS
def test_a_number_has_the_digits_that_its_format_shows(tmp_path, write):
    cells = [
        Formatted(123, "0000", "0123"),
        Formatted(456789, "0000", "456789"),
        Formatted(1234, "000-000;[Red]000", "001-234"),
        Formatted(77, '"0"##0', "077"),
        Formatted(98, "#,##0", "98"),
        Formatted("12", "0000", "12"),
        Formatted("key", ";;;", ""),
    ]
    (tmp_path / "w").write_bytes(write(column(cells)))
    assert fastsearch.read_words(tmp_path / "w") == [cell.shown for cell in cells if cell.shown]


def test_the_values_of_a_link_to_another_program_are_no_sheet(tmp_path):
    cell = '<table:table-cell office:value-type="float" office:value="1"/>'
    link = f"<table:dde-link><table:table><table:table-row>{cell}</table:table-row></table:table></table:dde-link>"
    changes = {"</office:spreadsheet>": f"<table:dde-links>{link}</table:dde-links></office:spreadsheet>"}
    assert read_saved(tmp_path, "p", edited(ods({"A": BESIDE}), "content.xml", changes)) == [(ROWS, WORDS)]


@pytest.mark.parametrize(("old", "new"), [("workbook.xml", "main.xml"), ("xl/", "book/"), ("xl/", "")])
def test_the_parts_of_a_workbook_may_have_any_names(tmp_path, old, new):
    with zipfile.ZipFile(io.BytesIO(xlsx({"A": BESIDE, "B": [[ERROR]]}))) as book:
        parts = {name.replace(old, new): book.read(name).decode().replace(old, new) for name in book.namelist()}
    first, second = read_saved(tmp_path, "p", zipped(parts))
    assert first == (ROWS, WORDS) and "cell A1 holds the error" in second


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


def test_a_puzzle_in_each_row_with_any_line_ends(tmp_path):
    table = xlsx({"A": [["grid", "words"], ["+".join(ROWS), ", ".join(WORDS)], ["/".join(OTHER), "walnut"]]})
    book = edited(table, "xl/worksheets/sheet1.xml", {"+".join(ROWS): "&#13;&#10;".join(ROWS)})
    assert read_saved(tmp_path, "p", book) == [(ROWS, WORDS), (OTHER, ["walnut"])]


def test_a_workbook_of_lists_alone_is_an_error(tmp_path):
    (error,) = read_saved(tmp_path, "p", xlsx({"A": column(NUTS)}))
    assert "p[A]" in error


def test_xls_with_a_run_of_numbers_and_with_a_formula_that_failed(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("A")
    for across, number in enumerate([12, 345]):
        sheet.write(0, across, number, xlwt.easyxf(num_format_str="0000"))
    book.save(tmp_path / "w")
    assert fastsearch.read_words(tmp_path / "w") == ["0012", "0345"]
    sheet.write(1, 0, xlwt.Formula("1/0"))
    book.save(data := io.BytesIO())
    empty, failed = b"\3\0\0\0\0\0\xff\xff", b"\2\0\7\0\0\0\xff\xff"
    assert "cell A2 holds the error #DIV/0!" in read_saved(tmp_path, "p", data.getvalue().replace(empty, failed))[0]


REFUSED = {
    "an old Word file": (as_xls(GRID).replace("Workbook".encode("utf-16-le"), "WordText".encode("utf-16-le")), "encrypted or old Office file"),
    "a text document": (edited(ods({}), "content.xml", {"<office:spreadsheet>": "<office:text>"}), "not a workbook"),
    "endless spaces": (edited(ods({"A": GRID}), "content.xml", {"M<": "<text:s text:c='99999999'/><"}), "spans more than"),
    "an unsaved formula": (edited(ods({"A": BESIDE}), "content.xml", {"<table:table-cell/>": "<table:table-cell table:formula='1'/>"}), "cell H1 holds a formula"),
    "a bomb": (zipped({"[Content_Types].xml": "", "xl/workbook.xml": " " * 20_000}), "expands past the limit"),
}  # fmt: skip


@pytest.mark.parametrize("name", REFUSED)
def test_what_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "HELD_BYTES", 15_000)
    assert REFUSED[name][1] in read_saved(tmp_path, "p", REFUSED[name][0])[0]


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
