"""The entries of a word list in text."""

from __future__ import annotations

import re
from collections.abc import Sequence

from fastsearch.readers.reading import Reading
from fastsearch.readers.text.headings import Heading, heading_of, is_remark
from fastsearch.readers.text.lines import WIDE_GAP, split_fields, tidy

_BULLET = r"[•·▪▫◦‣●○■□☐✓✔➢►→\uf0a7\uf0b7]"
_MARKER = re.compile(
    rf"(?:\(?\d{{1,7}}[.):](?!\d)|\(?[a-zA-Z]\)\s|\d{{1,7}} [-–]\s|{_BULLET}|(?:[-*+–—] )?\[[ x]?\]|[-*+–—]\s|_+\s)\s*"
)
_NEXT_MARKER = re.compile(rf"\s(?=\d{{1,4}}[.)]\s|{_BULLET})")
_QUOTED = re.compile(r"""[\[({]?(?:\*\*|['"“‘«„`])(.+?)(?:\*\*|['"”’»“`])[\])}]?""")
_BARE_NUMBER = re.compile(r"(\d{1,7})(?:\s+|$)")
_DELIMITER = re.compile("[\t;,|]")
_ORNAMENT = re.compile(r"[-=_*~+:#\u2500-\u257f]*")


def list_in_file(lines: list[str], reading: Reading) -> list[str]:
    """The entries of a list that has a file or a sheet to itself, without its headings."""
    for index, line in enumerate(lines):
        if ":" in line or line.startswith("# ") or (index == 0 and " " in line):
            heading = heading_of(tidy(line).strip(" \r\t,;"))
            if heading and heading[0] is Heading.WORDS:
                lines[index] = heading[1]
            elif line.startswith("# ") or (heading and heading[0] is Heading.LABEL):
                reading.note(index + 1, "this line is read as a heading, not as a word")
                lines[index] = ""
    return parse_list(lines, reading, None)


def parse_list(lines: Sequence[str], reading: Reading, first_line: int | None) -> list[str]:
    """The entries of a list's lines, without numbering and bullets."""
    rows = [text for line in lines if (text := line.strip())]
    if "".join(rows).isalpha():
        return rows
    if len(rows) > 2 and not _MARKER.match(rows[0]) and all(map(_MARKER.match, rows[1:])) and not rows[0].isdigit():
        reading.note(first_line, "the line above a numbered or bulleted list is read as its heading, not as a word")
        del rows[0]
    split = [[row] if row.isalpha() else _entries(tidy(row).strip()) for row in rows]
    entries = _without_numbers([entry for row in split for entry in row])
    if reading.split == "spaces":
        return " ".join(entries).split()
    if reading.split == "lines":
        return entries
    kept = set(entries)
    alone = [row[0] if row[0] in kept else _BARE_NUMBER.sub("", row[0], 1) for row in split if len(row) == 1]
    gapped = sum("  " in entry for entry in alone)
    if gapped > 1 and 2 * gapped > len(split):
        reading.note(
            first_line, "wide gaps are read as separating columns of words; --split lines keeps each line whole"
        )
        return [part for entry in entries for part in WIDE_GAP.split(entry)]
    if 2 * sum(len(entry.split(maxsplit=2)) == 3 for entry in alone) > len(split):
        reading.note(first_line, "spaces are read as separating words; --split lines reads each line as one phrase")
        return " ".join(entries).split()
    return entries


def reads_back(word: str) -> bool:
    """Whether a line of a list that holds this word gives it back as it is."""
    return word.isalpha() or (_entries(word.strip()) == [word.strip()] and not heading_of(word) and not is_remark(word))


def _entries(row: str) -> list[str]:
    # A word processor's second-level bullet.
    row = row.removeprefix("o\t")
    fields = split_fields(row) or [row]
    if '"' not in row:
        fields = [part for field in fields for part in _DELIMITER.split(field)]
    entries = []
    for field in map(str.strip, fields):
        for part in _NEXT_MARKER.split(field) if _MARKER.match(field) else [field]:
            marker = _MARKER.match(part)
            entry = part[marker.end() if marker else 0 :].strip()
            entries.append(quoted.group(1) if (quoted := _QUOTED.fullmatch(entry)) else entry)
    return [entry for entry in entries if not _ORNAMENT.fullmatch(entry)]


def _without_numbers(entries: list[str]) -> list[str]:
    """Drop numbering that has no full stop, and a count above the list. "101 Dalmatians" stays."""
    if len(entries) > 1 and entries[0] == str(len(entries) - 1) and not entries[1][0].isdigit():
        return entries[1:]
    marks = [_BARE_NUMBER.match(entry) if entry[0].isdigit() else None for entry in entries]
    numbers = sorted(int(mark.group(1)) for mark in marks if mark)
    stripped = [
        rest for entry, mark in zip(entries, marks, strict=True) if (rest := entry[mark.end() if mark else 0 :])
    ]
    in_sequence = len(numbers) > 1 and numbers[0] <= 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return stripped if in_sequence and len(stripped) - len(numbers) in (0, 1) else entries
