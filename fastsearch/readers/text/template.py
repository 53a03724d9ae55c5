"""A text's template: how its opening puzzles are set out, and the reading of any share of it by that."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from fastsearch.packed.batch import Batch, batched
from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.reading import Mark, Reading
from fastsearch.readers.template import Tally
from fastsearch.readers.text.careful import careful_puzzles
from fastsearch.readers.text.entry import _for_text, read_small_texts, read_text
from fastsearch.readers.text.lines import lines_of
from fastsearch.readers.text.tokens import needs_setting_out
from fastsearch.readers.text.window import Window
from fastsearch.support.errors import InputError

_OPENING = 1 << 16


@dataclass(frozen=True)
class TextTemplate:
    can_be_entered: bool
    reading: Reading

    def guess_start(self, text: bytes) -> int | None:
        return next(islice((offset for offset, _ in _starts(text, self.reading)), 2, None), None)

    def read(self, stream: TextStream, reading: Reading, tally: Tally, stop: int | None = None) -> Iterator[Batch]:
        for batch in batched(_until(stream, reading, stop)):
            batch.ids = [None] * len(batch)  # type: ignore[list-item]
            tally.puzzles += len(batch)
            yield batch

    def read_files(self, files: Sequence[tuple[str, bytes]], reading: Reading) -> Iterator[tuple[int, Batch | None]]:
        return read_small_texts(files, reading)

    def close(self, tally: Tally, reading: Reading) -> None:
        pass


def _until(stream: TextStream, reading: Reading, stop: int | None) -> Iterator[Puzzle | Batch]:
    if stop is not None:
        stream.cut_at = stop
    for item in read_text(stream, reading):
        if not isinstance(item, Mark):
            yield item
        elif stop is not None and item.offset >= stop:
            if not stream.rewind(item):
                stream.seek(item)
            return


def _starts(text: bytes, reading: Reading) -> Iterator[tuple[int, bool]]:
    def lines() -> Iterator[tuple[int, int, bytes]]:
        offset = 0
        for number, line in enumerate(text.split(b"\n"), 1):
            yield number, offset, line
            offset += len(line) + 1

    try:
        for first, account in careful_puzzles(Window(lines_of(lines(), ""), _for_text(reading))):
            yield first.offset, bool(account.cases)
    except InputError:
        return


def text_template(stream: TextStream, reading: Reading) -> TextTemplate:
    opening = bytes(stream.peek(_OPENING))
    is_counted = any(cases for _, cases in islice(_starts(opening, reading), 1))
    return TextTemplate(not is_counted and not needs_setting_out(opening[:4096]), reading)
