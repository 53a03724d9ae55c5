"""Files, folders and standard input as one lazy sequence of puzzles."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import IO, Any, TypeAlias

from fastsearch.packed.batch import Batch
from fastsearch.puzzle.geometry import Size, parse_size
from fastsearch.puzzle.model import Puzzle
from fastsearch.puzzle.rules import DEFAULT_RULES, Rules
from fastsearch.readers.files.folders import Exclusion
from fastsearch.readers.files.listing import Listing
from fastsearch.readers.files.sources import OpenFile, Source
from fastsearch.readers.paired import PairedReading
from fastsearch.readers.reader import Reader, reader_of
from fastsearch.readers.reading import Reading
from fastsearch.support.errors import UsageError
from fastsearch.support.notes import note

Input: TypeAlias = str | os.PathLike[str] | IO[Any]
_FILES_TRIED = 20


class Collection(Iterable[Puzzle]):
    """What `read` returns. Each pass over it reads the files again."""

    def __init__(self, files: Listing, reading: Reading) -> None:
        self.files, self.reading = files, reading

    @property
    def paths(self) -> list[str]:
        """An open file is "-", since it too cannot be found again by a name."""
        return [source if isinstance(source, str) else "-" for source in self.files.sources]

    def __iter__(self) -> Iterator[Puzzle]:
        return (batch.puzzle(index) for batch in self.batches(None) for index in range(len(batch)))

    def batches(self, words_given: bool | None, rules: Rules = DEFAULT_RULES) -> Iterator[Batch]:
        reading = replace(self.reading, words_given=words_given, rules=rules)
        return self.read_by(reader_of(reading, self.files.sources, self.files.sizes))

    def read_by(self, reader: Reader) -> Iterator[Batch]:
        return reader.files(self.files.sources, self.files.sizes)

    def pair_with(self, patterns: Sequence[str], common_words: Sequence[str] = ()) -> None:
        """Give each file's puzzles the lists that the patterns name for it, and then the common words."""
        paired: dict[str, Any] = {"patterns": tuple(patterns), "common_words": tuple(common_words)}
        self.reading = reading = PairedReading(**vars(self.reading) | paired)
        lists = [place for place, path in enumerate(self.paths) if reading.is_list(path)]
        if lists and not self.files.remove(lists):
            raise UsageError(f"-w {patterns[0]}: every input has the name of a word list, so no puzzle is left")

    def leave_out(self, word_files: Sequence[str] = (), output: str | None = None) -> None:
        """Do not read the run's own word lists and output as puzzles. A lone input stays, to be reported."""
        files = self.files
        for word_file in word_files:
            for place in reversed(files.places_of(word_file, in_folders=True)):
                if removed := files.remove([place]):
                    note(f"{removed[0]} is the word list, so it is not read as a puzzle")
        for descriptor in (1, 2):
            files.remove(files.places_of(descriptor))
        # A file of puzzles stays an input, which -o refuses to overwrite.
        places = files.places_of(output, in_folders=True) if output else []
        if output and places and not Reader(self.reading).sample([output]):
            files.remove(places)

    def opening(self, rules: Rules) -> list[Puzzle]:
        """A few of the first puzzles, as evidence for a word list. None from a pipe, which can be read only once."""
        files = (path for path, size in zip(self.paths, self.files.sizes, strict=True) if size and path != "-")
        return Reader(replace(self.reading, words_given=True, rules=rules)).sample(islice(files, _FILES_TRIED))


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
