"""A word list for each file, found by the file's name."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from fastsearch.packed.batch import Batch, WordLists
from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.files.document import Document
from fastsearch.readers.files.sources import InputFile, Source
from fastsearch.readers.reading import Item, Reading
from fastsearch.readers.words import words_for, words_in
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
        return any(_fits(pattern, path) for pattern in self.patterns)


def is_pattern(path: str) -> bool:
    return _STEM in path


def _fits(pattern: str, path: str) -> bool:
    if os.path.split(pattern)[0]:
        pattern, path = os.path.abspath(pattern), os.path.abspath(path)  # noqa: PTH100
    else:
        path = os.path.split(path)[1]
    return bool(re.fullmatch(re.escape(pattern).replace(re.escape(_STEM), r"[^./\\]*"), path))


class PairedLists:
    """The lists of one input. An archive's are among its members, or else one beside it serves them all."""

    def __init__(self, source: Source, root: str, reading: PairedReading, grids: Callable[[], list[Puzzle]]) -> None:
        self._path = source if isinstance(source, str) and source != "-" else None
        self._root, self._reading, self._grids = root, reading, grids
        self._lists: dict[str, list[str] | InputError] = {}
        self._has_read_members = False

    def words_for(self, name: str, is_member: bool) -> list[str]:
        if self._path is None:
            raise InputError(f"{_STEM} pairs a list with a file by its name, and this input has none", name)
        paths = self._reading.lists_of(self._path)
        if is_member:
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
        # A worker's own folder may be another than the job's.
        located = path if self._root in ("", str(Path.cwd())) else Path(self._root, path)
        try:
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


def with_words(items: Iterable[Item], words: list[str]) -> Iterator[Item]:
    shared = None
    for item in items:
        if isinstance(item, Batch):
            item.words = shared = shared or WordLists.for_all(words)
        elif isinstance(item, Puzzle) and not item.error:
            item.words = words
        yield item
