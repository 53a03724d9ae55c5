"""Files, folders and standard input as one lazy sequence of puzzles."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import IO, Any, TypeAlias

from fastsearch.packed.batch import Batch, batched
from fastsearch.puzzle.geometry import Size, parse_size
from fastsearch.puzzle.model import Puzzle, failed_puzzle
from fastsearch.puzzle.rules import DEFAULT_RULES, Rules
from fastsearch.readers.cuts import Cuts
from fastsearch.readers.files.document import SMALL, Document
from fastsearch.readers.files.folders import Exclusion
from fastsearch.readers.files.listing import Listing
from fastsearch.readers.files.sources import InputFile, OpenFile, Source, small_document
from fastsearch.readers.layouts import id_prefix, read_document
from fastsearch.readers.paired import PairedLists, PairedReading, with_words
from fastsearch.readers.reading import Item, Mark, Reading
from fastsearch.readers.small import with_small_packed
from fastsearch.support.errors import InputError, UsageError
from fastsearch.support.notes import note

Input: TypeAlias = str | os.PathLike[str] | IO[Any]
# So many failures at a file's start show that it is not a collection.
_PUZZLES_TRIED = 20
_SAMPLE = 3


class Collection(Iterable[Puzzle]):
    """What `read` returns. Each pass over it reads the files again."""

    def __init__(self, files: Listing | Sequence[Source], reading: Reading, root: str = "") -> None:
        self._files = files if isinstance(files, Listing) else Listing(files, root)
        self.reading = reading
        self._finished = 0
        self._file: InputFile | None = None
        # Of a document whose pages take their time after its bytes are read.
        self._share_done = 1.0

    @property
    def paths(self) -> list[str]:
        """An open file is "-", since it too cannot be found again by a name."""
        return [source if isinstance(source, str) else "-" for source in self._files.sources]

    def __iter__(self) -> Iterator[Puzzle]:
        return _puzzles_in(self.items(words_given=None))

    def size(self) -> int:
        """The bytes of the files. A pipe counts for nothing."""
        return self._files.size

    def progress(self) -> tuple[int, int | None]:
        """The bytes read so far, and their total if it is known."""
        file = self._file
        return self._finished + int(self._share_done * file.position if file else 0), self.size() or None

    def pair_with(self, patterns: Sequence[str], common_words: Sequence[str] = ()) -> None:
        """Give each file's puzzles the lists that the patterns name for it, and then the common words."""
        paired: dict[str, Any] = {"patterns": tuple(patterns), "common_words": tuple(common_words)}
        self.reading = reading = PairedReading(**vars(self.reading) | paired)
        lists = [place for place, path in enumerate(self.paths) if reading.is_list(path)]
        if lists and not self._files.remove(lists):
            raise UsageError(f"-w {patterns[0]}: every input has the name of a word list, so no puzzle is left")

    def leave_out(self, word_files: Sequence[str] = (), output: str | None = None) -> None:
        """Do not read the run's own word lists and output as puzzles. A lone input stays, to be reported."""
        files = self._files
        for word_file in word_files:
            for place in reversed(files.places_of(word_file, in_folders=True)):
                if removed := files.remove([place]):
                    note(f"{removed[0]} is the word list, so it is not read as a puzzle")
        for descriptor in (1, 2):
            files.remove(files.places_of(descriptor))
        # A file of puzzles stays an input, which -o refuses to overwrite.
        places = files.places_of(output, in_folders=True) if output else []
        if output and places and not self._sample([output], self.reading):
            files.remove(places)

    def opening(self, rules: Rules) -> list[Puzzle]:
        """A few of the first puzzles, as evidence for a word list. None from a pipe, which can be read only once."""
        files = (path for path, size in zip(self.paths, self._files.sizes, strict=True) if size and path != "-")
        reading = replace(self.reading, words_given=True, rules=rules)
        return self._sample(islice(files, _PUZZLES_TRIED), reading)

    def _sample(self, paths: Iterable[str], reading: Reading) -> list[Puzzle]:
        reading = replace(reading, quiet=True)
        documents = (found for path in paths for found in InputFile(path, self._files.root, reading).documents())
        items = (item for found in documents for item in self._read(found, reading, None))
        puzzles = islice(_puzzles_in(items), _PUZZLES_TRIED)
        return list(islice((puzzle for puzzle in puzzles if not puzzle.error), _SAMPLE))

    def batches(self, words_given: bool | None, rules: Rules = DEFAULT_RULES) -> Iterator[Batch]:
        return batched(item for item in self.items(words_given, rules) if not isinstance(item, Mark))

    def items(self, words_given: bool | None, rules: Rules = DEFAULT_RULES, cuts: Cuts | None = None) -> Iterator[Item]:
        reading = replace(self.reading, words_given=words_given, rules=rules)
        self._finished = 0
        if isinstance(reading, PairedReading):
            yield from self._paired(replace(reading, words_given=True), cuts)
            return
        for found in with_small_packed(self._documents(reading), reading, cuts):
            if isinstance(found, Batch):
                yield found
            else:
                yield from self._read(found, reading, cuts)

    def _documents(self, reading: Reading) -> Iterator[Document | InputError]:
        files = self._files
        for source, size in zip(files.sources, files.sizes, strict=True):
            is_small = 0 < size < SMALL and len(files.sources) > 1 and isinstance(source, str) and source != "-"
            if is_small and (document := small_document(str(source), files.root, size)):
                self._finished += size
                yield document
            else:
                yield from self._opened(InputFile(source, files.root, reading), size)

    def _opened(self, file: InputFile, size: int) -> Iterator[Document | InputError]:
        self._file = file
        yield from file.documents()
        self._finished, self._file = self._finished + (size or file.position), None

    def _paired(self, reading: PairedReading, cuts: Cuts | None) -> Iterator[Item]:
        for source, size in zip(self._files.sources, self._files.sizes, strict=True):
            file, grids = InputFile(source, self._files.root, reading), partial(self._sample, [str(source)], reading)
            lists = PairedLists(source, self._files.root, reading, grids if size else list)
            for found in self._opened(file, size):
                words: list[str] = []
                if isinstance(found, Document):
                    if reading.is_list(found.name):
                        continue
                    try:
                        words = lists.words_for(found.name, is_member=found.name != file.name)
                    except InputError as error:
                        found = error
                yield from with_words(self._read(found, reading.with_words(words), cuts), words)

    def _read(self, found: Document | InputError, reading: Reading, cuts: Cuts | None) -> Iterator[Item]:
        if isinstance(found, InputError):
            failed = failed_puzzle(found)
            failed.id = f"{id_prefix(found.source or '')}1"
            yield failed
            return
        yield from read_document(found, reading, cuts, self._note_pages)
        self._share_done = 1.0

    def _note_pages(self, done: int, total: int) -> None:
        self._share_done = done / max(total, 1)


def _puzzles_in(items: Iterable[Item]) -> Iterator[Puzzle]:
    for item in items:
        if isinstance(item, Batch):
            yield from map(item.puzzle, range(len(item)))
        elif isinstance(item, Puzzle):
            yield item


def read(
    source: Input | Iterable[Input],
    *,
    layout: str = "auto",
    split: str = "auto",
    encoding: str | None = None,
    fields: Mapping[str, str] | None = None,
    reshape: Size | None = None,
    exclude: str | Iterable[str] = (),
) -> Collection:
    """The puzzles of a file, a folder, an open file, "-" for standard input, or several of these; lazily and in order.

    A puzzle or a file that cannot be read gives a puzzle with an `error`.
    """
    size = None if reshape is None else parse_size("--reshape", reshape)
    globs = (exclude,) if isinstance(exclude, str) else tuple(exclude)
    reading = Reading(layout, split, encoding, tuple((fields or {}).items()), size, globs)
    is_one = isinstance(source, str | bytes) or hasattr(source, "read")
    inputs = source if isinstance(source, Iterable) and not is_one else [source]
    return Collection(Listing.of(map(_source_of, inputs), Exclusion(globs)), reading)


def _source_of(given: Any) -> Source:
    if isinstance(given, str | os.PathLike):
        return os.fsdecode(given)
    if not hasattr(given, "read"):
        raise UsageError(f"read takes paths and open files, not {type(given).__name__}")
    return OpenFile(given)
