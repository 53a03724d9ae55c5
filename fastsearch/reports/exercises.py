"""The exact outputs of three well-known exercises."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from itertools import groupby, islice

from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.geometry import DIRECTIONS
from fastsearch.puzzle.model import Match
from fastsearch.puzzle.rules import Rules
from fastsearch.reports.base import Chunk, Report, ReportOptions
from fastsearch.support.errors import UsageError
from fastsearch.support.terminal import printable

_NAMES = (
    *("Horizontal Right", "Horizontal Left", "Vertical Down", "Vertical Up"),
    *("Diagonal Down Right", "Diagonal Up Left", "Diagonal Down Left", "Diagonal Up Right"),
)
_CLASSIC_NAMES: dict[str | None, str] = {None: _NAMES[0], **dict(zip(DIRECTIONS, _NAMES, strict=True))}


class _Exercise(Report):
    """Lines for each puzzle, with a blank line between puzzles."""

    separator = b"\n"

    @classmethod
    def check(cls, rules: Rules, options: ReportOptions) -> None:
        super().check(rules, options)
        if rules.top is not None:
            raise UsageError(f"the format {cls.name} has a line for every word, so it has no place for --top")

    def chunks(self, solved: SolvedBatch) -> Iterator[Chunk]:
        occurrences = solved.occurrences(with_cells=False)
        for puzzle in solved.reported():
            yield self.separator
            if puzzle in solved.errors:
                lines = iter([f"error: {solved.errors[puzzle]}"])
            else:
                lines = self.lines(solved, puzzle, islice(occurrences, solved.counts[puzzle]))
            while text := "".join(f"{printable(line)}\n" for line in islice(lines, 10_000)):
                yield self.display.encoded(text)

    @abstractmethod
    def lines(self, solved: SolvedBatch, puzzle: int, found: Iterator[tuple[int, Match]]) -> Iterator[str]: ...


def _searched(solved: SolvedBatch, puzzle: int) -> Iterator[tuple[int, str]]:
    """The place and spelling of each word that was searched for."""
    entries, wanted = solved.lexicon.entries_of(puzzle), solved.lexicon.wanted
    words = solved.words(puzzle)
    return ((place, words[place]) for place in solved.answered(puzzle) if wanted[entries[place]])


class ClassicReport(_Exercise):
    name = "classic"
    shows_first_only = True

    @classmethod
    def check(cls, rules: Rules, options: ReportOptions) -> None:
        super().check(rules, options)
        if rules.bends:
            raise UsageError("the format classic names a direction, which bending words lack; use positions")

    def lines(self, solved: SolvedBatch, puzzle: int, found: Iterator[tuple[int, Match]]) -> Iterator[str]:
        first, base = dict(found), self.options.base
        grid = solved.batch.grid(puzzle)
        gap = " " * any(len(cell) > 1 for row in grid if not isinstance(row, str) for cell in row)
        yield "Word Grid:"
        yield from (gap.join(cell or " " for cell in row) for row in grid)
        for place, word in _searched(solved, puzzle):
            yield from ("", f"Word: {word}")
            if match := first.get(place):
                yield f'Found "{_CLASSIC_NAMES[match.direction]}" at: [{match.row + base}, {match.column + base}]'
            else:
                yield "Not found"


class JudgeReport(_Exercise):
    name = "judge"
    default_base = 1
    shows_first_only = True

    def lines(self, solved: SolvedBatch, puzzle: int, found: Iterator[tuple[int, Match]]) -> Iterator[str]:
        first, base, entries = dict(found), self.options.base, solved.lexicon.entries_of(puzzle)
        for spelling in solved.lexicon.first[entries.start : entries.stop][solved.answered(puzzle)].tolist():
            match = first.get(spelling - entries.start)
            yield f"{match.row + base} {match.column + base}" if match else "not found"


class PositionsReport(_Exercise):
    name = "positions"

    def lines(self, solved: SolvedBatch, puzzle: int, found: Iterator[tuple[int, Match]]) -> Iterator[str]:
        base = self.options.base
        starts = (start for start, _ in groupby((place, match.row, match.column) for place, match in found))
        start = next(starts, None)
        for place, word in _searched(solved, puzzle):
            if not start or start[0] != place:
                yield f'Word "{word}" not found!'
            while start and start[0] == place:
                yield f'Word "{word}" found at position ({start[1] + base},{start[2] + base})'
                start = next(starts, None)
