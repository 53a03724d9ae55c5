"""The ways in which lines could be split into the entries of a word list."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from itertools import takewhile
from typing import TypeAlias

from fastsearch.readers.text.labelled import entry_of
from fastsearch.readers.text.lines import WIDE_GAP, Line, is_ornament
from fastsearch.support.startup import pattern

Split: TypeAlias = Callable[[Line], list[str]]

_BULLET = r"[•·▪▫◦‣●○■□☐☑☒✓✔✗✘➢►→\uf0a7\uf0b7]"
_BOX = r"(?:\[[ xX✓_]?\]|\( \))"
_LEADER = r"(?:\s(?:[._] ?){3}|\s…|\.{4})[._… ]*"
MARKER = pattern(
    rf"(?:\(?\d{{1,7}}[.):](?!\d)|#\d{{1,7}}\s|\(?[a-zA-Z]\)\s|\d{{1,7}} [-–]\s|{_BULLET}|{_BOX}|[-*+–—>]\s|_+\s)"
    rf"\s*(?:{_BOX}\s*)?"
)
_NEXT_MARKER = pattern(rf"\s(?=\d{{1,4}}[.)]\s|{_BULLET}|{_BOX})")
# A tick, a blank to fill in, or dots that lead to a number.
_TRAILER = pattern(rf"(?<=\w)(?:{_LEADER}\d{{0,4}}|{_LEADER}[^\w\s]|(?:\s{{1,99}}(?:{_BULLET}|{_BOX}|_+))+)$")
_QUOTED = pattern(r"""[\[({]?(?:\*\*|['"“‘«„`])(.+?)(?:\*\*|['"”’»“`])[\])}]?""")
_LENGTH = pattern(r"(?<=[^\s(\[]) {0,9}[(\[]\d{1,3}(?:[-,\t ]{1,2}\d{1,3}){0,9}(?: \w{3,12})?[)\]]")
_BARE_NUMBER = pattern(r"(\d{1,7})(?:\s+|$)")
_BRACKETED_LIST = pattern(r"\[([^\[\]]*\t[^\[\]]*)\];?")
_BEFORE_NUMBERS = pattern(r"(?:\d+\W+)?(\D+?)(?:\W+\d|$)")
_DELIMITER = pattern("[\t;,|]")
_SLASH = pattern("/")
_MARK = pattern(r"[\t;,|/\\·•]|\s(?:[-–—&+*]|and|und|et|y|и)\s|\.(?:\s|$)")
_CLUE = pattern(rf"\s[-–—=]\s|:|=|\s\(|\s?[→–—]|->|{_LEADER}")
_FIGURES = pattern(r"\d+|^(?:[a-zA-Z]|[ivxIVX]+)(?=[.)] )")
_LONGEST_TRAILED = 200


def _remembered(split: Split) -> Split:
    def entries(line: Line) -> list[str]:
        if split not in line.entries:
            line.entries[split] = split(line)
        return line.entries[split]

    return entries


def _fields(line: Line) -> list[str]:
    if line.is_bounded and line.fields:
        return [part for field in line.fields for part in _LENGTH.sub("", field).split("\t")]
    # A word processor's second-level bullet.
    text = _LENGTH.sub("", line.text.removeprefix("o\t"))
    return _DELIMITER.split(inner.group(1) if (inner := _BRACKETED_LIST.fullmatch(text)) else text)


def _entries(parts: Sequence[str]) -> list[str]:
    """Without numbering, bullets, ticks and quotes."""
    entries = []
    for field in map(str.strip, parts):
        for part in _NEXT_MARKER.split(field) if MARKER.match(field) else [field]:
            marker = MARKER.match(part)
            entry = part[marker.end() if marker else 0 :].strip()
            if not entry[-1:].isalpha() and len(entry) < _LONGEST_TRAILED:
                entry = _TRAILER.sub("", entry)
            entries.append(quoted.group(1) if (quoted := _QUOTED.fullmatch(entry)) else entry)
    return [entry for entry in entries if not is_ornament(entry)]


@_remembered
def by_delimiters(line: Line) -> list[str]:
    if line.text.isalpha():
        return [line.text]
    return [line.text] if line.is_bounded and len(line.fields) <= 1 else _entries(_fields(line))


@_remembered
def by_gaps(line: Line) -> list[str]:
    if line.text.isalpha():
        return [line.text]
    return _entries([part for field in _fields(line) for part in WIDE_GAP.split(field)])


@_remembered
def by_spaces(line: Line) -> list[str]:
    return _entries(" ".join(by_delimiters(line)).rpartition(": ")[2].split())


@_remembered
def by_marks(line: Line) -> list[str]:
    """Slashes, or else dashes and the like, and delimiters inside a quoted field."""
    marks = _SLASH if " / " in line.text else _MARK
    return _entries([part for entry in by_delimiters(line) for part in marks.split(entry)])


@_remembered
def after_colon(line: Line) -> list[str]:
    """Groups such as "Pets: cat, dog"."""
    return _entries(_DELIMITER.split(line.text.rpartition(":")[2]))


@_remembered
def columns_of(line: Line) -> list[str]:
    """A word and its clues."""
    return _entries([part for entry in by_delimiters(line) for part in _CLUE.split(entry)])


def as_written(line: Line) -> list[str]:
    return [entry_of(line.written or line.text)]


@cache
def column(index: int) -> Split:
    return lambda line: [part for part in columns_of(line) if not part.isdigit()][index:][:1]


def first_words(line: Line) -> list[str]:
    """Before a clue that nothing sets off: the words in capitals, or else the first."""
    parts = by_spaces(line)
    capitals = list(takewhile(lambda part: part.isupper() and len(part) > 1, parts))
    return [" ".join(capitals)] if 0 < len(capitals) < len(parts) else parts[:1]


def without_figures(line: Line) -> list[str]:
    """A word with its length, its count or its coordinates."""
    found = _BEFORE_NUMBERS.match(line.text[:200])
    return _entries(_DELIMITER.split(found.group(1))) if found else by_delimiters(line)


@_remembered
def without_remarks(line: Line) -> list[str]:
    """The usual split. A remark is told by its form alone, so that no entry is shortened to make it found."""
    entries = by_delimiters(line)
    return entries if line.is_bounded or line.text.isalpha() else list(map(_before_remark, entries))


def _before_remark(entry: str) -> str:
    word, remark, *_ = *map(str.strip, _CLUE.split(entry, maxsplit=1)), ""
    is_wordy = " " in remark and not (remark.istitle() or remark.isupper())
    return word if word and (is_wordy or entry.endswith(")") or word.isupper() > remark.isupper()) else entry


def without_shared(lines: Sequence[Line]) -> Split | None:
    """Drops what all the lines start or end with, whatever its figures: "b. cat", "cat 10 points"."""
    parts = [_FIGURES.sub("0", entry).split() for line in lines for entry in by_delimiters(line)]
    if len(parts) < 3:
        return None
    front, back = _shared_start(parts), _shared_start([one[::-1] for one in parts])
    if not 0 < front + back < min(map(len, parts)):
        return None
    return lambda line: [" ".join(entry.split()[front : -back or None]) or entry for entry in by_delimiters(line)]


def _shared_start(rows: list[list[str]]) -> int:
    return len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*rows, strict=False))))


def spelled_out(line: Line) -> list[str]:
    """A word with separators between its letters."""
    return ["".join(line.cells)] if line.cells else by_delimiters(line)


def entries_of(lines: Sequence[Line], split: Split) -> list[str]:
    entries = [entry for line in lines for entry in split(line)]
    return entries if split is as_written else _without_numbers(entries)


def _without_numbers(entries: list[str]) -> list[str]:
    """Drop numbering that has no full stop, and a count above the list. "101 Dalmatians" stays."""
    if not any(entry[0].isdigit() for entry in entries[:3]):
        return entries
    if len(entries) > 1 and entries[0] == str(len(entries) - 1) and not entries[1][0].isdigit():
        return entries[1:]
    marks = [_BARE_NUMBER.match(entry) for entry in entries]
    numbers = sorted(int(mark.group(1)) for mark in marks if mark)
    stripped = [
        rest for entry, mark in zip(entries, marks, strict=True) if (rest := entry[mark.end() if mark else 0 :])
    ]
    in_sequence = len(numbers) > 1 and numbers[0] <= 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return stripped if in_sequence and len(stripped) - len(numbers) in (0, 1) else entries
