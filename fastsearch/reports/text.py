"""Text for people: a table for each puzzle and, for a few on a terminal, the grid in colour."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from itertools import chain, islice

from fastsearch.packed.solved import SolvedBatch, Totals
from fastsearch.puzzle.cells import Grid
from fastsearch.puzzle.geometry import Cell
from fastsearch.puzzle.model import Match
from fastsearch.puzzle.rules import Rules
from fastsearch.reports.base import Report, ReportOptions
from fastsearch.support.errors import plural
from fastsearch.support.output import Output
from fastsearch.support.terminal import padded, printable, width

_FEW_PUZZLES = 5
_MOST_DRAWN_ROWS, _MOST_DRAWN_OCCURRENCES = 100, 10_000
_MOST_HINTED_WORDS = 30
_TABLE_ROWS = 10_000
# Black on light backgrounds, which read on dark and light terminals alike.
_COLOURS = tuple(f"38;5;16;48;5;{code}" for code in (222, 117, 157, 218, 183, 216, 123, 229, 147, 151))
_DIM = "2"


class TextReport(Report):
    name = "text"
    has_records = True

    def __init__(self, output: Output, rules: Rules, options: ReportOptions) -> None:
        super().__init__(output, rules, options)
        self._held: list[SolvedBatch] = []
        self._seen = Totals()
        self._has_written = False

    def add(self, solved: SolvedBatch) -> None:
        self._seen.add(solved)
        # How a puzzle is shown depends on whether more follow.
        self._held.append(solved)
        if self._seen.puzzles > _FEW_PUZZLES or self._seen.occurrences > _MOST_DRAWN_OCCURRENCES:
            self._write_held(is_few=False)

    def finish(self, totals: Totals) -> None:
        self._write_held(is_few=True)
        if totals.puzzles > 1:
            failed = f", {totals.failed:,} failed" if totals.failed else ""
            line = f"{plural(totals.puzzles, 'puzzle')}, {plural(totals.occurrences, 'occurrence')}{failed}"
            self.output.text(f"\n{line}\n")

    def _write_held(self, is_few: bool) -> None:
        lines = chain.from_iterable(self._lines(solved, is_few) for solved in self._held)
        while text := "".join(f"{line}\n" for line in islice(lines, _TABLE_ROWS)):
            self.output.text(text)
        self._held = []

    def _lines(self, solved: SolvedBatch, is_few: bool) -> Iterator[str]:
        draws = is_few and self.output.is_terminal and not self.options.count
        occurrences = solved.occurrences(with_cells=draws or solved.rules.bends)
        leftovers = solved.leftovers() if self.options.leftover else None
        for puzzle, count in enumerate(solved.counts.tolist()):
            # On a terminal, an error is already in view.
            if puzzle in solved.errors and self.output.is_terminal:
                continue
            if self._has_written and not self.options.count:
                yield ""
            self._has_written = True
            yield printable(_heading(solved, puzzle, count))
            if puzzle in solved.errors:
                continue
            if not self.options.count:
                found = (match for _, match in islice(occurrences, count))
                yield from self._occurrence_lines(solved, puzzle, found, draws)
            if self.options.lists_missing(solved):
                yield from self._missing_lines(solved, puzzle, hints=is_few and self._seen.puzzles == 1)
            if leftovers:
                yield f"  leftover: {printable(leftovers[puzzle])}"

    def _occurrence_lines(self, solved: SolvedBatch, puzzle: int, found: Iterator[Match], draws: bool) -> Iterator[str]:
        colours: dict[str, str] = {}
        if draws:
            matches = list(found)
            for match in matches if self.output.colour else ():
                colours.setdefault(match.word, _COLOURS[len(colours) % len(_COLOURS)])
            if solved.batch.rows[puzzle] <= _MOST_DRAWN_ROWS and solved.batch.columns[puzzle] <= _MOST_DRAWN_ROWS:
                yield from self._drawing(solved.batch.grid(puzzle), matches, colours)
            found = iter(matches)
        header = [("word", "start", "end", "path" if solved.rules.bends else "direction")]
        while rows := [self._row(match) for match in islice(found, _TABLE_ROWS)]:
            widths = [max(width(row[index]) for row in (*header, *rows)) for index in range(3)]
            for number, (word, start, end, way) in enumerate((*header, *rows), -len(header)):
                painted = _painted(word, colours.get(word) if number >= 0 else None)
                yield f"  {painted}{' ' * (widths[0] - width(word))}  {start:{widths[1]}}  {end:{widths[2]}}  {way}"
            header = []

    def _row(self, match: Match) -> tuple[str, str, str, str]:
        def place(cell: Cell) -> str:
            return f"({cell[0] + self.options.base}, {cell[1] + self.options.base})"

        way = " ".join(map(place, match.path)) if self.rules.bends else match.direction or "-"
        return (
            printable(match.word),
            place((match.row, match.column)),
            place((match.end_row, match.end_column)),
            way,
        )

    def _drawing(self, grid: Grid, matches: list[Match], colours: dict[str, str]) -> Iterator[str]:
        """Without colour, the cells that no word uses are shown as dots."""
        base, owners = self.options.base, {cell: match.word for match in matches for cell in match.path}
        cells = [[printable(cell) for cell in row] for row in grid]
        size = max(width(cell) for row in cells for cell in row) + 1
        margin, room = len(str(len(grid) - 1 + base)), shutil.get_terminal_size().columns
        if margin + 3 + (size + 1) * len(grid[0]) <= room:
            size += 1
        elif margin + 3 + size * len(grid[0]) > room:
            return
        dim = _DIM if self.output.colour else None
        # Narrow columns have room for the last digit only.
        labels = (str(column + base)[1 - size :] for column in range(len(grid[0])))
        numbers = (label.rjust(2).ljust(size) for label in labels)
        yield from ("", " " * (margin + 3) + _painted("".join(numbers).rstrip(), dim))
        for row, texts in enumerate(cells):
            shown = []
            for column, text in enumerate(texts):
                owner = owners.get((row, column))
                text = text if owner or self.output.colour or not text else "."
                shown.append(_painted(padded(f" {text}", size), colours.get(owner or "")))
            yield f"  {_painted(str(row + base).rjust(margin), dim)} {''.join(shown)}"
        yield ""

    def _missing_lines(self, solved: SolvedBatch, puzzle: int, hints: bool) -> Iterator[str]:
        words = solved.words(puzzle)
        missing = [words[place] for place in solved.missing(puzzle)]
        if missing:
            yield f"  missing: {printable(', '.join(missing))}"
        if hints and 0 < len(missing) <= _MOST_HINTED_WORDS:
            from fastsearch.puzzle.near_misses import NearMissFinder, describe

            finder = NearMissFinder(solved.batch.grid(puzzle), solved.rules)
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


def _painted(text: str, style: str | None) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if style else text
