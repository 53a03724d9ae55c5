"""Files, folders and standard input as one lazy sequence of puzzles."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from fastsearch.packed.batch import Batch, batched
from fastsearch.puzzle.geometry import Size, parse_size
from fastsearch.puzzle.model import Puzzle, failed_puzzle
from fastsearch.puzzle.rules import DEFAULT_RULES, Rules
from fastsearch.readers.files.sources import InputFile, expand
from fastsearch.readers.layouts import Cuts, read_document
from fastsearch.readers.reading import Item, Mark, Reading
from fastsearch.support.errors import InputError, UsageError


class Collection(Iterable[Puzzle]):
    """What `read` returns. Each pass over it reads the files again."""

    def __init__(self, paths: list[str], reading: Reading, root: str = "") -> None:
        self.paths, self.reading, self._root = paths, reading, root
        self._finished = 0
        self._file: InputFile | None = None

    def __iter__(self) -> Iterator[Puzzle]:
        for item in self.items(words_given=True):
            if isinstance(item, Batch):
                yield from map(item.puzzle, range(len(item)))
            elif isinstance(item, Puzzle):
                yield item

    @cached_property
    def _size(self) -> int:
        return sum(map(size_of, self.paths))

    def size(self) -> int:
        """The bytes of the files. A pipe counts for nothing."""
        return self._size

    def progress(self) -> tuple[int, int | None]:
        """The bytes read so far, and their total if it is known."""
        return self._finished + (self._file.taken if self._file else 0), self._size or None

    def batches(self, words_given: bool, rules: Rules = DEFAULT_RULES) -> Iterator[Batch]:
        return batched(item for item in self.items(words_given, rules) if not isinstance(item, Mark))

    def items(self, words_given: bool, rules: Rules = DEFAULT_RULES, cuts: Cuts | None = None) -> Iterator[Item]:
        reading = replace(self.reading, words_given=words_given, rules=rules)
        self._finished = 0
        for path in self.paths:
            self._file = file = InputFile(path, self._root)
            for document in file.documents():
                if isinstance(document, InputError):
                    failed = failed_puzzle(document)
                    failed.id = f"{'-' if path == '-' else document.source}#1"
                    yield failed
                else:
                    yield from read_document(document, reading, cuts)
            self._finished, self._file = self._finished + file.taken, None


def size_of(path: str) -> int:
    with suppress(OSError, ValueError):
        return (os.fstat(0) if path == "-" else Path(path).stat()).st_size
    return 0


def read(
    source: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    *,
    layout: str = "auto",
    split: str = "auto",
    encoding: str | None = None,
    fields: Mapping[str, str] | None = None,
    reshape: Size | None = None,
    exclude: str | Iterable[str] = (),
) -> Collection:
    """The puzzles of a file, a folder, "-" for standard input, or several of these; lazily and in order.

    A puzzle or a file that cannot be read gives a puzzle with an `error`.
    """
    if isinstance(source, io.IOBase):
        raise UsageError("read takes a path, not an open file")
    inputs = [source] if isinstance(source, str | os.PathLike) else source
    size = None if reshape is None else parse_size("--reshape", reshape)
    globs = (exclude,) if isinstance(exclude, str) else tuple(exclude)
    reading = Reading(layout, split, encoding, tuple((fields or {}).items()), size, globs)
    return Collection(expand(os.fspath(name) for name in inputs), reading)
