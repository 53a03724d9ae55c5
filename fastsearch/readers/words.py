"""A word list in a file of its own."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import starmap

from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.documents import docx_rows, markup_of, markup_rows
from fastsearch.readers.files.document import Document, Kind
from fastsearch.readers.files.sources import InputFile
from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.reading import Reading
from fastsearch.readers.text.entry import TextRow, list_in_rows, read_rows
from fastsearch.readers.text.evidence import SOME_BITS, Evidence
from fastsearch.readers.text.gridless import may_have_title
from fastsearch.support import limits
from fastsearch.support.errors import InputError

_CONTROL = re.compile(rb"[\0-\x08]")
# The bytes of a list that is looked through for a grid.
_LARGEST_PUZZLE, _LINES_BEFORE_A_GRID = 1 << 14, 3
# Among the lengths of lines: four or more that are alike, and four or more.
_EVEN_RUN = re.compile(r"([^\x01-\x03])\1{3,}")


def read_words(path: str | os.PathLike[str], *, split: str = "auto", encoding: str | None = None) -> list[str]:
    """The entries of a word list, as typed. Raises InputError if there are none."""
    return words_for(path, Reading(split=split, encoding=encoding))


def words_for(
    path: str | os.PathLike[str], reading: Reading, grids: Callable[[], Sequence[Puzzle]] = tuple
) -> list[str]:
    """`grids` gives a few of the puzzles that the list is for. It is not called for a list of single words."""
    file, words = InputFile(os.fspath(path)), []
    for document in file.documents():
        if isinstance(document, InputError):
            raise document
        words += words_in(document, reading.of(document.name), grids)
        if len(words) > limits.WORDS:
            raise _too_many(file.name)
    if not words:
        raise InputError("the word list is empty", file.name)
    if max(map(len, words)) > limits.WORD_LETTERS:
        entry = next(number for number, word in enumerate(words, 1) if len(word) > limits.WORD_LETTERS)
        raise InputError(f"entry {entry:,} is past the limit of {limits.WORD_LETTERS:,} letters", file.name)
    return words


def _too_many(name: str) -> InputError:
    return InputError(f"the list is past the limit of {limits.WORDS:,} words", name)


def plain_words(data: bytes, reading: Reading) -> list[str] | None:
    """The short way for a folder's many lists: one ASCII word on each line, and no grid among them."""
    if reading.encoding or reading.makes_grid or not data.translate(None, b"\r\n").isalpha():
        return None
    words = data.decode().split()
    is_long = len(data) > limits.WORD_LETTERS
    return None if is_long or b"\n\n" in data.replace(b"\r", b"") or _may_hold_grid(words, reading) else words


def _words_of_puzzles(data: bytes, reading: Reading) -> list[str]:
    """Of a whole puzzle file that is given as a list. Most of them must lie in its grid."""
    lines = data.decode(errors="replace").split("\n")
    if not _may_hold_grid("\n".join(map(str.strip, lines)).strip().split("\n"), reading):
        return []
    try:
        rows = starmap(TextRow, enumerate(lines, 1))
        puzzles = list(read_rows(rows, replace(reading, layout="auto", words_given=False, quiet=True)))
    except InputError:
        return []
    if not puzzles or any(puzzle.error for puzzle in puzzles) or not _holds_its_words(puzzles[0], reading):
        return []
    reading.note(None, "this file holds a grid as well; only its word list is used")
    return [word for puzzle in puzzles for word in puzzle.words or ()]


def _may_hold_grid(texts: list[str], reading: Reading) -> bool:
    """Any long list has a run of words of one length. Where nothing parts it, a grid is at its start or its end."""
    lengths = "".join(map(chr, filter(None, map(len, texts))))
    if not (has_run := bool(_EVEN_RUN.search(lengths))) or not all(map(str.isalpha, texts)):
        return has_run
    for run in _EVEN_RUN.finditer(lengths):
        if min(run.start(), len(texts) - run.end()) <= _LINES_BEFORE_A_GRID:
            evidence = Evidence(tuple(texts[run.start() : run.end()]), reading.rules)
            if evidence.bits(texts[: run.start()] + texts[run.end() :], absent=0) > SOME_BITS:
                return True
    return False


def _holds_its_words(puzzle: Puzzle, reading: Reading) -> bool:
    # In a list that is sorted by length, the longer words start with the shorter.
    rows = ["".join(row).lower() for row in puzzle.grid]
    words = [word for word in puzzle.words or () if not any(row.startswith(word.lower()) for row in rows)]
    evidence = Evidence(puzzle.grid, reading.rules)
    return 2 * sum(map(evidence.holds, words)) > len(words) and evidence.score(words) > SOME_BITS


def words_in(document: Document, reading: Reading, grids: Callable[[], Sequence[Puzzle]] = tuple) -> list[str]:
    if document.workbook is not None:
        from fastsearch.readers.documents.workbook import sheets_of

        sheets = sheets_of(document.workbook, reading)
        return list_in_rows((row for _, rows in sheets for row in rows), reading)
    if document.kind is Kind.DOCX:
        return list_in_rows(docx_rows(document, reading), reading)
    stream = TextStream(document, reading)
    if markup := markup_of(document.name, stream.head, "auto"):
        return list_in_rows(markup_rows(stream, markup, reading), reading)
    data = bytes(stream.peek(limits.LIST_BYTES + 1))
    stream.check_end()
    if len(data) > limits.LIST_BYTES:
        raise reading.error(f"the list is past the limit of {limits.LIST_BYTES >> 20} MB")
    if max(map(data.count, b"\n,;\t ")) > 2 * limits.WORDS:
        raise _too_many(reading.name)
    if len(data) < _LARGEST_PUZZLE and not stream.is_json and (own := _words_of_puzzles(data, reading)):
        return own
    is_headed = reading.makes_grid and may_have_title(data[:200].decode(errors="replace"))
    if not is_headed and data.translate(None, b"\r\n").isalpha():
        return data.decode().split()
    if control := _CONTROL.search(data):
        raise reading.error("this line holds binary data, not text", data.count(b"\n", 0, control.start()) + 1)
    text = stream.decoded(data)
    if stream.is_json:
        from fastsearch.readers.records.json_records import json_word_list

        return json_word_list(data, reading)
    if "".join(lines := text.split("\n")).replace("\r", "").isalpha() and not is_headed:
        return text.split()
    return list_in_rows(starmap(TextRow, enumerate(lines, 1)), reading, grids())
