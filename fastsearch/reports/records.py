"""JSON Lines and JSON: a record for each puzzle."""

from __future__ import annotations

import json
from collections.abc import Iterator

from fastsearch.packed.solved import SolvedBatch, Totals
from fastsearch.reports.base import Chunk, Report
from fastsearch.reports.record_kernel import record_chunks, write_records

SCHEMA = 1


class JsonLinesReport(Report):
    name = "jsonl"
    has_records = True
    kernels = (write_records,)

    def chunks(self, solved: SolvedBatch) -> Iterator[Chunk]:
        return record_chunks(solved, self.options, self.kept.of(solved.batch), in_array=bool(self.separator))


class JsonReport(JsonLinesReport):
    name = "json"
    separator = b","

    def head(self) -> Iterator[Chunk]:
        rules = json.dumps(self.rules.stated(self.options.base))
        yield f'{{"schema": {SCHEMA}, "rules": {rules}, "puzzles": ['.encode()

    def ending(self, totals: Totals) -> Iterator[Chunk]:
        summary = {"puzzles": totals.puzzles, "failed": totals.failed, "occurrences": totals.occurrences}
        yield f'\n], "summary": {json.dumps(summary)}}}\n'.encode()
