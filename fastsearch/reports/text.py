"""Text for people: a table for each puzzle and, for a few on a terminal, the grid in colour."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from fastsearch.packed.solved import SolvedBatch, Totals
from fastsearch.puzzle.rules import Rules
from fastsearch.reports.base import Report, ReportOptions
from fastsearch.reports.buffers import HIDDEN, SOLVED, fates_of
from fastsearch.reports.drawing import colours_of, drawing
from fastsearch.reports.kept import Fields
from fastsearch.reports.text_kernel import Trimmings, table_chunks, write_text
from fastsearch.support.output import Output
from fastsearch.support.terminal import printable

_FEW_PUZZLES = 5
_MOST_DRAWN_ROWS, _MOST_DRAWN_OCCURRENCES = 100, 10_000
_MOST_HINTED_WORDS = 30


class TextReport(Report):
    name = "text"
    has_records = True
    kernels = (write_text,)

    def __init__(self, output: Output, rules: Rules, options: ReportOptions) -> None:
        super().__init__(output, rules, options)
        self._held: list[tuple[SolvedBatch, Fields]] = []
        self._puzzles = self._occurrences = 0
        self._has_written = False

    def add(self, solved: SolvedBatch) -> None:
        kept, puzzles = self.kept.of(solved.batch), len(solved.reported())
        self._puzzles, self._occurrences = self._puzzles + puzzles, self._occurrences + int(solved.counts.sum())
        # How a puzzle is shown depends on whether more follow.
        if puzzles:
            self._held.append((solved, kept))
        if self._puzzles > _FEW_PUZZLES or self._occurrences > _MOST_DRAWN_OCCURRENCES:
            self._write_held(is_few=False)

    def finish(self, totals: Totals) -> None:
        self._write_held(is_few=True)
        if totals.puzzles > 1 or self._puzzles < totals.puzzles:
            shown = f"; {self._puzzles:,} shown" if self.options.only else ""
            self.output.text("\n" * bool(self._puzzles) + f"{totals}{shown}\n")

    def _write_held(self, is_few: bool) -> None:
        output = self.output
        look = Look(output.is_terminal, is_few and output.is_terminal, output.colour, is_few and self._puzzles == 1)
        for solved, kept in self._held:
            for chunk in text_chunks(solved, self.options, kept, look):
                data = chunk if self._has_written or self.options.count else chunk[1:]
                self._has_written = True
                output.write(data) if output.encoding == "utf-8" else output.text(str(data, "utf-8"))
        self._held = []


class Look(NamedTuple):
    # There, an error is already in view.
    on_terminal: bool = False
    # These are for a few puzzles only: the grids, their colours, and the near misses of missing words.
    draws: bool = False
    colour: bool = False
    hints: bool = False


def text_chunks(solved: SolvedBatch, options: ReportOptions, kept: Fields, look: Look) -> Iterator[memoryview]:
    """Whole lines of UTF-8, each chunk overwritten by the next.

    A blank line comes before each puzzle, except under --count. The caller drops a report's first.
    """
    fates, draws = fates_of(solved), look.draws and not options.count
    if look.on_terminal and not kept:
        fates[list(solved.errors)] = HIDDEN
    openings, paints = [""] * len(solved) if solved.errors or kept or draws else [], []
    for puzzle, error in solved.errors.items():
        openings[puzzle] = f": error: {printable(error)}\n"
    for name, values in kept.items():
        openings = [
            f"{text}{printable(f'  {name}: {_shown(value)}')}\n" for text, value in zip(openings, values, strict=True)
        ]
    endings = [""] * len(solved) if look.hints or options.leftover else []
    for puzzle in np.flatnonzero(fates == SOLVED).tolist() if draws or look.hints else ():
        if draws:
            matches = [match for _, match in solved.occurrences(True, *solved.edges[puzzle : puzzle + 2].tolist())]
            colours = colours_of(matches)
            paints += [f"\x1b[{colours[match.word]}m" for match in matches if look.colour]
            if max(solved.batch.rows[puzzle], solved.batch.columns[puzzle]) <= _MOST_DRAWN_ROWS:
                openings[puzzle] += _joined(drawing(solved.batch.grid(puzzle), matches, options.base, look.colour))
        if look.hints and options.lists_missing(solved):
            endings[puzzle] = _joined(_near_misses(solved, puzzle, options.base))
    for puzzle, letters in enumerate(solved.leftovers() if options.leftover else ()):
        endings[puzzle] += f"  leftover: {printable(letters)}\n" * (puzzle not in solved.errors)
    return table_chunks(solved, options, fates, Trimmings(openings, endings, paints))


def _joined(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _near_misses(solved: SolvedBatch, puzzle: int, base: int) -> Iterator[str]:
    words, missing = solved.words(puzzle), solved.missing(puzzle)
    if 0 < len(missing) <= _MOST_HINTED_WORDS:
        from fastsearch.puzzle.near_misses import NearMissFinder, describe

        finder = NearMissFinder(solved.batch.grid(puzzle), solved.rules_of(puzzle))
        for word in map(words.__getitem__, missing):
            for miss in finder.find(word):
                yield printable(f"    {word}: {describe(miss, base)}")


def _shown(value: Any) -> str:
    from fastsearch.reports.values import as_text

    return "-" if value is None else as_text(value)
