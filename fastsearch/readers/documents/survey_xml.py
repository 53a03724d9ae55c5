"""Surveys xlsx and ods."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import product
from string import digits

from fastsearch.readers.documents.office import OfficeFile
from fastsearch.readers.documents.survey import UNSAVED, Survey

_TRUE = ("1", "true")
_PADDED = re.compile(r"0[-0-9 ]{1,40}")


def survey_xlsx(office: OfficeFile, workbook: str, survey: Survey) -> None:
    ids: list[str] = []
    settings: dict[str, str] = {}

    def start(name: str, attributes: dict[str, str]) -> None:
        if name == "sheet":
            ids.append(attributes.get("id", ""))
        elif name == "calcPr":
            settings.update(attributes)

    office.parse(workbook, start)
    parts = office.related(workbook)
    if "styles" in parts:
        _survey_styles(office, parts["styles"], survey)
    for id in ids:
        survey.start_sheet()
        if part := parts.get(id):
            sheet = _XlsxSheet(survey, settings.get("fullCalcOnLoad") in _TRUE)
            office.parse(part, sheet.start, sheet.end, sheet.text)


def _survey_styles(office: OfficeFile, part: str, survey: Survey) -> None:
    group = ""

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal group
        if name in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
            group = name
        elif (group, name) == ("numFmts", "numFmt"):
            survey.format_codes[int(attributes["numFmtId"])] = attributes.get("formatCode", "")
        elif (group, name) == ("cellXfs", "xf"):
            survey.styles.append(int(attributes.get("numFmtId", 0)))

    office.parse(part, start)


class _XlsxSheet:
    def __init__(self, survey: Survey, is_uncalculated: bool) -> None:
        self._survey = survey
        # A library that writes formulas may save 0 for each, and ask for them to be calculated on opening.
        self._unsaved = ("", "0") if is_uncalculated else ("",)
        self._row = self._column = -1
        self._inside = self._type = self._style = self._value = ""
        self._has_formula = False

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self._inside = name
        if name == "c":
            self._type, self._value, self._has_formula = attributes.get("t", ""), "", False
            self._style, self._column = attributes.get("s", ""), self._column + 1
            if place := attributes.get("r"):
                letters = place.rstrip(digits)
                self._row, self._column = int(place[len(letters) :]) - 1, _column_of(letters)
        elif name in ("v", "is", "f"):
            self._has_formula |= name == "f"
            self._survey.filled(self._row, self._column)
            self._survey.styled(self._row, self._column, int(self._style or 0))
        elif name == "sheetView":
            self._survey.sheet.is_from_right = attributes.get("rightToLeft") in _TRUE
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
    office.parse("content.xml", sheets.start, sheets.end, sheets.text)


class _OdsSheets:
    def __init__(self, survey: Survey) -> None:
        self._survey, self._before = survey, ""
        self._rows = self._columns = self._declared = range(0)
        self._lacks_value = self._is_number = self._is_link = False
        self._style, self._shown = "", ""
        self._styles_from_right: set[str] = set()

    def start(self, name: str, attributes: dict[str, str]) -> None:
        # These follow the sheets, and each holds a table of the values that it last fetched.
        self._is_link |= name == "dde-links"
        if self._is_link:
            return
        survey, is_hidden = self._survey, attributes.get("visibility", "visible") != "visible"
        if self._before == "body" and name != "spreadsheet":
            raise survey.reading.error("this is an OpenDocument file, but not a workbook; save it as docx or PDF")
        self._before = name
        if name == "style":
            self._style = attributes.get("name", "")
        elif name == "table-properties" and attributes.get("writing-mode", "").startswith("rl"):
            self._styles_from_right.add(self._style)
        elif name == "table":
            survey.start_sheet()
            survey.sheet.is_from_right = attributes.get("style-name") in self._styles_from_right
            self._rows = self._declared = range(0)
        elif name == "table-column":
            self._declared = _after(self._declared, attributes.get("number-columns-repeated"))
            survey.sheet.hidden_columns += [self._declared] * is_hidden
        elif name == "table-row":
            self._rows, self._columns = _after(self._rows, attributes.get("number-rows-repeated")), range(0)
            survey.sheet.hidden_rows += [self._rows] * is_hidden
        elif name in ("table-cell", "covered-table-cell"):
            self._columns = _after(self._columns, attributes.get("number-columns-repeated"))
            self._is_number = attributes.get("value-type") == "float"
            self._lacks_value = "formula" in attributes and "value-type" not in attributes
            if "formula" in attributes or any("value" in key for key in attributes):
                survey.filled(self._rows[0], self._columns[0])
                survey.filled(self._rows[-1], self._columns[-1])
            if attributes.get("value-type") == "error":
                survey.faulty(self._rows[0], self._columns[0], "an error")
        elif name == "p":
            # A formula that gives no text has a paragraph but no type.
            self._lacks_value, self._shown = False, ""
        elif name == "s":
            survey.require_room(int(attributes.get("c", 1)))

    def text(self, text: str) -> None:
        if self._is_number:
            self._shown += text.strip()

    def end(self, name: str) -> None:
        if name != "table-cell":
            return
        if self._lacks_value:
            self._survey.faulty(self._rows[0], self._columns[0], UNSAVED)
        # The file holds the text that is shown, which tells the format.
        if self._is_number and _PADDED.fullmatch(self._shown):
            places = product(self._rows, self._columns)
            self._survey.sheet.formats |= dict.fromkeys(places, re.sub(r"\d", "0", self._shown))
        self._lacks_value = self._is_number = False


def _after(span: range, repeated: str | None) -> range:
    return range(span.stop, span.stop + max(1, int(repeated or 1)))
