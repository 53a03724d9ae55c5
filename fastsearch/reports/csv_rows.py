"""CSV: a row for each occurrence, puzzle or word."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from fastsearch.packed.solved import SolvedBatch, Totals
from fastsearch.puzzle.rules import Rules
from fastsearch.reports.base import Report, ReportOptions
from fastsearch.reports.buffers import Escaper
from fastsearch.reports.csv_kernel import escaper_for, row_chunks, write_rows
from fastsearch.reports.kept import column_names
from fastsearch.reports.rows import columns_of, puzzle_rows
from fastsearch.reports.word_rows import WordTally
from fastsearch.support.output import Output


class CsvReport(Report):
    name = "csv"
    has_rows = True
    kernels = (write_rows,)

    def __init__(self, output: Output, rules: Rules, options: ReportOptions) -> None:
        super().__init__(output, rules, options)
        self._escaper, self._words = escaper_for(output), WordTally()
        columns = columns_of(rules, options)
        self._write([name] for name in (*columns, *column_names(options.keep, columns)))

    def add(self, solved: SolvedBatch) -> None:
        kept = self.kept.of(solved.batch).values()
        if self.options.per == "word":
            self._words.add(solved)
        elif self.options.per == "puzzle":
            for puzzles, rows in puzzle_rows(solved, self.options):
                self._write([*rows.values(), *([values[puzzle] for puzzle in puzzles] for values in kept)])
        else:
            endings = [f",{line}" for line in csv_lines(kept, self._escaper)]
            for chunk in row_chunks(solved, self.options.base, self._escaper, endings):
                self.output.write(chunk)

    def finish(self, totals: Totals) -> None:
        for rows in self._words.rows():
            self._write(rows.values())

    def _write(self, columns: Iterable[list[Any]]) -> None:
        self.output.write("\n".join([*csv_lines(columns, self._escaper), ""]).encode())


def csv_lines(columns: Iterable[list[Any]], escaper: Escaper) -> Iterable[str]:
    return map(",".join, zip(*(_cells(values, escaper) for values in columns), strict=True))


def _cells(values: list[Any], escaper: Escaper) -> list[str]:
    """A number is no formula, so a negative one needs no guard."""
    kinds = set(map(type, values))
    if kinds <= {int, float}:
        return list(map(str, values))
    if kinds == {str}:
        return escaper.strings(values)
    from fastsearch.reports.values import as_text

    return [
        "" if value is None else str(value) if type(value) in (int, float) else escaper.escape(as_text(value))
        for value in values
    ]
