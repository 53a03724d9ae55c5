"""Runs the parser, teaches it what it has not met, and makes batches of what it packs."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from fastsearch.packed.batch import Batch, WordLists, wrap_codes
from fastsearch.packed.meta import Meta
from fastsearch.puzzle.model import KeyEntry, Puzzle, checked_puzzle
from fastsearch.readers.files.stream import with_plain_endings
from fastsearch.readers.text import steps as s
from fastsearch.readers.text.account import key_among, title_of
from fastsearch.readers.text.careful import Text
from fastsearch.readers.text.labelled import set_fields
from fastsearch.readers.text.lines import Kind, Line, classify
from fastsearch.readers.text.parser import line_at, parse
from fastsearch.readers.text.spans import Table, sparse_zeros
from fastsearch.support import limits
from fastsearch.support.arrays import I64, U8, Array
from fastsearch.support.caching import cached
from fastsearch.support.sequences import Mapped
from fastsearch.support.startup import frozen, pattern
from fastsearch.support.texts import Texts

Form: TypeAlias = tuple[s.Step, ...]

# What the parser takes for each byte, when it is not compiled.
_BYTE_SECONDS, _PUZZLE_BYTES = 1.5e-6, 1000
# It sees this much at a time, or more for a large puzzle. It copies in blocks, and so reads past the end.
_WINDOW, _LARGEST_WINDOW, _SLACK = 1 << 21, 1 << 23, 32
_ASCII = 128
_PLAIN_ID = pattern(rb"@id: (?!true\n|false\n|null\n)([^\s\[{\"\d-][^\n]*(?<=[!-~])|[1-9][0-9]{0,17})\n(?!.*@id:)", 16)
# A line that `classify` would leave as it is.
_PLAIN_TEXT = pattern(r"[A-Za-z]{2}(?:[-'’.!?&#:A-Za-z0-9\xc0-\u024f\u0386-\u0481]++(?:,? (?!$))?)*+")
_KEY_LINE = pattern(rb"(?m)^@key: (\[.*)\n")
_OWN_FIELD = pattern(rb"(?m)^@(?:key: \[|id: (?!null)).*\n")
_threads = threading.local()


class Forms(NamedTuple):
    """A puzzle is read by one of the first `readers`. The others only show that the puzzle before has ended."""

    forms: tuple[Form, ...]
    readers: int
    # The height that all the opening's grids have, if they have one.
    usual: int = 0


class Parsed(NamedTuple):
    """The batch lacks locations. For each puzzle: its line, its form, and its lines without a role."""

    batch: Batch
    lines: I64
    forms: I64
    unread: I64
    unread_at: I64
    unread_texts: Sequence[bytes]


def parse_text(text: Text, forms: Forms, stop: int, most: int = limits.BATCH_PUZZLES) -> tuple[Parsed | None, bool]:
    """A batch of the puzzles that fit and start before `stop`, and whether the next does not fit. The text is moved."""
    packer, size, above = _packer(), min(_WINDOW, stop - text.offset + (1 << 14)), text.line - 1
    packer.begin(0)
    while True:
        view = text.peek(size)
        is_last = len(view) < size
        data, end = _whole_lines(view, is_last, is_whole := is_last and not text.fault)
        halt = packer.run(data, np.array([end]), is_whole, min(stop - text.offset, end or 1), most, forms)
        record = packer.records[packer.count]
        taken, record[s.PLACE] = min(int(record[s.PLACE]), len(view)), 0
        text.advance(taken, above + int(record[s.LINE]) - text.line)
        is_hungry = halt == s.STARVED or (halt == s.STOPPED and text.offset < stop)
        if not is_hungry or is_last or (not taken and size == _LARGEST_WINDOW):
            is_misfit = halt == s.MISFIT or (halt != s.STOPPED and not packer.count)
            return packer.parsed(packer.count, above), is_misfit
        size = _WINDOW if taken else min(4 * size, _LARGEST_WINDOW)


def _whole_lines(view: memoryview, is_last: bool, is_whole: bool) -> tuple[U8, int]:
    """The bytes, and where the last line that is known to be whole ends."""
    if is_last:
        data = bytes(view) + b"\n" * (is_whole and bytes(view[-1:]) != b"\n")
        return np.frombuffer(data + bytes(_SLACK), np.uint8), data.rfind(b"\n") + 1
    start = max(0, len(view) - 4096)
    found = bytes(view[start:-_SLACK]).rfind(b"\n")
    return np.frombuffer(view, np.uint8), start + found + 1 if found >= 0 else bytes(view[:-_SLACK]).rfind(b"\n") + 1


def parse_files(datas: Sequence[bytes], forms: Forms) -> Iterator[tuple[int, Parsed | None, I64]]:
    """How many files come next, their puzzles, and which of them each is in. A file is taken whole or not at all."""
    text = np.frombuffer(with_plain_endings(b"\n".join([*datas, bytes(_SLACK)]), False), np.uint8)
    ends = np.cumsum(np.fromiter(map(len, datas), np.int64, len(datas)) + 1)
    done = 0
    while done < len(datas):
        packer = _packer()
        packer.begin(ends[done - 1] if done else 0)
        halt = packer.run(text, ends[done:], True, ends[-1], limits.BATCH_PUZZLES, forms)
        files = np.searchsorted(ends[done:], packer.records[: packer.count + 1, s.PLACE], "right")
        whole = int(files[-1])
        files = files[files < whole]
        if whole:
            yield whole, packer.parsed(len(files), 0), files
        if is_left := not whole or halt == s.MISFIT:
            yield 1, None, files[:0]
        done += whole + is_left


def try_form(text: Text, form: Form) -> tuple[Puzzle | None, int]:
    """The puzzle that the form reads there, whatever follows it, or else the doubts that keep it from fitting."""
    closed = (*form[:-1], form[-1]._replace(flags=form[-1].flags | s.CLOSES))
    parsed, _ = parse_text(text, Forms((closed,), 1), text.offset + 1, 1)
    if not parsed:
        return None, int(_packer().state[s.DOUBTS])
    parsed.batch.locations = [""]
    return parsed.batch.puzzle(0), 0


def traits_of(line: str) -> int:
    packer = _packer()
    packer.begin(0)
    data: Any = f"{line}\n".encode()
    while True:
        traits = line_at(data, 0, packer.table.array.data)[3]  # type: ignore[arg-type]
        if not packer.table.learn(data):
            return traits


@lru_cache(64)
def _program_of(forms: tuple[Form, ...]) -> s.Program:
    patterns = bytearray(1)

    def number(value: int | bytes) -> int:
        if not isinstance(value, bytes):
            return value
        patterns.extend(value + b"\0")
        return len(patterns) - len(value) - 1 if value else 0

    steps = np.array([number(value) for form in forms for step in form for value in step], np.int64)
    starts = np.cumsum([0, *map(len, forms)], dtype=np.int64) * s.STEP_SIZE
    return s.Program(steps, np.frombuffer(bytes(patterns), np.uint8), starts)


def _packer() -> _Packer:
    if not hasattr(_threads, "packer"):
        _threads.packer = _Packer()
    packer: _Packer = _threads.packer
    return packer


class _Packer:
    """One thread's table and arrays. These hold a batch, a puzzle more, and the one that shows where that ends."""

    def __init__(self) -> None:
        cells, text = 2 * limits.BATCH_CELLS + 4 * limits.BATCH_SIDE, 4 * s.TEXT_BYTES + _SLACK
        numbers, data = partial(sparse_zeros, kind=np.int64), partial(sparse_zeros, kind=np.uint8)
        self.table, self.state, self.kept = Table(), np.zeros(s.STATE_SIZE, np.int64), data(text)
        self.records = numbers((limits.BATCH_PUZZLES + 2) * s.RECORD_SIZE).reshape(-1, s.RECORD_SIZE)
        points, row = numbers(limits.DISTINCT_CELLS + 1), numbers(limits.BATCH_SIDE + 1)
        points[:_ASCII] = range(_ASCII)
        self.cells = s.Cells(data(cells), data(cells), points, numbers(s.MEANINGS), row)
        folded = numbers(s.LONGEST_WORD + limits.BATCH_CELLS + 5 * limits.BATCH_SIDE)
        self.entries = s.Entries(data(text), numbers(text // 2), numbers(s.TEXT_BYTES // 2), data(text), folded)

    @property
    def count(self) -> int:
        return int(self.state[s.PUZZLES])

    def begin(self, start: int) -> None:
        if self.state[s.IS_WIDE]:
            self.cells.high_bytes[:] = 0
        if self.table.is_full:
            self.table = Table()
        self.state[:] = self.records[0] = 0
        self.records[0, s.PLACE], self.records[0, s.LINE], self.records[0, s.CODES] = start, 1, _ASCII

    def run(self, text: U8, ends: I64, is_whole: bool, stop: int, most: int, forms: Forms) -> int:
        """Returns why the parser halts."""
        ahead = min(stop + _PUZZLE_BYTES, int(ends[-1])) - int(self.records[self.count, s.PLACE])
        chosen, is_new = parse.chosen(min(ahead, _PUZZLE_BYTES * most) * _BYTE_SECONDS), False
        given = text, ends, is_whole, stop, most, forms.readers, forms.usual, _program_of(forms.forms)
        while True:
            chosen(*given, self.table.array, self.state, self.records.reshape(-1), self.cells, self.entries, self.kept)
            if self.table.learn(text):
                continue
            if not self.table.array[s.NEW_KEY]:
                return int(self.state[s.HALT])
            if self.count or is_new:
                return s.FULL
            self.table, is_new = Table(), True

    def parsed(self, count: int, lines_above: int) -> Parsed | None:
        if not count:
            return None
        records, end, entries = self.records[1 : count + 1].T, self.records[count].tolist(), self.entries
        cells: Array = self.cells.low_bytes[: end[s.CELLS]].copy()
        if end[s.CODES] > 256:
            cells = cells | self.cells.high_bytes[: len(cells)].astype(np.uint16) << 8
        extra = list(map(self.table.cell_text, self.cells.points[_ASCII : end[s.CODES]].tolist()))
        ids: list[Any] = [None] * count
        batch = Batch(cells, records[s.HEIGHT].astype(np.int32), records[s.WIDTH].astype(np.int32), ids, (), extra)
        if listed := end[s.ENTRIES]:
            words = Texts(entries.words[: entries.ends[listed]].tobytes(), entries.ends[: listed + 1].copy())
            batch.words = WordLists(words, self.records[: count + 1, s.ENTRIES].copy())
        if records[s.WRAP].any():
            batch.wraps = records[s.WRAP].astype(np.uint8)
        kept = self.kept[: end[s.KEPT]].tobytes()
        titles, fields, keys, unread = (
            _kept_texts(kept, records, role) for role in (s.TITLE, s.FIELDS, s.KEY, s.UNREAD)
        )
        if titles:
            batch.titles = Mapped(_title_in, titles)
        if keys:
            batch.keys = Mapped(partial(_printed_key, keys, batch.words), range(count))
        if fields:
            _add_fields(batch, list(fields), b"@title:" in kept or b"@wrap:" in kept or b'@"' in kept)
        lines, unread_at = records[s.LOCATION] + lines_above, records[s.UNREAD + 1] + lines_above
        return Parsed(batch, lines, records[s.FORM].copy(), records[s.UNREAD].copy(), unread_at, unread)


def _kept_texts(kept: bytes, records: I64, role: int) -> Sequence[bytes]:
    """Each puzzle's lines of that role, cut out only when they are asked for. Empty if no puzzle has any."""
    if not kept or not records[role].any():
        return ()
    return Mapped(partial(_cut, kept), (records[role + 2] << 32 | records[role + 3]).tolist())


def _cut(kept: bytes, span: int) -> bytes:
    return kept[span >> 32 : span & 0xFFFFFFFF]


def _title_in(line: bytes) -> str | None:
    text = line.decode().rstrip("\n")
    if not text:
        return None
    return title_of(Line(0, 0, Kind.TEXT, text) if _PLAIN_TEXT.fullmatch(text) else classify(text, 0, 0))


def _printed_key(answers: Sequence[bytes], lists: WordLists | None, index: int) -> list[KeyEntry] | None:
    words = lists.slice(index, index + 1).entries.tolist() if lists else []
    return key_among(answers[index].decode(), words) or None


def _with_fields(lines: bytes) -> Puzzle:
    puzzle = checked_puzzle(())
    set_fields(puzzle, lines.decode().split("\n"))
    return puzzle


def _add_fields(batch: Batch, fields: list[bytes], are_unusual: bool) -> None:
    """Most jobs ask only for the ids, so the rest is decoded on demand."""
    from fastsearch.readers.keys import key_in_text

    ids: list[Any] = [
        found[1].decode() if (found := _PLAIN_ID.match(lines)) else _with_fields(lines).id for lines in fields
    ]
    batch.ids, batch.meta = ids, _FieldLines(fields)
    if not are_unusual and not batch.keys and all(b"@key:" not in lines or b"@key: [" in lines for lines in fields):
        batch.keys = Mapped(key_in_text, Mapped(_key_text, fields)) if any(b"@key:" in one for one in fields) else None
        return
    puzzles = list(enumerate(map(_with_fields, fields)))
    batch.titles = [one.title or (batch.titles[index] if batch.titles else None) for index, one in puzzles]
    batch.keys = [one.key or (batch.keys[index] if batch.keys else None) for index, one in puzzles]
    batch.wraps = wrap_codes([one.wrap or batch.wrap_of(index) for index, one in puzzles])


@frozen
class _FieldLines(Meta):
    fields: list[bytes]

    def records(self) -> list[dict[str, Any]]:
        return self._decoded

    @cached
    def _decoded(self) -> list[dict[str, Any]]:
        """Neighbours mostly differ only in their ids and keys."""
        meta_in = cache(lambda lines: _with_fields(lines).meta)
        return [meta_in(_OWN_FIELD.sub(b"", lines)) for lines in self.fields]


def _key_text(lines: bytes) -> bytes:
    found = _KEY_LINE.findall(lines)
    return found[-1] if found else b"null"
