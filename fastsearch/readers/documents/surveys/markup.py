"""xlsx and ods."""

from __future__ import annotations

import posixpath
from functools import lru_cache
from string import digits

from fastsearch.readers.documents.surveys.survey import UNSAVED, Survey
from fastsearch.readers.files.office import OfficeFile

_TRUE = ("1", "true")


def parts_by_id(office: OfficeFile, workbook: str) -> dict[str, str]:
    """The parts that a workbook refers to. Their names may differ in case."""
    spelled, parts = {part.lower(): part for part in office.parts}, {}

    def start(name: str, attributes: dict[str, str]) -> None:
        if name == "Relationship":
            target = attributes["Target"].replace("\\", "/").removeprefix("/").removeprefix("xl/")
            part = posixpath.normpath(f"xl/{target}")
            parts[attributes["Id"]] = spelled.get(part.lower(), "")

    office.parse(f"xl/_rels/{workbook}.rels", start)
    return parts


def survey_xlsx(office: OfficeFile, survey: Survey) -> None:
    ids: list[str] = []
    settings: dict[str, str] = {}

    def start(name: str, attributes: dict[str, str]) -> None:
        if name == "sheet":
            ids.append(attributes.get("id", ""))
        elif name == "calcPr":
            settings.update(attributes)

    office.parse("xl/workbook.xml", start)
    parts = parts_by_id(office, "workbook.xml")
    for id in ids:
        survey.start_sheet()
        if part := parts.get(id):
            sheet = _XlsxSheet(survey, settings.get("fullCalcOnLoad") in _TRUE)
            office.parse(part, sheet.start, sheet.end, sheet.text)


class _XlsxSheet:
    def __init__(self, survey: Survey, is_uncalculated: bool) -> None:
        self._survey = survey
        # A library that writes formulas may save 0 for each, and ask for them to be calculated on opening.
        self._unsaved = ("", "0") if is_uncalculated else ("",)
        self._row = self._column = -1
        self._inside = self._type = self._value = ""
        self._has_formula = False

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self._inside = name
        if name == "c":
            self._type, self._value, self._has_formula = attributes.get("t", ""), "", False
            self._column += 1
            if place := attributes.get("r"):
                letters = place.rstrip(digits)
                self._row, self._column = int(place[len(letters) :]) - 1, _column_of(letters)
        elif name in ("v", "is", "f"):
            self._has_formula |= name == "f"
            self._survey.filled(self._row, self._column)
        elif name == "row":
            self._row, self._column = int(attributes.get("r", self._row + 2)) - 1, -1
            if attributes.get("hidden") in _TRUE:
                self._survey.sheet.hidden_rows.append(range(self._row, self._row + 1))
        elif name == "col" and attributes.get("hidden") in _TRUE:
            self._survey.sheet.hidden_columns.append(range(int(attributes["min"]) - 1, int(attributes["max"])))

    def text(self, text: str) -> None:
        if self._inside == "v":
            self._value += text.strip()

    def end(self, name: str) -> None:
        if name == "c" and self._type == "e":
            self._survey.faulty(self._row, self._column, f"the error {self._value[:20]}")
        elif name == "c" and self._has_formula and self._type in ("", "n") and self._value in self._unsaved:
            self._survey.faulty(self._row, self._column, UNSAVED)


@lru_cache(1 << 14)
def _column_of(letters: str) -> int:
    return sum((ord(letter) & 31) * 26**place for place, letter in enumerate(letters[:-9:-1])) - 1 if letters else 0


def survey_ods(office: OfficeFile, survey: Survey) -> None:
    sheets = _OdsSheets(survey)
    office.parse("content.xml", sheets.start, sheets.end)


class _OdsSheets:
    def __init__(self, survey: Survey) -> None:
        self._survey, self._before = survey, ""
        self._rows = self._columns = self._declared = range(0)
        self._lacks_value = False

    def start(self, name: str, attributes: dict[str, str]) -> None:
        survey, is_hidden = self._survey, attributes.get("visibility", "visible") != "visible"
        if self._before == "body" and name != "spreadsheet":
            raise survey.reading.error("this is an OpenDocument file, but not a workbook; save it as docx or PDF")
        self._before = name
        if name == "table":
            survey.start_sheet()
            self._rows = self._declared = range(0)
        elif name == "table-column":
            self._declared = _after(self._declared, attributes.get("number-columns-repeated"))
            survey.sheet.hidden_columns += [self._declared] * is_hidden
        elif name == "table-row":
            self._rows, self._columns = _after(self._rows, attributes.get("number-rows-repeated")), range(0)
            survey.sheet.hidden_rows += [self._rows] * is_hidden
        elif name in ("table-cell", "covered-table-cell"):
            self._columns = _after(self._columns, attributes.get("number-columns-repeated"))
            self._lacks_value = "formula" in attributes and "value-type" not in attributes
            if "formula" in attributes or any("value" in key for key in attributes):
                survey.filled(self._rows[0], self._columns[0])
                survey.filled(self._rows[-1], self._columns[-1])
            if attributes.get("value-type") == "error":
                survey.faulty(self._rows[0], self._columns[0], "an error")
        elif name == "p":
            # A formula that gives no text has a paragraph but no type.
            self._lacks_value = False
        elif name == "s":
            survey.require_room(int(attributes.get("c", 1)))

    def end(self, name: str) -> None:
        if name == "table-cell" and self._lacks_value:
            self._survey.faulty(self._rows[0], self._columns[0], UNSAVED)


def _after(span: range, repeated: str | None) -> range:
    return range(span.stop, span.stop + max(1, int(repeated or 1)))
