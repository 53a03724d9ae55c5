"""The puzzles of a stream. The careful reader hands a form to the compiled one, which hands back an odd puzzle."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from itertools import islice

import numpy as np

from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.reading import Item, Mark, Reading
from fastsearch.readers.text import compiled
from fastsearch.readers.text.account import Account
from fastsearch.readers.text.careful import Ledger, careful_puzzles
from fastsearch.readers.text.compiled import CompiledReader, Taken, reads_sample
from fastsearch.readers.text.form import Form, form_of
from fastsearch.readers.text.lines import Line, lines_of
from fastsearch.readers.text.tokens import needs_setting_out, set_out
from fastsearch.readers.text.window import Window
from fastsearch.support import limits
from fastsearch.support.caching import cached
from fastsearch.support.texts import Numbered

_HEAD_BYTES = 1 << 12
_LARGEST_SAMPLE = 1 << 17
# A try that takes fewer puzzles than this is not worth making, so the next one waits.
_FEW, _LONGEST_WAIT = 8, 1000


class StreamReader:
    def __init__(self, stream: TextStream, reading: Reading) -> None:
        self._stream, self._reading = stream, reading
        self._is_free = needs_setting_out(bytes(stream.peek(_HEAD_BYTES)))
        self._ledger = Ledger(reading, names_layout=True)
        # The bytes up to here have been weighed, and did not pay for the kernel.
        self._weighed = 0

    def starts_at_any_mark(self) -> bool:
        """A judge's count of cases needs the whole file."""
        first = islice(careful_puzzles(self._window()), 1)
        return not self._is_free and not any(account.cases for _, account in first)

    def items(self) -> Iterator[Item]:
        wait = patience = 0
        while True:
            window = self._window()
            for first, account in careful_puzzles(window):
                mark = Mark(first.offset, first.number)
                yield mark
                puzzles, wait = self._ledger.enter(account), wait - 1
                if wait < 0 and (after := self._next_start(window, account, first)):
                    break
                yield from puzzles
            else:
                self._ledger.close()
                return
            taken = yield from self._batches(account, mark, after)
            if not taken:
                yield from puzzles
            self._ledger.count(max(taken - 1, 0), len(account.unread))
            wait = patience = 0 if taken >= _FEW else min(2 * patience + 1, _LONGEST_WAIT)

    def _window(self) -> Window:
        lines = lines_of(self._stream.lines(), self._stream.undecodable())
        return Window(set_out(lines) if self._is_free else lines, self._reading)

    def _next_start(self, window: Window, account: Account, first: Line) -> Line | None:
        """The next puzzle's first line, if the compiled reader is to try from this one, where the stream is put."""
        stream, after = self._stream, window.at(account.choice.end) if account.choice else None
        if not after or self._is_free or window.fault or after.offset - first.offset > _LARGEST_SAMPLE:
            return None
        if stream.offset < self._weighed:
            return None
        ahead = len(stream.peek(limits.BATCH_CELLS))
        if not compiled.pays(ahead):
            self._weighed = stream.offset + ahead + 1
            return None
        return after if stream.rewind(Mark(first.offset, first.number)) else None

    @cached
    def _compiled(self) -> CompiledReader:
        return CompiledReader(self._reading)

    def _batches(self, account: Account, mark: Mark, after: Line) -> Generator[Item, None, int]:
        """Returns how many puzzles they hold, from the sample on. The stream is left at the next."""
        stream, size, count = self._stream, after.offset - mark.offset, 0
        form = form_of(account, bytes(stream.peek(size)), mark.line, self._reading)
        while form and (taken := self._take(form, size)) and (count or reads_sample(taken, form)):
            taken.batch.locations = Numbered(f"{self._reading.name}:", taken.lines + stream.line)
            stream.advance(taken.size, taken.line_count)
            count += len(taken.batch)
            yield taken.batch
            yield Mark(stream.offset, stream.line)
        if not count:
            stream.advance(size, after.number - mark.line)
        return count

    def _take(self, form: Form, sample_size: int) -> Taken | None:
        stream, sample = self._stream, form.sample.puzzles[0]
        bytes_for_a_cell = min(4, max(1, sample_size // (sample.rows * sample.columns)))
        view = stream.peek(limits.BATCH_CELLS * bytes_for_a_cell)
        tail = bytes(view[-4 * limits.BATCH_SIDE :])
        if b"\n" not in tail:
            return None
        ends = np.array([len(view) - len(tail) + tail.rindex(b"\n") + 1])
        stop = min(stream.cut_at - stream.offset, len(view))
        return self._compiled.read(form, np.frombuffer(view, np.uint8), ends, is_whole=False, stop=stop)
