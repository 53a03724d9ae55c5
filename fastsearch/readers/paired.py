"""A word list for each file, found by the file's name."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.files.document import Document
from fastsearch.readers.files.sources import InputFile, Source, small_document
from fastsearch.readers.reading import Reading
from fastsearch.readers.words import plain_words, words_for, words_in
from fastsearch.support.errors import InputError
from fastsearch.support.texts import encodable

_STEM = "{stem}"


@dataclass(frozen=True)
class PairedReading(Reading):
    """Each file's puzzles get the lists that the patterns name for it, and then the common words."""

    patterns: tuple[str, ...] = ()
    common_words: tuple[str, ...] = ()

    def lists_of(self, path: str) -> list[str]:
        """A pattern without a folder names a list beside the file."""
        folder, name = os.path.split(path)
        paths = (pattern.replace(_STEM, name.partition(".")[0]) for pattern in self.patterns)
        return [path if os.path.split(path)[0] else os.path.join(folder, path) for path in paths]  # noqa: PTH118

    def is_list(self, path: str) -> bool:
        return path.endswith(_endings(self.patterns)) and any(_fits(pattern, path) for pattern in self.patterns)


def is_pattern(path: str) -> bool:
    return _STEM in path


@cache
def _endings(patterns: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(os.path.split(pattern)[1].rpartition(_STEM)[2] for pattern in patterns)


def _fits(pattern: str, path: str) -> bool:
    if os.path.split(pattern)[0]:
        pattern, path = os.path.abspath(pattern), os.path.abspath(path)  # noqa: PTH100
    else:
        path = os.path.split(path)[1]
    return bool(_names(pattern).fullmatch(path))


@cache
def _names(pattern: str) -> re.Pattern[str]:
    return re.compile(re.escape(pattern).replace(re.escape(_STEM), r"[^./\\]*"))


class PairedLists:
    """The lists of one input. An archive's are among its members, or else one beside it serves them all."""

    def __init__(self, source: Source, root: str, reading: PairedReading, grids: Callable[[], list[Puzzle]]) -> None:
        self._path = source if isinstance(source, str) and source != "-" else None
        self._root, self._reading, self._grids = root, reading, grids
        self._lists: dict[str, list[str] | InputError] = {}
        self._has_read_members = False

    def given_to(self, documents: Iterable[Document | InputError]) -> Iterator[Document | InputError]:
        for found in documents:
            if isinstance(found, Document):
                if self._reading.is_list(found.name):
                    continue
                try:
                    found.words = self._words_for(found.name)
                except InputError as error:
                    found = error
            yield found

    def _words_for(self, name: str) -> list[str]:
        if self._path is None:
            raise InputError(f"{_STEM} pairs a list with a file by its name, and this input has none", name)
        paths = self._reading.lists_of(self._path)
        if name != encodable(self._path):
            self._read_members(self._path)
            choices = zip(self._reading.lists_of(name), paths, strict=True)
            paths = [inner if self._exists(inner) or not self._exists(outer) else outer for inner, outer in choices]
        words: list[str] = []
        for path in paths:
            if path not in self._lists:
                self._lists[path] = self._read_file(path)
            if isinstance(found := self._lists[path], InputError):
                raise InputError(f"its word list {found}", name)
            words += found
        return [*words, *self._reading.common_words]

    def _exists(self, path: str) -> bool:
        return path in self._lists or Path(self._root, path).exists()

    def _read_file(self, path: str) -> list[str] | InputError:
        small = small_document(path, self._root)
        if small and (words := plain_words(small.start, self._reading)):
            return words
        # A worker's own folder may be another than the job's.
        located = path if not self._root or self._root == str(Path.cwd()) else Path(self._root, path)
        try:
            if small and (words := words_in(small, self._reading.of(small.name), self._grids)):
                return words
            return words_for(located, self._reading, self._grids)
        except InputError as error:
            return InputError(error.cause, encodable(path), error.line)

    def _read_members(self, archive: str) -> None:
        if self._has_read_members:
            return
        self._has_read_members = True
        for member in InputFile(archive, self._root, replace(self._reading, quiet=True)).documents():
            if isinstance(member, Document) and self._reading.is_list(member.name):
                try:
                    self._lists[member.name] = words_in(member, self._reading.of(member.name))
                except InputError as error:
                    self._lists[member.name] = error
