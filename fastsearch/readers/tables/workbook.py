"""xlsx and ods workbooks: each sheet's rows as lines."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from typing import Any

from fastsearch.readers.files.members import open_zip
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.entry import TextRow
from fastsearch.support import limits

_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]*(?<!/)>""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^<>]*|/)?>")
_ODS_REPEAT = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,18})""")


def sheets_of(data: bytes, reading: Reading) -> Iterator[tuple[str, list[TextRow]]]:
    """The name and the lines of each sheet that is not empty."""
    from python_calamine import CalamineWorkbook

    _check_size(data, reading)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name)
            if sheet.start:
                rows = enumerate(sheet.to_python(), sheet.start[0] + 1)
                yield name, [TextRow(number, list(map(_text_of, row))) for number, row in rows]
    except (KeyboardInterrupt, GeneratorExit, MemoryError):
        raise
    except BaseException as error:  # A panic in the library is not an Exception.
        raise reading.error(f"the workbook cannot be read ({error})") from error


def _text_of(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).upper() if isinstance(value, bool) else str(value)


def _check_size(data: bytes, reading: Reading) -> None:
    """The library lays a sheet out in full, so two far-apart cells could take all the memory."""
    archive = open_zip(reading.name, io.BytesIO(data))
    if sum(info.file_size for info in archive.infolist()) > limits.HELD_BYTES:
        raise reading.error(f"the workbook expands past the limit of {limits.HELD_BYTES >> 20} MB")
    for info in archive.infolist():
        try:
            with archive.open(info) as member:
                xml = member.read(info.file_size)
        except Exception as error:  # Each method of compression has errors of its own.
            raise reading.error(f"the workbook is damaged ({error})") from error
        if (_ods_cells(xml) if info.filename == "content.xml" else _xlsx_cells(xml)) > limits.SHEET_CELLS:
            raise reading.error(
                f"a sheet spans more than the limit of {limits.SHEET_CELLS:,} cells; save the grid as CSV, "
                "or clear stray cells far from it"
            )


def _xlsx_cells(xml: bytes) -> int:
    rows, columns = set(), set()
    for found in _XLSX_CELL.finditer(xml):
        columns.add(found.group(1))
        rows.add(found.group(2))
    if not rows:
        return 0
    across = [sum((letter & 31) * 26**place for place, letter in enumerate(name[::-1])) for name in columns]
    down = list(map(int, rows))
    return (max(down) - min(down) + 1) * (max(across) - min(across) + 1)


def _ods_cells(xml: bytes) -> int:
    """All sheets are loaded at once, so they count together."""
    total = row = column = height = width = 0
    for tag in _ODS_TAG.finditer(xml):
        attributes = tag.group(2) or b""
        repeat = int(found.group(1)) if (found := _ODS_REPEAT.search(attributes)) else 1
        if tag.group(1) == b"table":
            total, row, height, width = total + height * width, 0, 0, 0
        elif tag.group(1) == b"table-row":
            row, column = row + repeat, 0
        else:
            column += repeat
            if b"value" in attributes or not attributes.endswith(b"/"):
                height, width = row, max(width, column)
    return total + height * width
