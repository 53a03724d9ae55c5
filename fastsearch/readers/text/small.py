"""Many small files at once: one is read carefully, and those that have its form are packed together."""

from __future__ import annotations

import codecs
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import overload

import numpy as np

from fastsearch.packed.batch import Batch
from fastsearch.readers.reading import Reading
from fastsearch.readers.text import compiled
from fastsearch.readers.text.careful import careful_puzzles
from fastsearch.readers.text.compiled import CompiledReader, Taken, reads_sample
from fastsearch.readers.text.form import Form, form_of, is_settled
from fastsearch.readers.text.lines import lines_of
from fastsearch.readers.text.window import Window
from fastsearch.support.arrays import I64, offsets_of, run_starts
from fastsearch.support.errors import InputError
from fastsearch.support.startup import frozen

# What the careful reader spends on opening a file, as bytes of text.
_FILE_BYTES = 300
_LONGEST_WAIT = 200


@frozen
class _Labels(Sequence[str]):
    """For each puzzle: its file's name, a mark and a number."""

    names: Sequence[str]
    mark: str
    files: I64
    numbers: I64

    def __len__(self) -> int:
        return len(self.files)

    def __iter__(self) -> Iterator[str]:
        pairs = zip(self.files.tolist(), self.numbers.tolist(), strict=True)
        return (f"{self.names[file]}{self.mark}{number}" for file, number in pairs)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> _Labels: ...
    def __getitem__(self, index: int | slice) -> str | _Labels:
        if isinstance(index, slice):
            return _Labels(self.names, self.mark, self.files[index], self.numbers[index])
        return f"{self.names[self.files[index]]}{self.mark}{self.numbers[index]}"


def batches_of(texts: Sequence[tuple[str, bytes]], reading: Reading) -> Iterator[tuple[int, Batch | None]]:
    if len(texts) < 2 or not compiled.pays(sum(len(data) + _FILE_BYTES for _, data in texts)):
        yield from ((1, None) for _ in texts)
        return
    names, reader = [name for name, _ in texts], CompiledReader(reading)
    datas = [_ended(data.removeprefix(codecs.BOM_UTF8)) for _, data in texts]
    joined, offsets = np.frombuffer(b"".join(datas), np.uint8), offsets_of(np.fromiter(map(len, datas), np.int64))
    done = wait = patience = 0
    while done < len(texts):
        taken = None
        if (wait := wait - 1) < 0 and (form := _form_in(datas[done], reading)):
            is_single = not (form.sample.choice and form.sample.choice.following)
            text, ends = joined[offsets[done] :], offsets[done + 1 :] - offsets[done]
            taken = reader.read(form, text, ends, is_whole=True, most_in_text=int(is_single))
            taken = taken if taken and reads_sample(taken, form) else None
        count = int(taken.texts[-1]) + 1 if taken else 1
        if wait < 0:
            wait = patience = 0 if count > 1 else min(2 * patience + 1, _LONGEST_WAIT)
        yield count, _labelled(taken, names[done : done + count]) if taken else None
        done += count


def _ended(data: bytes) -> bytes:
    return data if data[-1:] == b"\n" else data + (b"\r\n" if b"\r" in data else b"\n")


def _form_in(data: bytes, reading: Reading) -> Form | None:
    """Of a file's first puzzle, unless the file would get a note."""
    if b"\r" in data.replace(b"\r\n", b""):
        return None
    raw = data.split(b"\n")
    offsets = accumulate((len(line) + 1 for line in raw), initial=0)
    window = Window(lines_of(zip(range(1, len(raw)), offsets, raw, strict=False), "not UTF-8"), reading)
    try:
        _, account = next(careful_puzzles(window))
    except (StopIteration, InputError):
        return None
    after = window.at(account.choice.end) if account.choice else None
    if account.unread or not all(is_settled(doubt, reading) for _, doubt in account.doubts):
        return None
    form = form_of(account, data[: after.offset if after else None], 1, reading)
    if form:
        reading.chose(account.layout)
    return form


def _labelled(taken: Taken, names: Sequence[str]) -> Batch:
    batch, files = taken.batch, taken.texts
    firsts = np.flatnonzero(run_starts(files))
    batch.ids = _Labels(names, "#", files, np.arange(1, len(files) + 1) - firsts[files])
    batch.locations = _Labels(names, ":", files, taken.lines + 1)
    return batch
