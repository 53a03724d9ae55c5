"""What the parent keeps of one file whose portions are being read apart."""

from __future__ import annotations

import threading
from dataclasses import replace

from fastsearch.readers.files.document import PIECE
from fastsearch.readers.files.stream import Position, TextStream
from fastsearch.readers.template import Tally
from fastsearch.run.shares import Excerpt, Lines, Parsed, Portion, Slice
from fastsearch.support.errors import InputError


class Tape:
    """A text that can be read only once. It keeps what the slices under way may have to read again."""

    def __init__(self, stream: TextStream) -> None:
        self._stream, self._lock = stream, threading.Lock()
        self._data, self._offset = bytearray(), stream.offset
        self._has_ended = False
        self._fault: InputError | None = None

    def read(self, offset: int, size: int, root: str = "") -> bytes:
        return self.excerpt(offset, offset + size).read(offset, size, root)

    def excerpt(self, start: int, stop: int) -> Excerpt:
        with self._lock:
            while not self._has_ended and self._offset + len(self._data) <= stop:
                self._read_on()
            is_last = self._has_ended and self._offset + len(self._data) <= stop
            with memoryview(self._data) as data:
                held = bytes(data[start - self._offset : stop - self._offset])
        return Excerpt(start, held, is_last, self._fault if is_last else None)

    def forget(self, before: int) -> None:
        with self._lock:
            while True:
                passed = min(max(0, before - self._offset), len(self._data))
                del self._data[:passed]
                self._offset += passed
                if self._offset >= before or self._has_ended:
                    return
                self._read_on()

    def _read_on(self) -> None:
        self._data += (piece := self._stream.peek(PIECE))
        self._stream.advance(len(piece), 0)
        if not piece:
            self._has_ended = True
            try:
                self._stream.check_end()
            except InputError as error:
                self._fault = error


class Joins:
    """The running sum over one file's portions, which gives each its first line and id, and proves where it starts.

    `is_sure` if no portion starts from a guess.
    """

    def __init__(self, position: Position, puzzles: int = 0, tape: Tape | None = None, is_sure: bool = False) -> None:
        self.position, self.is_over = position, False
        self._tally, self._line = Tally(puzzles), position.line
        self._tape, self._is_sure = tape, is_sure

    def first_line(self, lines: Lines) -> int:
        first = lines.first or self._line
        self._line = first + lines.breaks
        return first

    def join(self, portion: Portion, parsed: Parsed) -> Tally | Slice | None:
        """The tally so far; or the slice to read in place of one that does not join; or None if nothing was left."""
        if self.is_over or (self.position.offset >= portion.stop and not self._is_sure):
            return None
        if isinstance(portion, Slice) and not self._is_sure and parsed.start != self.position:
            begin, line = self.position
            return replace(portion, begin=begin, line=line, run_up=0, is_retry=True, text=self._tape or portion.text)
        before = replace(self._tally)
        self._tally.add(parsed.tally)
        self.position, self.is_over = parsed.end or self.position, parsed.is_last
        return before
