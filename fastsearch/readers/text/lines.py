"""What one line is, seen alone."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from fastsearch.puzzle.alphabet import letters_of, may_combine, without_ignorables
from fastsearch.puzzle.cells import Row
from fastsearch.readers.text.labelled import is_field
from fastsearch.support import limits
from fastsearch.support.startup import pattern


class Kind(Enum):
    BLANK = auto()
    # The lines of a table's frame, which neither join nor separate its rows.
    FRAME = auto()
    # Cells with a separator between them, perhaps with words beside.
    SEPARATED = auto()
    # No spaces: a row of packed cells, or a word.
    PACKED = auto()
    TEXT = auto()
    # `@name: value`, which ends a puzzle.
    FIELD = auto()
    UNREADABLE = auto()


@dataclass(slots=True)
class Line:
    number: int
    offset: int
    kind: Kind
    # Without margins. For an unreadable line, why it is so.
    text: str
    # The cells of a line that holds nothing else and needs no second look.
    cells: Row = ""
    # The parts between commas, semicolons, tabs or bars.
    fields: Sequence[str] = ()
    # Of a line without those: the text with its margins, in which spaces may stand for holes.
    raw: str = ""
    # The blank lines above it.
    gap: int = 0
    # Whether quotes or a table's cells bound the fields, so that a delimiter in one is text.
    is_bounded: bool = False
    # As the file has it, without margins.
    written: str = ""
    # Its entries under each split that has been tried, since many proposals try the same.
    entries: dict[object, list[str]] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def case(self) -> str:
        return letter_case(self.text[:100])

    @property
    def width(self) -> int:
        return len(self.cells or self.fields or self.text.split())

    def has_width(self, width: int) -> bool:
        """Empty fields at its end may be holes or padding."""
        return self.width == width or (len(self.fields) > width > 1 and not any(self.fields[width:]))

    @property
    def is_titled(self) -> bool:
        return self.text.istitle() and not self.text.isupper()


DELIMITERS = "\t;,|"
WIDE_GAP = pattern(r" {2,}|\t")

_LOOKALIKES = str.maketrans(
    {
        **dict.fromkeys("\xa0\u2002\u2003\u2009\u202f\u3000\x0b", " "),
        **dict.fromkeys("\x0c\x1a", ""),
        **dict.fromkeys("│┃║", "|"),
        **{"；": ";", "：": ":", "،": ","},
        **{"，": ",", "、": ",", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"},
    }
)
_LOOKALIKE = pattern(f"[{''.join(map(chr, _LOOKALIKES))}]")
# What programs print around the cells of a row: ['C', 'A', 'T'].
_CODE = str.maketrans("", "", "[]{}()'\" ")
_ASSIGNMENT = pattern(r"(?:[\w\[\]]+ ){0,3}[\w\[\]]+ ?[=:] ?(?=[\[{(]['\"\[{(])")
_ROWS_IN_BRACKETS = pattern(r"[\]})], ?[\[{(][^\]})]*,")
_FRAME = pattern(r"(?=.*[-=─━═]{2}|\+[-=]\+)(?=.*[+|\u250c-\u254b\u2552-\u2570])[-=+|: \u2500-\u257f]+")
_RULE = pattern(r'|={3,}|[\u2500-\u257f—]{3,}|```\w*|"?sep=.?"?[,;]*')
_SPACED_LETTERS = pattern(r"\w +\w")
_DIGIT = pattern(r"\d")
_WORD_AND_PLACE = pattern(r"(?:[^\W\d_]{3,} ){1,2}\d+(?: |$)")
_NUMBERS = pattern(r"[0-9]{1,18}(?:(?:\s{0,9}[xX×*,;]\s{0,9}|\s{1,9})[0-9]{1,18}){0,3}")
_ORNAMENT = pattern(r"[-=_*~+:#./\\$%@!<>\[\]{}—–•· \u2500-\u257f]*")


def lines_of(raw_lines: Iterable[tuple[int, int, bytes]], undecodable: str) -> Iterator[Line]:
    for number, offset, data in raw_lines:
        try:
            yield classify(data.decode(), number, offset)
        except UnicodeDecodeError:
            yield Line(number, offset, Kind.UNREADABLE, undecodable)


def tidy(text: str) -> str:
    """The text without what pages and PDF files add when it is copied from them."""
    if text.isascii() and text.isprintable():
        return text
    text = without_ignorables(text)
    # Looking is many times quicker than translating.
    return text.translate(_LOOKALIKES) if _LOOKALIKE.search(text) else text


def classify(raw: str, number: int, offset: int) -> Line:
    written = raw.strip()
    line = _classified(raw, written, number, offset)
    line.written = written
    return line


def _classified(raw: str, text: str, number: int, offset: int) -> Line:
    if not text:
        return Line(number, offset, Kind.BLANK, "")
    if is_field(text):
        return Line(number, offset, Kind.FIELD, text)
    if text.startswith(("Title: ", "TITLE: ")) and not text.endswith((",", ";")):
        return Line(number, offset, Kind.TEXT, text, raw=raw)
    raw = raw.rstrip("\r")
    if text.isalpha() and raw.strip(" ") == text and not may_combine(text):
        return Line(number, offset, Kind.PACKED, text, text, (), raw)
    if text.isascii() and (cells := _evenly_separated(text, raw)):
        return Line(number, offset, Kind.SEPARATED, text, cells, (), raw)
    raw = tidy(raw)
    text = raw.strip()
    if _FRAME.fullmatch(text):
        return Line(number, offset, Kind.FRAME, "")
    if _RULE.fullmatch(text):
        return Line(number, offset, Kind.BLANK, "")
    if assignment := _ASSIGNMENT.match(text[:100]):
        text = raw = text[assignment.end() :]
    if text[0] in "[{('":
        bare = text.replace("][", ",").replace("' '", ",").translate(_CODE).strip(",;")
        if (cells := _evenly_separated(bare, bare)) and not _ROWS_IN_BRACKETS.search(text):
            return Line(number, offset, Kind.SEPARATED, bare, cells, (), bare)
    if cells := _evenly_separated(text, raw):
        return Line(number, offset, Kind.SEPARATED, text, cells, (), raw)
    if sum(map(text.count, " " + DELIMITERS)) > limits.LINE_FIELDS:
        return Line(number, offset, Kind.UNREADABLE, f"this line is past the limit of {limits.LINE_FIELDS:,} parts")
    if "\t" in text and _SPACED_LETTERS.search(text) and max(map(len, parts := text.split())) == 1:
        # Tabs and spaces alike separate these cells.
        text = raw = " ".join(parts)
    if fields := split_fields(raw):
        return line_of_fields(fields, number, offset, '"' in raw)
    return _plain_line(text, raw, number, offset)


def _evenly_separated(text: str, raw: str) -> Row:
    """The usual row, single letters with one separator, is read without a string for each cell."""
    if len(text) < 3 or not len(text) % 2 or text[1] not in " " + DELIMITERS or "\t" in (raw[0], raw[-1]):
        return ""
    letters = text[::2]
    if text.count(text[1]) == len(letters) - 1 and letters.isalpha() and letters_of(letters) == letters:
        return letters
    return ""


def split_fields(raw: str) -> list[str]:
    """The parts of a line that has a delimiter or quotes, as a spreadsheet would read them."""
    delimiter = max(DELIMITERS, key=raw.count)
    text = raw.strip(" ")
    if '"' in text and (delimiter in text or text[0] == '"' == text[-1]) and len(text) < csv.field_size_limit():
        unquoted = re.sub('"[^"]*"', "", text)
        delimiter = max(DELIMITERS, key=unquoted.count)
        try:
            fields = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True, strict=True))
            return [part.strip() for part in fields]
        except csv.Error:
            pass
    return [part.strip() for part in text.split(delimiter)] if delimiter in text else []


def line_of_fields(fields: list[str], number: int, offset: int, is_bounded: bool) -> Line:
    filled = [part for part in fields if part]
    if not filled:
        return Line(number, offset, Kind.BLANK, "")
    if _holds_cells(filled):
        line = Line(number, offset, Kind.SEPARATED, "\t".join(filled), "", fields)
    elif len(filled) == 1 or (len(row := filled[filled[0].isdigit()].split()) > 2 and _holds_cells(row)):
        # A whole row may sit in one field, with its number or words in others.
        line = _plain_line("   ".join(filled), "   ".join(filled), number, offset)
        line.fields = () if line.kind is Kind.SEPARATED and line.width > 2 else fields
    else:
        line = Line(number, offset, Kind.TEXT, "\t".join(filled), "", fields)
    line.is_bounded = is_bounded
    return line


def _plain_line(text: str, raw: str, number: int, offset: int) -> Line:
    parts = text.split()
    if len(parts) == 1:
        return Line(number, offset, Kind.PACKED, text, letters_of(text), (), raw)
    return Line(number, offset, Kind.SEPARATED if _holds_cells(parts) else Kind.TEXT, text, "", (), raw)


def letter_total(line: Line) -> int:
    return sum(map(str.isalpha, line.text))


def letter_count(part: str) -> int:
    return len(part) if len(part) < 2 else len(letters_of(part))


def _holds_cells(parts: list[str]) -> bool:
    """Whether the parts are a row, perhaps with words beside it, rather than words or a sentence."""
    if len(parts) < 2 or (len(parts) < 7 and _WORD_AND_PLACE.match(" ".join(parts))):
        return False
    sizes = "".join(str(min(letter_count(part), 4)) for part in parts)
    singles = sizes.count("1")
    if "1111" in sizes:
        return True
    if max(sizes) > "2" and not any(part[0].isalnum() and size == "1" for part, size in zip(parts, sizes, strict=True)):
        # A word among marks, such as a box to tick.
        return False
    if "11" in sizes and 2 * singles > len(sizes):
        return True
    # Cells of several letters, such as QU, in a narrow grid.
    is_short = max(sizes) <= "2" or (max(sizes) == "3" and 2 * singles > len(sizes))
    joined = "".join(parts).replace("Qu", "QU")
    return is_short and 2 * singles >= len(sizes) and letter_case(joined) != "mixed" and not parts[0].endswith(".")


def letter_case(text: str) -> str:
    """Scripts without case count as upper case."""
    text = text.replace("ß", "")
    return "lower" if text.islower() else "upper" if text == text.upper() else "mixed"


def case_of(lines: Sequence[Line]) -> str:
    return letter_case("".join(line.text[:100] for line in lines[:20] if line.kind is not Kind.UNREADABLE))


def has_digit(line: Line) -> bool:
    return _DIGIT.search(line.text) is not None


def numbers_in(line: Line) -> tuple[int, ...]:
    """The numbers of a line that holds up to four, and nothing else."""
    is_numbers = line.text[:1].isdigit() and _NUMBERS.fullmatch(line.text)
    return tuple(map(int, re.findall("[0-9]+", line.text))) if is_numbers else ()


def is_ornament(text: str) -> bool:
    return _ORNAMENT.fullmatch(text) is not None
