"""A text's template: the forms of its opening puzzles, and the reading of any share of it by those."""

from __future__ import annotations

import sys
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby, islice
from typing import TYPE_CHECKING

import numpy as np

from fastsearch.packed.batch import Batch, batched
from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.files.stream import TextStream, count_lines
from fastsearch.readers.reading import Reading, in_batches
from fastsearch.readers.template import Tally
from fastsearch.readers.text import careful
from fastsearch.readers.text.careful import Excerpt, Recognised, Recogniser, for_text, move
from fastsearch.readers.text.tokens import needs_setting_out
from fastsearch.support import limits
from fastsearch.support.arrays import I64, run_starts
from fastsearch.support.caching import cached
from fastsearch.support.errors import InputError
from fastsearch.support.sequences import Mapped
from fastsearch.support.texts import Numbered

if TYPE_CHECKING:
    from fastsearch.readers.text.packing import Form, Forms, Parsed

# The opening is the puzzles that start in the first bytes, as far as they can be seen whole in twice as many.
_OPENING = 1 << 16
# If not even one can, more are looked at, up to the largest puzzles that the parser takes.
_LONGER_LOOKS = (1 << 20, 1 << 23)
_MOST_SAMPLES = 32
_TOKENS_SEEN = 1 << 12
_LINES_GUESSED_AT = 400
_GOES_ON = InputError("the text goes on")


def text_template(stream: TextStream, reading: Reading) -> TextTemplate:
    template = TextTemplate(for_text(reading), stream.offset, needs_setting_out(bytes(stream.peek(_TOKENS_SEEN))))
    for size in (2 * _OPENING, *_LONGER_LOOKS) if template.can_be_entered else ():
        data = bytes(stream.peek(size))
        fault = _GOES_ON if len(data) == size or stream.fault else None
        template.learn(Excerpt(memoryview(data), stream.offset, stream.line, fault, stream.undecodable()), False)
        template.whole = None if fault else data
        if template.samples or len(data) < size or count_lines(data) > limits.BATCH_SIDE:
            break
    return template


@dataclass
class TextTemplate:
    """A puzzle is read by the first form that it fits, and otherwise by the recogniser, alone."""

    reading: Reading
    start: int
    has_free_tokens: bool = False
    # The puzzles of the opening that fit no earlier one's form, by their offsets.
    samples: dict[int, Recognised] = field(default_factory=dict)
    # Each form serves from its sample on, so that a puzzle reads the same when more follow.
    forms: list[tuple[int, Form]] = field(default_factory=list)
    # Where the opening ends. From there on, the common forms serve too.
    end: int = 0
    heights: set[int] = field(default_factory=set)
    # The text, if it ends in its opening.
    whole: bytes | None = None

    @property
    def can_be_entered(self) -> bool:
        return not self.has_free_tokens

    def learn(self, text: Excerpt, serves_others: bool) -> None:
        """The last puzzle of a file needs no form, unless other files are to be read by it."""
        recogniser, used = None, set[int]()
        while text.data and text.offset < self.start + _OPENING and len(self.samples) < _MOST_SAMPLES:
            if self.samples:
                from fastsearch.readers.text.packing import parse_text

                self.end = sys.maxsize
                parsed, is_misfit = parse_text(text, self._forms_at(text.offset), self.start + _OPENING)
                if parsed:
                    used.update(parsed.forms.tolist())
                    self.heights.update(parsed.batch.rows.tolist())
                if not is_misfit:
                    continue
            recogniser = recogniser if recogniser and recogniser.is_in_step else Recogniser(text, self.reading)
            try:
                found = recogniser.read()
            except InputError:
                break
            if not found or recogniser.window.fault:
                break
            sample, account, after = found
            self.samples[text.offset] = sample
            self.heights.add(sample.puzzles[0].rows)
            if account.choice and (after or serves_others):
                from fastsearch.readers.text.form import form_of

                form = form_of(account, recogniser.window.lines[: account.choice.end], after, text, self.reading)
                if form and all(form != known for _, known in self.forms):
                    self.forms.append((text.offset, form))
            move(text, sample.end)
        self.end = max(text.offset, self.start + 1)
        for index in used:
            # A line that the puzzles after it have too is plainly no entry.
            self.samples[self.forms[index][0]].puzzles[0]._unread = ()

    def _forms_at(self, offset: int) -> Forms:
        from fastsearch.readers.text.form import common_forms
        from fastsearch.readers.text.packing import Forms

        reading, own = self.reading, tuple(form for since, form in self.forms if since < offset)
        common, readers = common_forms(
            "" if reading.reshape else reading.layout, reading.split, bool(reading.words_given)
        )
        heights = self.heights - {0}
        usual = max(heights) if 0 < len(heights) <= 3 else 0
        return Forms(own + common, len(own) + readers * (offset >= self.end), usual)

    def read(self, stream: TextStream, reading: Reading, tally: Tally, stop: int | None = None) -> Iterator[Batch]:
        limit = sys.maxsize if stop is None or self.has_free_tokens else stop
        failures: list[InputError] = []

        def pieces() -> Iterator[Puzzle | Batch]:
            try:
                yield from self._pieces(stream, for_text(reading), tally, limit)
            except InputError as error:
                failures.append(error)

        runs = groupby(pieces(), lambda piece: isinstance(piece, Batch))
        yield from batched(batch for is_packed, run in runs for batch in (run if is_packed else in_batches(run)))  # type: ignore[arg-type]
        if failures:
            raise failures[0]

    def _pieces(self, text: TextStream, reading: Reading, tally: Tally, stop: int) -> Iterator[Puzzle | Batch]:
        recogniser, borders = None, [*self.samples, self.end, sys.maxsize]
        while (offset := text.offset) < stop and (text.peek(1) or text.fault):
            found = self.samples.get(offset)
            if not found and self.can_be_entered and offset > self.start:
                from fastsearch.readers.text.packing import parse_text

                border = min(stop, borders[bisect_right(borders, offset)])
                parsed, is_misfit = parse_text(text, self._forms_at(offset), border)
                if parsed:
                    parsed.batch.locations = Numbered(f"{reading.name}:", parsed.lines)
                    tally.add(_tally_of(parsed, 0, len(parsed.batch)))
                    yield parsed.batch
                if not is_misfit:
                    continue
            if not found:
                if not (recogniser and recogniser.is_in_step):
                    recogniser = Recogniser(text, reading, self.has_free_tokens)
                if not (read := recogniser.read()):
                    return
                found = read[0]
            if text.offset == self.start:
                reading.chose(found.layout if reading.layout == "auto" else reading.layout)
            puzzles = found.tell(reading, tally)
            move(text, found.end)
            yield from puzzles
            if self.has_free_tokens and recogniser:
                # Several puzzles may share a line.
                while read := recogniser.read():
                    move(text, read[0].end)
                    yield from read[0].tell(reading, tally)

    def guess_start(self, text: bytes) -> int | None:
        """The first puzzle that is read may lack its top, so this is the start of a later one."""
        from fastsearch.readers.text.packing import parse_text

        forms, view = self._forms_at(sys.maxsize), memoryview(text)
        for offset in islice(_line_starts(text), _LINES_GUESSED_AT):
            rest = Excerpt(view[offset:], offset, fault=_GOES_ON)
            parsed, _ = parse_text(rest, forms, offset + _OPENING, 2)
            if parsed and len(parsed.batch) == 2:
                return rest.offset
        rest = Excerpt(view, fault=_GOES_ON)
        recogniser = Recogniser(rest, self.reading)
        try:
            while (found := recogniser.read()) and found[2]:
                if rest.offset:
                    return found[2].offset
                move(rest, found[0].end)
        except InputError:
            pass
        return None

    @cached
    def _for_others(self) -> Forms:
        if self.whole is None:
            return self._forms_at(sys.maxsize)
        again = TextTemplate(self.reading, 0)
        again.learn(Excerpt(memoryview(self.whole)), serves_others=True)
        return again._forms_at(sys.maxsize)

    def read_files(self, files: Sequence[tuple[str, bytes]], reading: Reading) -> Iterator[tuple[int, Batch | None]]:
        from fastsearch.readers.text.packing import parse_files

        done = 0
        for count, parsed, places in parse_files([data for _, data in files], self._for_others):
            names, done = [name for name, _ in files[done : done + count]], done + count
            yield count, _of_files(parsed, places, names, reading) if parsed else None

    def close(self, tally: Tally, reading: Reading) -> None:
        careful.close(tally, reading)


def _line_starts(text: bytes) -> Iterator[int]:
    offset = 0
    while offset := text.find(b"\n", offset) + 1:
        yield offset


def _tally_of(parsed: Parsed, start: int, stop: int) -> Tally:
    unread = parsed.unread[start:stop]
    if not parsed.unread_texts or not unread.any():
        return Tally(stop - start)
    first = start + int(np.flatnonzero(unread)[0])
    text = parsed.unread_texts[first].partition(b"\n")[0].decode()
    return Tally(stop - start, int(unread.sum()), (int(parsed.unread_at[first]), text))


def _of_files(parsed: Parsed, files: I64, names: list[str], reading: Reading) -> Batch:
    batch, firsts = parsed.batch, np.append(np.flatnonzero(run_starts(files)), len(files))
    numbers = np.arange(1, len(files) + 1) - firsts[files]
    places = zip(batch.ids, files.tolist(), numbers.tolist(), strict=True)
    batch.ids = [f"{names[file]}#{number}" if id is None else id for id, file, number in places]
    batch.locations = Mapped(partial(_location, names), (files << 32 | parsed.lines).tolist())
    for file in np.unique(files[parsed.unread > 0])[:_MOST_SAMPLES].tolist() if parsed.unread_texts else ():
        careful.note_unread(_tally_of(parsed, firsts[file], firsts[file + 1]), replace(reading, name=names[file]))
    return batch


def _location(names: list[str], place: int) -> str:
    return f"{names[place >> 32]}:{place & 0xFFFFFFFF}"
