"""CSV: a row for each occurrence, puzzle or word."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from fastsearch.packed.solved import SolvedBatch, Totals
from fastsearch.reports.base import Chunk, Report, ReportOptions, Solving
from fastsearch.reports.buffers import Escaper
from fastsearch.reports.csv_kernel import escaper_for, row_chunks, write_rows
from fastsearch.reports.kept import column_names
from fastsearch.reports.rows import columns_of, puzzle_rows
from fastsearch.support.output import Display


class CsvReport(Report):
    name = "csv"
    has_rows = True
    kernels = (write_rows,)

    def __init__(self, pipeline: Solving, display: Display, options: ReportOptions) -> None:
        super().__init__(pipeline, display, options)
        self._escaper = escaper_for(display)

    def head(self) -> Iterator[Chunk]:
        columns = columns_of(self.rules, self.options)
        yield self._rows([name] for name in (*columns, *column_names(self.options.keep, columns)))

    def chunks(self, solved: SolvedBatch) -> Iterator[Chunk]:
        kept = self.kept.of(solved.batch).values()
        if self.options.per == "word":
            self.words.add(solved)
        elif self.options.per == "puzzle":
            for puzzles, rows in puzzle_rows(solved, self.options):
                yield self._rows([*rows.values(), *([values[puzzle] for puzzle in puzzles] for values in kept)])
        else:
            endings = [f",{line}" for line in csv_lines(kept, self._escaper)]
            yield from row_chunks(solved, self.options.base, self._escaper, endings)

    def ending(self, totals: Totals) -> Iterator[Chunk]:
        return (self._rows(rows.values()) for rows in self.words.rows())

    def _rows(self, columns: Iterable[list[Any]]) -> bytes:
        return "\n".join([*csv_lines(columns, self._escaper), ""]).encode()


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
