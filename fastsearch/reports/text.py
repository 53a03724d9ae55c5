"""Text for people: a table for each puzzle and, for a few on a terminal, the grid in colour."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from fastsearch.packed.solved import SolvedBatch, Totals
from fastsearch.reports.base import Chunk, Report, ReportOptions, Solving
from fastsearch.reports.buffers import HIDDEN, SOLVED, fates_of
from fastsearch.reports.drawing import colours_of, drawing
from fastsearch.reports.kept import Fields
from fastsearch.reports.text_kernel import Trimmings, table_chunks, write_text
from fastsearch.support.output import Display
from fastsearch.support.terminal import printable

_FEW_PUZZLES = 5
_MOST_DRAWN_ROWS, _MOST_DRAWN_OCCURRENCES = 100, 10_000
_MOST_HINTED_WORDS = 30


class _Shown(NamedTuple):
    """How many puzzles a batch shows. If they are few, their `text` waits, since how they look depends on the rest."""

    puzzles: int
    occurrences: int
    text: Callable[[int], bytes] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets each text that it could want."""
        texts = self.text and {total: self.text(total) for total in (self.puzzles, _FEW_PUZZLES, _FEW_PUZZLES + 1)}
        return _Shown, (self.puzzles, self.occurrences, texts and texts.__getitem__)


class TextReport(Report):
    name = "text"
    has_records = True
    kernels = (write_text,)

    def __init__(self, pipeline: Solving, display: Display, options: ReportOptions) -> None:
        super().__init__(pipeline, display, options)
        self.separator = b"" if options.count else b"\n"
        self._held: list[Callable[[int], bytes]] = []
        self._puzzles = self._occurrences = 0
        self._is_many = False

    def chunks(self, solved: SolvedBatch) -> Iterator[Any]:
        kept, shown = self.kept.of(solved.batch), _Shown(len(solved.reported()), int(solved.counts.sum()))
        if self.is_early and shown.puzzles and _are_few(shown.puzzles, shown.occurrences):
            yield shown._replace(text=lambda total: b"".join(map(bytes, self._text(solved, kept, total))))
        elif shown.puzzles:
            yield shown
            yield from self._text(solved, kept, _FEW_PUZZLES + 1)

    def _text(self, solved: SolvedBatch, kept: Fields, total: int) -> Iterator[Chunk]:
        """For a report of `total` puzzles."""
        display = self.display
        look = Look(display.is_terminal, display.is_terminal and total <= _FEW_PUZZLES, display.colour, total == 1)
        chunks = text_chunks(solved, self.options, kept, look)
        return chunks if display.encoding == "utf-8" else (display.encoded(str(chunk, "utf-8")) for chunk in chunks)

    def gather(self, item: Any) -> Iterator[Chunk]:
        if not isinstance(item, _Shown):
            return super().gather(item)
        self._puzzles, self._occurrences = self._puzzles + item.puzzles, self._occurrences + item.occurrences
        self._held += [item.text] if item.text else []
        self._is_many = self._is_many or not _are_few(self._puzzles, self._occurrences)
        return self.release() if self._is_many else iter(())

    def release(self) -> Iterator[Chunk]:
        total = _FEW_PUZZLES + 1 if self._is_many else 1 if self._puzzles == 1 else _FEW_PUZZLES
        held, self._held, self._is_many = self._held, [], True
        return (text(total) for text in held)

    def ending(self, totals: Totals) -> Iterator[Chunk]:
        if totals.puzzles > 1 or self._puzzles < totals.puzzles:
            shown = f"; {self._puzzles:,} shown" if self.options.only else ""
            yield self.display.encoded("\n" * bool(self._puzzles) + f"{totals}{shown}\n")


def _are_few(puzzles: int, occurrences: int) -> bool:
    return puzzles <= _FEW_PUZZLES and occurrences <= _MOST_DRAWN_OCCURRENCES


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
