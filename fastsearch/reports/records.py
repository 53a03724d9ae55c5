"""JSON Lines and JSON: a record for each puzzle."""

from __future__ import annotations

import json
from collections.abc import Iterator

from fastsearch.packed.solved import SolvedBatch, Totals
from fastsearch.puzzle.rules import Rules
from fastsearch.reports.base import Report, ReportOptions
from fastsearch.reports.record_kernel import record_chunks, write_records
from fastsearch.support.output import Output

SCHEMA = 1


class JsonLinesReport(Report):
    name = "jsonl"
    has_records = True
    kernels = (write_records,)
    in_array = False

    def add(self, solved: SolvedBatch) -> None:
        for chunk in self._chunks(solved):
            self.output.write(chunk)

    def _chunks(self, solved: SolvedBatch) -> Iterator[memoryview]:
        return record_chunks(solved, self.options, self.kept.of(solved.batch), self.in_array)


class JsonReport(JsonLinesReport):
    name = "json"
    in_array = True

    def __init__(self, output: Output, rules: Rules, options: ReportOptions) -> None:
        super().__init__(output, rules, options)
        self._has_record = False
        output.write(f'{{"schema": {SCHEMA}, "rules": {json.dumps(rules.stated(options.base))}, "puzzles": ['.encode())

    def add(self, solved: SolvedBatch) -> None:
        for chunk in self._chunks(solved):
            self.output.write(chunk if self._has_record else chunk[1:])
            self._has_record = True

    def finish(self, totals: Totals) -> None:
        summary = {"puzzles": totals.puzzles, "failed": totals.failed, "occurrences": totals.occurrences}
        self.output.write(f'\n], "summary": {json.dumps(summary)}}}\n'.encode())
