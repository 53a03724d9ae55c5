"""Reads whole files. The small ones of a collection are read together, by the templates of its first files."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import accumulate, islice

from fastsearch.packed.batch import Batch, WordLists, batched
from fastsearch.puzzle.model import Puzzle
from fastsearch.readers.documents import markup_of
from fastsearch.readers.files.decoding import utf8_of
from fastsearch.readers.files.document import PIECE, SMALL, Document, Kind
from fastsearch.readers.files.sources import InputFile, Source, small_document
from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.layouts import failure, numbered, opened, template_of, whole_document
from fastsearch.readers.paired import PairedLists, PairedReading
from fastsearch.readers.reading import Reading
from fastsearch.readers.template import Template
from fastsearch.support.errors import InputError
from fastsearch.support.notes import held

# Of each ending, so many small files are a collection's opening.
_OPENING_FILES = 32
_MOST_TOGETHER = 4096
# So many failures at a file's start show that it is not a collection.
_PUZZLES_TRIED = 20
_SAMPLE = 3

Found = Document | InputError


def ending_of(name: str) -> str:
    ending = name.rpartition(".")[2]
    return ending if ending.isalpha() and ending != name else ""


def reader_of(reading: Reading, sources: Sequence[Source], sizes: Sequence[int], root: str = "") -> Reader:
    """For these files. A lone one is no collection, and so has no opening."""
    first: defaultdict[str, list[str]] = defaultdict(list)
    for source, size in zip(sources, sizes, strict=True) if len(sources) > 1 else ():
        is_small = 0 < size < SMALL and isinstance(source, str) and source != "-"
        if is_small and len(alike := first[ending_of(str(source))]) < _OPENING_FILES:
            alike.append(str(source))
    return Reader(
        replace(reading, words_given=True) if isinstance(reading, PairedReading) else reading, root, dict(first)
    )


class Reader:
    """Relative paths are taken from `root`. The `opening` is the first small files of each ending."""

    def __init__(self, reading: Reading, root: str = "", opening: dict[str, list[str]] | None = None) -> None:
        self.reading, self.root, self.opening = reading, root, opening or {}
        self._templates: dict[tuple[str, int], dict[str, Template]] = {}

    def reading_of(self, name: str, words: list[str] | None) -> Reading:
        """For a file, and any list that is paired with it."""
        return self.reading.of(name) if words is None else self.reading.of(name).with_words(words)

    def files(self, sources: Iterable[Source], sizes: Iterable[int]) -> Iterator[Batch]:
        pairs = zip(sources, sizes, strict=True)
        return self.batches(found for source, size in pairs for found in self.documents(source, size))

    def documents(self, source: Source, size: int, file: InputFile | None = None) -> Iterable[Found]:
        """A file's documents, with any lists that are paired with them."""
        is_small = not file and self.opening and 0 < size < SMALL and isinstance(source, str) and source != "-"
        found: Iterable[Found]
        if is_small and (document := small_document(str(source), self.root, size)):
            found = (document,)
        else:
            found = self._unpacked(file or InputFile(source, self.root, self.reading))
        if not isinstance(self.reading, PairedReading):
            return found
        grids = partial(self.sample, [str(source)]) if size else list
        return PairedLists(source, self.root, self.reading, grids).given_to(found)

    def _unpacked(self, file: InputFile) -> Iterator[Found]:
        """An archive is a collection of its own."""
        first: defaultdict[str, list[Document]] = defaultdict(list)
        for found in file.documents():
            if isinstance(found, Document) and found.name != file.name and _is_small(found):
                found.opening = alike = first[ending_of(found.name)]
                if len(alike) < _OPENING_FILES:
                    alike.append(found)
            yield found

    def sample(self, paths: Iterable[str]) -> list[Puzzle]:
        """A few of the first puzzles, as evidence for a word list."""
        reader = Reader(replace(self.reading, quiet=True), self.root)
        documents = (found for path in paths for found in InputFile(path, self.root, reader.reading).documents())
        batches = (batch for found in documents for batch in reader.alone(found))
        puzzles = islice((batch.puzzle(index) for batch in batches for index in range(len(batch))), _PUZZLES_TRIED)
        return list(islice((puzzle for puzzle in puzzles if not puzzle.error), _SAMPLE))

    def alone(self, found: Found) -> Iterator[Batch]:
        """By a template of its own."""
        if isinstance(found, InputError):
            return numbered([failure(found, self.reading)], found.source or "")
        reading = self.reading_of(found.name, found.words)
        return whole_document(lambda: opened(found, reading).batches(reading), reading, found.words)

    def batches(self, documents: Iterable[Found]) -> Iterator[Batch]:
        waiting: list[Document] = []
        size = 0
        for found in documents:
            if is_small := isinstance(found, Document) and _is_small(found):
                waiting.append(found)
                size += len(found.start)
                if size < PIECE and len(waiting) < _MOST_TOGETHER:
                    continue
            yield from batched(self._together(waiting))
            waiting, size = [], 0
            if not is_small:
                yield from self.alone(found)
        yield from batched(self._together(waiting))

    def _together(self, documents: list[Document]) -> Iterator[Batch]:
        """Files of several kinds may alternate, so each kind is read in one go, and then put back in order."""
        groups: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
        for place, document in enumerate(documents):
            groups[ending_of(document.name), id(document.opening)].append(place)
        read: dict[int, tuple[Batch, int, int]] = {}
        for places in groups.values():
            read |= self._fitting(documents, places)
        place = 0
        while place < len(documents):
            if place not in read:
                yield from self.alone(documents[place])
                place += 1
                continue
            batch, start, stop = read[place]
            while (place := place + 1) in read and read[place][0] is batch:
                stop = read[place][2]
            yield batch if stop - start == len(batch) else batch.slice(start, stop)

    def _fitting(self, documents: list[Document], places: list[int]) -> dict[int, tuple[Batch, int, int]]:
        """For each file that fits a template: a batch, and where its puzzles lie in that."""
        templates = self._templates_for(documents[places[0]])
        read: dict[int, tuple[Batch, int, int]] = {}
        # The file that gave a template is read alone, for the notes on it.
        texts = {at: self._text_of(documents[at]) for at in places if templates and documents[at].name not in templates}
        places = [place for place, text in texts.items() if text is not None]
        for template in templates.values():
            files, left, done = [(documents[place].name, texts[place] or b"") for place in places], [], 0
            for count, batch in template.read_files(files, self.reading) if files else ():
                taken, done = places[done : done + count], done + count
                lists = [documents[place].words or () for place in taken if documents[place].words is not None]
                # A list that serves several puzzles is better held once.
                if batch is None or (lists and len(batch) > count):
                    left += taken
                    continue
                edges = list(accumulate(_puzzles_in_each([documents[place] for place in taken], batch), initial=0))
                read.update(zip(taken, zip([batch] * count, edges, edges[1:], strict=False), strict=True))
                batch.words = WordLists.of(lists) if lists else batch.words
            places = left
        return read

    def _text_of(self, document: Document) -> bytes | None:
        if self.reading.layout == "page" or markup_of(document.name, document.start, self.reading.layout):
            return None
        return utf8_of(document.start, self.reading)

    def _templates_for(self, document: Document) -> dict[str, Template]:
        """By the names of the opening files that gave them: each that fits no earlier one."""
        paths = self.opening.get(ending_of(document.name), []) if document.opening is None else []
        names = paths or [one.name for one in document.opening or ()]
        if (key := (names[0] if names else "", len(names))) not in self._templates:
            with held():
                found = [one for path in paths for one in islice(self.documents(path, SMALL), 1)]
            whole = [one for one in found if isinstance(one, Document) and _is_small(one)]
            self._templates[key] = self._covering([one for one in document.opening or whole if self._text_of(one)])
        return self._templates[key]

    def _covering(self, documents: list[Document]) -> dict[str, Template]:
        templates = {}
        while documents:
            first, files = documents[0], [(one.name, self._text_of(one) or b"") for one in documents]
            quiet = replace(self.reading_of(first.name, first.words), quiet=True, encoding=None)
            fits = [False] * len(files)
            with suppress(InputError):
                template = template_of(TextStream(Document(*files[0]), quiet), quiet)
                fits = [batch is not None for count, batch in template.read_files(files, quiet) for _ in range(count)]
            if any(fits):
                templates[first.name] = template
            documents = [one for one, fit in zip(documents[1:], fits[1:], strict=True) if not fit]
        return templates


def _is_small(document: Document) -> bool:
    return not document.rest and document.kind is Kind.PLAIN and len(document.start) < SMALL


def _puzzles_in_each(documents: list[Document], batch: Batch) -> list[int]:
    if len(batch) == len(documents):
        return [1] * len(batch)
    puzzles = Counter(location.rpartition(":")[0] for location in batch.locations)
    times = Counter(document.name for document in documents)
    return [puzzles[document.name] // times[document.name] for document in documents]
