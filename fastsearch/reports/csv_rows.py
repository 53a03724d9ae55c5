"""CSV: a row for each occurrence."""

from __future__ import annotations

from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.rules import Rules
from fastsearch.reports.base import Report, ReportOptions
from fastsearch.reports.csv_kernel import row_chunks
from fastsearch.support.output import Output

COLUMNS = ("puzzle", "word", "row", "column", "end_row", "end_column", "direction", "path")


class CsvReport(Report):
    name = "csv"

    def __init__(self, output: Output, rules: Rules, options: ReportOptions) -> None:
        super().__init__(output, rules, options)
        output.write(",".join(COLUMNS).encode() + b"\n")

    def add(self, solved: SolvedBatch) -> None:
        for chunk in row_chunks(solved, self.options.base, self.output.is_terminal):
            self.output.write(chunk)
