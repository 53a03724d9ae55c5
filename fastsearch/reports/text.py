"""Text for people: a table for each puzzle and, for a few on a terminal, the grid in colour."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from fastsearch.packed.solved import SolvedBatch, Totals
from fastsearch.puzzle.geometry import Cell
from fastsearch.puzzle.model import Match
from fastsearch.puzzle.rules import Rules
from fastsearch.reports.base import Report, ReportOptions
from fastsearch.reports.drawing import colours_of, drawing, painted
from fastsearch.reports.kept import Fields
from fastsearch.support.errors import plural
from fastsearch.support.output import Output
from fastsearch.support.terminal import padded, printable, width

_FEW_PUZZLES = 5
_MOST_DRAWN_ROWS, _MOST_DRAWN_OCCURRENCES = 100, 10_000
_MOST_HINTED_WORDS = 30
_TABLE_ROWS = 10_000


class TextReport(Report):
    name = "text"
    has_records = True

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
        lines = chain.from_iterable(self._lines(solved, kept, is_few) for solved, kept in self._held)
        while text := "".join(f"{line}\n" for line in islice(lines, _TABLE_ROWS)):
            self.output.text(text)
        self._held = []

    def _lines(self, solved: SolvedBatch, kept: Fields, is_few: bool) -> Iterator[str]:
        draws = is_few and self.output.is_terminal and not self.options.count
        occurrences, counts = solved.occurrences(with_cells=draws or solved.rules.bends), solved.counts.tolist()
        leftovers = solved.leftovers() if self.options.leftover else None
        for puzzle in solved.reported():
            # On a terminal, an error is already in view.
            if puzzle in solved.errors and self.output.is_terminal and not kept:
                continue
            if self._has_written and not self.options.count:
                yield ""
            self._has_written = True
            yield printable(_heading(solved, puzzle, counts[puzzle]))
            for name, values in kept.items():
                yield printable(f"  {name}: {_shown(values[puzzle])}")
            if puzzle in solved.errors:
                continue
            if not self.options.count:
                yield from self._occurrence_lines(solved, puzzle, islice(occurrences, counts[puzzle]), draws)
            if self.options.lists_missing(solved):
                yield from self._missing_lines(solved, puzzle, hints=is_few and self._puzzles == 1)
            if leftovers:
                yield f"  leftover: {printable(leftovers[puzzle])}"

    def _occurrence_lines(
        self, solved: SolvedBatch, puzzle: int, found: Iterator[tuple[int, Match]], draws: bool
    ) -> Iterator[str]:
        colours: dict[str, str] = {}
        if draws:
            drawn = list(found)
            matches, found = [match for _, match in drawn], iter(drawn)
            colours = colours_of(matches) if self.output.colour else {}
            if max(solved.batch.rows[puzzle], solved.batch.columns[puzzle]) <= _MOST_DRAWN_ROWS:
                yield from drawing(solved.batch.grid(puzzle), matches, self.options.base, self.output.colour)
        asked = ("letters",) * (self.rules.wildcard is not None) + ("points",) * self.rules.boggle
        header = [("word", *asked, "start", "end", "path" if solved.rules.bends else "direction")]
        while rows := [self._row(solved, puzzle, place, match) for place, match in islice(found, _TABLE_ROWS)]:
            *widths, _ = (max(map(width, column)) for column in zip(*header, *rows, strict=True))
            for number, row in enumerate((*header, *rows), -len(header)):
                word = painted(row[0], colours.get(row[0]) if number >= 0 else None) + " " * (widths[0] - width(row[0]))
                yield "  ".join(("", word, *map(padded, row[1:], widths[1:]), row[-1]))
            header = []

    def _row(self, solved: SolvedBatch, puzzle: int, place: int, match: Match) -> tuple[str, ...]:
        def shown(cell: Cell) -> str:
            return f"({cell[0] + self.options.base}, {cell[1] + self.options.base})"

        asked = [] if match.letters is None else [printable(match.letters)]
        if self.rules.boggle:
            asked.append(str(solved.lexicon.boggle_points[solved.lexicon.entries_of(puzzle)[place]]))
        way = " ".join(map(shown, match.path)) if self.rules.bends else match.direction or "-"
        start, end = shown((match.row, match.column)), shown((match.end_row, match.end_column))
        return printable(match.word), *asked, start, end, way

    def _missing_lines(self, solved: SolvedBatch, puzzle: int, hints: bool) -> Iterator[str]:
        words = solved.words(puzzle)
        missing = [words[place] for place in solved.missing(puzzle)]
        if missing:
            yield f"  missing: {printable(', '.join(missing))}"
        if hints and 0 < len(missing) <= _MOST_HINTED_WORDS:
            from fastsearch.puzzle.near_misses import NearMissFinder, describe

            finder = NearMissFinder(solved.batch.grid(puzzle), solved.rules_of(puzzle))
            for word in missing:
                for miss in finder.find(word):
                    yield printable(f"    {word}: {describe(miss, self.options.base)}")


def _heading(solved: SolvedBatch, puzzle: int, count: int) -> str:
    batch = solved.batch
    if puzzle in solved.errors:
        return f"{batch.ids[puzzle]}: error: {solved.errors[puzzle]}"
    title = f" ({batch.titles[puzzle]})" if batch.titles and batch.titles[puzzle] else ""
    score = f", score {solved.scores[puzzle]}" if solved.rules.boggle else ""
    size = f"{batch.rows[puzzle]} x {batch.columns[puzzle]}"
    return f"{batch.ids[puzzle]}{title}: {size}, {plural(count, 'occurrence')}{score}"


def _shown(value: Any) -> str:
    from fastsearch.reports.values import as_text

    return "-" if value is None else as_text(value)
