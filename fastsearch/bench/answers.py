"""Puzzles as a strategy gets them, and an entrant's answer held against an engine's."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, pairwise
from operator import index
from random import Random
from typing import Any, TypeAlias

import numpy as np

from fastsearch.bench.process import EntrantError
from fastsearch.packed.lexicon import Lexicon
from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.geometry import DIRECTIONS
from fastsearch.support.errors import excerpt, plural

# A string, or its cells where one of them has several letters.
Row: TypeAlias = Sequence[str]
# Puzzle, word, row, column and direction.
Occurrence: TypeAlias = tuple[int, int, int, int, str | None]
Search: TypeAlias = Callable[[list[list[Any]]], Iterable[Occurrence]]
Strategy: TypeAlias = Callable[..., Search]

# No word holds it, and it keeps the columns of a row in place.
HOLE = "\0"
# By code. That of no direction is -1.
DIRECTION_NAMES = np.array([*DIRECTIONS, None], object)
# As a strategy may give them: by name, by code, or as the text that an array of strings makes of either.
_DIRECTIONS = {
    given: name for code, name in enumerate([None, *DIRECTIONS], -1) for given in (name, code, str(name), str(code))
}


@dataclass
class Task:
    """The grids that share one list, and what is in them."""

    words: list[str]
    grids: list[list[Row]] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    expected: list[Occurrence] = field(default_factory=list)

    def shuffled(self, random: Random) -> Task:
        """The same letters in grids of the same shapes, which no strategy has seen."""
        generator, grids = np.random.default_rng(random.getrandbits(64)), []
        for grid in self.grids:
            cells: Row
            if isinstance(grid[0], str):
                letters = np.frombuffer("".join(map(str, grid)).encode("utf-32-le", "surrogatepass"), "<u4")
                cells = generator.permutation(letters).tobytes().decode("utf-32-le", "surrogatepass")
            else:
                cells = tuple(generator.permutation(np.array(list(chain(*grid)), object)))
            grids.append(_rows(cells, len(grid[0])))
        # A puzzle's own list is built within its search, so that is new too.
        words = random.sample(self.words, len(self.words)) if len(grids) == 1 else self.words
        return Task(words, grids, expected=self.expected)

    def understood(self, found: Any) -> list[Occurrence]:
        """Plain tuples, from whatever a strategy gave. Raises EntrantError for an item that is no occurrence."""
        return list(map(self._occurrence, found.tolist() if isinstance(found, np.ndarray) else found))

    def _occurrence(self, item: Any) -> Occurrence:
        with suppress(TypeError, ValueError, KeyError):
            *numbers, direction = item
            puzzle, word, row, column = (int(one) if isinstance(one, str) else index(one) for one in numbers)
            if 0 <= puzzle < len(self.grids) and 0 <= word < len(self.words):
                return puzzle, word, row, column, _DIRECTIONS[direction]
        raise EntrantError(
            f"yields {item!r:.80}, which is not (puzzle, word, row, column, direction): "
            'a place in the grids, a place in the words, two whole numbers, and a name such as "SE"'
        )

    def fault_in(self, found: list[Occurrence]) -> str | None:
        """The first wrong or absent occurrence, in words that follow the strategy's name."""
        given, expected = Counter(found), Counter(self.expected)
        if given.items() == expected.items():
            return None
        absent, wrong = expected - given, given - expected
        first = min([*absent, *wrong], key=lambda item: (*item[:4], [*DIRECTION_NAMES].index(item[4])))
        puzzle, word, row, column, direction = first
        verb = "misses" if first in absent else "repeats" if first in expected else "wrongly finds"
        place = f"in {self.ids[puzzle]} at row {row}, column {column}, direction {direction}"
        tally = f"{absent.total():,} absent and {wrong.total():,} wrong, of {plural(len(self.expected), 'occurrence')}"
        hint = "; a word that bends or fills one cell has the direction None" * ((*first[:4], None) in absent)
        return f"{verb} {excerpt(self.words[word])} {place} ({tally}){hint}"


def digest_of(batches: list[SolvedBatch]) -> bytes:
    digest = hashlib.blake2b()
    for solved in batches:
        digest.update(solved.hits.tobytes())
        digest.update(solved.paths.cells.tobytes() if solved.paths else b"")
    return digest.digest()


def words_for(lexicon: Lexicon, puzzle: int = 0) -> tuple[list[str], list[int]]:
    """The different folded words of a puzzle's list, and for each entry its place among them."""
    entries = lexicon.entries_of(puzzle)
    wanted = lexicon.wanted[entries.start : entries.stop]
    words = [lexicon.folded_list[entries.start + entry] for entry in np.flatnonzero(wanted).tolist()]
    return words, (np.cumsum(wanted, dtype=np.int64) - 1).tolist()


def tasks_of(solved_batches: list[SolvedBatch]) -> list[Task]:
    """One task for a shared list, and otherwise one for each puzzle. Puzzles that failed are left out."""
    tasks: list[Task] = []
    for solved in solved_batches:
        found = solved.matches(0, len(solved.hits))
        columns = (found.word, found.row, found.column, DIRECTION_NAMES[found.direction])
        table = list(zip(*(column.tolist() for column in columns), strict=True))
        spans = pairwise(solved.edges.tolist())
        for puzzle, (grid, (start, stop)) in enumerate(zip(_folded_grids(solved), spans, strict=True)):
            if puzzle in solved.errors:
                continue
            if not tasks or not solved.lexicon.shared:
                words, places = words_for(solved.lexicon, puzzle)
                tasks.append(task := Task(words))
            for entry, row, column, direction in table[start:stop]:
                task.expected.append((len(task.grids), places[entry], row, column, direction))
            task.grids.append(grid)
            task.ids.append(solved.batch.ids[puzzle])
    return tasks


def _folded_grids(solved: SolvedBatch) -> Iterator[list[Row]]:
    batch = solved.batch
    texts = [text or HOLE for text in solved.lexicon.folded_cells(batch)]
    is_long = np.array([len(text) > 1 for text in texts])[batch.cells]
    letters = np.array([ord(text[0]) for text in texts], "<u4")[batch.cells]
    packed = letters.tobytes().decode("utf-32-le", "surrogatepass")
    has_long = np.bincount(np.searchsorted(batch.starts, np.flatnonzero(is_long), "right") - 1, minlength=len(batch))
    for (start, stop), width, long in zip(pairwise(batch.starts.tolist()), batch.columns, has_long, strict=True):
        cells: Row = tuple(texts[code] for code in batch.cells[start:stop].tolist()) if long else packed[start:stop]
        yield _rows(cells, width or 1)


def _rows(cells: Row, width: int) -> list[Row]:
    return [cells[start : start + width] for start in range(0, len(cells), width)]
