"""xlsx, xlsb, xls and ods workbooks: each visible sheet's rows."""

from __future__ import annotations

import io
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from fastsearch.readers.documents.office import OfficeFile
from fastsearch.readers.documents.survey import SheetSurvey, Survey, column_name, formatted
from fastsearch.readers.documents.survey_binary import survey_xls, survey_xlsb
from fastsearch.readers.documents.survey_xml import survey_ods, survey_xlsx
from fastsearch.readers.documents.tables import as_seen_from_left
from fastsearch.readers.files.members import is_zip
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.entry import TextRow
from fastsearch.support import limits
from fastsearch.support.errors import InputError


class Sheet(NamedTuple):
    name: str
    # Its messages name the sheet.
    reading: Reading
    rows: list[TextRow]
    error: InputError | None = None


def sheets_of(data: bytes, reading: Reading) -> Iterator[tuple[str, list[TextRow]]]:
    """The name and the rows of each visible sheet that is not empty. Raises InputError at one with a faulty cell."""
    for sheet in visible_sheets(data, reading):
        if sheet.error:
            raise sheet.error
        yield sheet.name, sheet.rows


def visible_sheets(data: bytes, reading: Reading) -> Iterator[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    surveys = _surveys(data, reading)
    with _calamine(reading):
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        described = list(zip(book.sheets_metadata, surveys, strict=True))
    for about, survey in described:
        within = reading.of(f"{reading.name}[{about.name}]")
        if about.visible != SheetVisibleEnum.Visible:
            within.note(None, "this sheet is hidden, so it is not read")
        elif fault := survey.fault:
            cause = f"cell {column_name(fault.column)}{fault.row + 1} holds {fault.held}"
            yield Sheet(about.name, within, [], within.error(cause, fault.row + 1))
        elif about.typ == SheetTypeEnum.WorkSheet:
            with _calamine(reading):
                sheet = book.get_sheet_by_name(about.name)
                table = _texts(sheet.to_python(), sheet.start or (0, 0), survey)
            if sheet.start and any(map(any, table)):
                _note_hidden(table, sheet.start, survey, within)
                table = as_seen_from_left(table) if survey.is_from_right else table
                yield Sheet(about.name, within, [TextRow(*row) for row in enumerate(table, sheet.start[0] + 1)])


def _surveys(data: bytes, reading: Reading) -> list[SheetSurvey]:
    """One for each sheet, in order. Raises InputError for a workbook that must not be loaded."""
    survey = Survey(reading)
    try:
        if not is_zip(data):
            survey_xls(data, survey)
            return survey.sheets
        office = OfficeFile(data, reading, limits.HELD_BYTES)
        if sum(info.file_size for info in office.parts.values()) > limits.HELD_BYTES:
            raise reading.error(f"the workbook expands past the limit of {limits.HELD_BYTES >> 20} MB")
        if "content.xml" in office.parts:
            survey_ods(office, survey)
        else:
            workbook = office.main("xl/workbook.xml") or "xl/workbook.bin"
            (survey_xlsb if workbook.endswith(".bin") else survey_xlsx)(office, workbook, survey)
    except InputError:
        raise
    except (OSError, ValueError, LookupError, OverflowError, RecursionError, struct.error) as error:
        raise reading.error(f"the workbook is damaged ({error})") from error
    return survey.sheets


@contextmanager
def _calamine(reading: Reading) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # A panic in the library is not an Exception.
        raise reading.error(f"the workbook cannot be read ({error})") from error


def _texts(values: list[list[Any]], corner: tuple[int, int], survey: SheetSurvey) -> list[list[str]]:
    table = [list(map(_text_of, row)) for row in values]
    for (row, column), code in survey.formats.items():
        row, column = row - corner[0], column - corner[1]
        if 0 <= row < len(table) and 0 <= column < len(table[row]):
            table[row][column] = formatted(table[row][column], not isinstance(values[row][column], str), code)
    return table


def _text_of(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).upper() if isinstance(value, bool) else str(value)


def _note_hidden(table: list[list[str]], corner: tuple[int, int], survey: SheetSurvey, reading: Reading) -> None:
    rows = _filled(survey.hidden_rows, corner[0], len(table), lambda index: any(table[index]))
    columns = _filled(survey.hidden_columns, corner[1], len(table[0]), lambda index: any(row[index] for row in table))
    for kind, names in (("row", [str(row + 1) for row in rows]), ("column", list(map(column_name, columns)))):
        if names:
            which = f"{kind} {names[0]} is" if len(names) == 1 else f"{kind} {names[0]} and {len(names) - 1:,} more are"
            reading.note(None, f"{which} hidden, but read like the rest")


def _filled(hidden: list[range], first: int, count: int, is_filled: Callable[[int], bool]) -> list[int]:
    """Of the hidden rows or columns, those that hold anything."""
    places = {place for span in hidden for place in range(max(span.start, first), min(span.stop, first + count))}
    return [place for place in sorted(places) if is_filled(place - first)]
