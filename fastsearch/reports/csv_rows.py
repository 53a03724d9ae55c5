"""CSV: a row for each occurrence."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.rules import Rules
from fastsearch.reports.base import Report, ReportOptions, kernel_pays
from fastsearch.reports.records import path_text
from fastsearch.support.output import Output
from fastsearch.support.terminal import printable
from fastsearch.support.texts import encodable

COLUMNS = ("puzzle", "word", "row", "column", "end_row", "end_column", "direction", "path")

_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@－＝＋＠]")
# Where a semicolon or a tab separates the columns, one inside a bare field would start a cell of its own.
_NEEDS_QUOTES = re.compile('[",;\t\r\n]')


def field(text: str) -> str:
    """Text that no spreadsheet runs as a formula."""
    text = encodable(text).replace("\0", "\\x00")
    if _FORMULA.match(text):
        text = f"'{text}"
    return '"{}"'.format(text.replace('"', '""')) if _NEEDS_QUOTES.search(text) else text


class CsvReport(Report):
    name = "csv"

    def __init__(self, output: Output, rules: Rules, options: ReportOptions) -> None:
        super().__init__(output, rules, options)
        output.write(",".join(COLUMNS).encode() + b"\n")

    def add(self, solved: SolvedBatch) -> None:
        if self.output.is_terminal:
            for row in row_texts(solved, self.options.base):
                self.output.text(printable(row[:-1]) + "\n")
        elif kernel_pays(solved):
            from fastsearch.reports.csv_kernel import row_chunks

            for chunk in row_chunks(solved, self.options.base):
                self.output.write(chunk)
        else:
            rows = row_texts(solved, self.options.base)
            while text := "".join(islice(rows, 10_000)):
                self.output.write(text.encode())


def row_texts(solved: SolvedBatch, base: int) -> Iterator[str]:
    """The plain twin of the kernel."""
    occurrences = solved.occurrences(with_cells=solved.rules.bends)
    for id, count in zip(solved.batch.ids, solved.counts.tolist(), strict=True):
        puzzle = field(id)
        for _, match in islice(occurrences, count):
            path = f'"{path_text(match, base)}"' if solved.rules.bends else ""
            yield (
                f"{puzzle},{field(match.word)},{match.row + base},{match.column + base},"
                f"{match.end_row + base},{match.end_column + base},{match.direction or ''},{path}\n"
            )
