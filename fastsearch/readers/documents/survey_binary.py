"""Surveys xls and xlsb. The numbers are those of the record types in Microsoft's [MS-XLS] and [MS-XLSB]."""

from __future__ import annotations

import io
from collections.abc import Iterator
from struct import iter_unpack, unpack_from

from fastsearch.readers.documents.office import OfficeFile
from fastsearch.readers.documents.survey import Survey

_ERRORS = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"}

_XLS_END, _XLS_PASSWORD, _XLS_SHEET, _XLS_SIZE, _XLS_ROW, _XLS_COLUMNS = 0xA, 0x2F, 0x85, 0x200, 0x208, 0x7D
_XLS_FORMULA, _XLS_BOOLEAN_OR_ERROR, _XLS_NUMBERS = 0x6, 0x205, 0xBD
_XLS_FORMAT, _XLS_STYLE, _XLS_VIEW = 0x41E, 0xE0, 0x23E
_XLS_CELLS = {_XLS_FORMULA, _XLS_BOOLEAN_OR_ERROR, _XLS_NUMBERS, 0xD6, 0xFD, 0x203, 0x204, 0x27E}

_XLSB_ROW, _XLSB_COLUMNS, _XLSB_SHEET = 0, 60, 156
_XLSB_FORMAT, _XLSB_STYLE, _XLSB_CELL_STYLES, _XLSB_VIEW = 44, 47, 617, 137
_XLSB_CELLS, _XLSB_ERRORS = range(2, 12), (3, 11)


def _error(code: int) -> str:
    return f"the error {_ERRORS[code]}" if code in _ERRORS else "an error"


def survey_xls(data: bytes, survey: Survey) -> None:
    from olefile import OleFileIO

    with OleFileIO(io.BytesIO(data)) as container:
        name = next(filter(container.exists, ("Workbook", "Book")), None)
        if name and container.get_size(name) > len(data):
            raise ValueError("it is cut off")
        stream = memoryview(container.openstream(name).read() if name else b"")
    opening = list(_xls_records(stream))
    if not name or any(kind == _XLS_PASSWORD for kind, _ in opening):
        raise survey.reading.error("this is an encrypted or old Office file; save it as xlsx, docx or text")
    for kind, record in opening:
        if kind == _XLS_STYLE:
            survey.styles.append(unpack_from("<H", record, 2)[0])
        elif kind == _XLS_FORMAT and len(record) > 5:
            code = str(record[5:], "utf-16-le" if record[4] & 1 else "latin-1", "replace")
            survey.format_codes[unpack_from("<H", record)[0]] = code
    starts = [unpack_from("<I", record)[0] for kind, record in opening if kind == _XLS_SHEET]
    for start in starts:
        survey.start_sheet()
        for kind, record in _xls_records(stream[start:]):
            _survey_xls_record(kind, record, survey)


def _xls_records(stream: memoryview) -> Iterator[tuple[int, memoryview]]:
    place = 0
    while stream:
        kind, size = unpack_from("<HH", stream, place)
        if kind == _XLS_END:
            return
        yield kind, stream[place + 4 : place + 4 + size]
        place += 4 + size


def _survey_xls_record(kind: int, record: memoryview, survey: Survey) -> None:
    if kind in _XLS_CELLS:
        row, column, style = unpack_from("<HHH", record)
        survey.filled(row, column)
        survey.styled(row, column, style)
        if kind == _XLS_NUMBERS:
            survey.filled(row, unpack_from("<H", record[-2:])[0])
            for place, (style,) in enumerate(iter_unpack("<H4x", record[4:-2]), column):
                survey.styled(row, place, style)
        elif kind == _XLS_BOOLEAN_OR_ERROR and record[7]:
            survey.faulty(row, column, _error(record[6]))
        elif kind == _XLS_FORMULA and record[6] == 2 and record[12] == record[13] == 0xFF:
            survey.faulty(row, column, _error(record[8]))
    elif kind == _XLS_ROW and record[12] & 0x20:
        (row,) = unpack_from("<H", record)
        survey.sheet.hidden_rows.append(range(row, row + 1))
    elif kind == _XLS_COLUMNS and record[8] & 1:
        first, last = unpack_from("<HH", record)
        survey.sheet.hidden_columns.append(range(first, last + 1))
    elif kind == _XLS_VIEW:
        survey.sheet.is_from_right = bool(record[0] & 0x40)
    elif kind == _XLS_SIZE and len(record) == 14:
        # calamine reserves room for the size that is stated.
        top, bottom, left, right = unpack_from("<IIHH", record)
        survey.require_room((bottom - top) * (right - left))


def survey_xlsb(office: OfficeFile, workbook: str, survey: Survey) -> None:
    parts = office.related(workbook)
    for kind, record in _xlsb_records(office.read(parts["styles"]) if "styles" in parts else b""):
        if kind == _XLSB_FORMAT:
            survey.format_codes[unpack_from("<H", record)[0]] = str(record[6:], "utf-16-le", "replace")
        elif kind == _XLSB_CELL_STYLES:
            # Those before it are named styles.
            survey.styles.clear()
        elif kind == _XLSB_STYLE:
            survey.styles.append(unpack_from("<H", record, 2)[0])
    for kind, record in _xlsb_records(office.read(workbook)):
        if kind == _XLSB_SHEET and (size := unpack_from("<i", record, 8)[0]) >= 0:
            survey.start_sheet()
            if part := parts.get(str(record[12 : 12 + 2 * size], "utf-16-le")):
                _survey_xlsb_sheet(office.read(part), survey)


def _survey_xlsb_sheet(data: bytes, survey: Survey) -> None:
    row = 0
    for kind, record in _xlsb_records(data):
        if kind in _XLSB_CELLS:
            column, style = unpack_from("<IH", record)
            survey.filled(row, column)
            survey.styled(row, column, style)
            if kind in _XLSB_ERRORS:
                survey.faulty(row, column, _error(record[8]))
        elif kind == _XLSB_ROW:
            (row,) = unpack_from("<I", record)
            if record[11] & 0x10:
                survey.sheet.hidden_rows.append(range(row, row + 1))
        elif kind == _XLSB_VIEW:
            survey.sheet.is_from_right = bool(record[0] & 0x20)
        elif kind == _XLSB_COLUMNS and record[16] & 1:
            first, last = unpack_from("<II", record)
            survey.sheet.hidden_columns.append(range(first, last + 1))


def _xlsb_records(data: bytes) -> Iterator[tuple[int, memoryview]]:
    view, place = memoryview(data), 0
    while place < len(data):
        kind, place = _varint(data, place)
        size, place = _varint(data, place)
        yield kind, view[place : place + size]
        place += size


def _varint(data: bytes, place: int) -> tuple[int, int]:
    value = 0
    for index in range(4):
        value |= (data[place + index] & 0x7F) << 7 * index
        if data[place + index] < 0x80:
            break
    return value, place + index + 1
