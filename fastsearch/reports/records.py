"""JSON Lines and JSON: a record for each puzzle."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import islice

from fastsearch.packed.solved import SolvedBatch
from fastsearch.puzzle.model import Match
from fastsearch.puzzle.rules import Rules
from fastsearch.reports.base import Report, ReportOptions, kernel_pays
from fastsearch.support.json_text import quoted
from fastsearch.support.output import Output

SCHEMA = 1


class JsonLinesReport(Report):
    name = "jsonl"
    has_records = True
    in_array = False

    def add(self, solved: SolvedBatch) -> None:
        for chunk in self._chunks(solved):
            self.output.write(chunk)

    def _chunks(self, solved: SolvedBatch) -> Iterator[bytes | memoryview]:
        if kernel_pays(solved):
            from fastsearch.reports.record_kernel import record_chunks

            yield from record_chunks(solved, self.options, self.in_array)
            return
        texts = record_texts(solved, self.options, self.in_array)
        while chunk := "".join(islice(texts, 10_000)):
            yield chunk.encode()


class JsonReport(JsonLinesReport):
    name = "json"
    in_array = True

    def __init__(self, output: Output, rules: Rules, options: ReportOptions) -> None:
        super().__init__(output, rules, options)
        self._summary = {"puzzles": 0, "failed": 0, "occurrences": 0}
        self._has_record = False
        output.write(f'{{"schema": {SCHEMA}, "rules": {json.dumps(rules.stated(options.base))}, "puzzles": ['.encode())

    def add(self, solved: SolvedBatch) -> None:
        self._summary["puzzles"] += len(solved)
        self._summary["failed"] += len(solved.errors)
        self._summary["occurrences"] += int(solved.counts.sum())
        for chunk in self._chunks(solved):
            self.output.write(chunk if self._has_record else chunk[1:])
            self._has_record = True

    def finish(self) -> None:
        self.output.write(f'\n], "summary": {json.dumps(self._summary)}}}\n'.encode())


def record_texts(solved: SolvedBatch, options: ReportOptions, in_array: bool) -> Iterator[str]:
    """The plain twin of the kernel. In an array, a comma and a new line come before each record."""
    batch, occurrences = solved.batch, solved.occurrences(with_cells=solved.rules.bends)
    leftovers = solved.leftovers() if options.leftover else None
    for index, count in enumerate(solved.counts.tolist()):
        yield ",\n" * in_array + f'{{"id":{quoted(batch.ids[index])}'
        if index in solved.errors:
            yield f',"error":{quoted(solved.errors[index])}}}' + "\n" * (not in_array)
            continue
        yield f',"rows":{batch.rows[index]},"columns":{batch.columns[index]},"count":{count}'
        if solved.rules.boggle:
            yield f',"score":{solved.scores[index]}'
        if not options.count:
            yield ',"matches":['
            for number, (_, match) in enumerate(islice(occurrences, count)):
                yield "," * (number > 0) + _match_text(match, options.base, solved.rules.bends)
            missing = "null"
            if options.lists_missing(solved):
                words = solved.words(index)
                missing = f"[{','.join(quoted(words[word]) for word in solved.missing(index))}]"
            yield f'],"missing":{missing}'
        if leftovers:
            yield f',"leftover":{quoted(leftovers[index])}'
        yield "}" + "\n" * (not in_array)


def path_text(match: Match, base: int) -> str:
    return f"[{','.join(f'[{row + base},{column + base}]' for row, column in match.path)}]"


def _match_text(match: Match, base: int, bends: bool) -> str:
    direction = f'"{match.direction}"' if match.direction else "null"
    return (
        f'{{"word":{quoted(match.word)},"row":{match.row + base},"column":{match.column + base},'
        f'"end_row":{match.end_row + base},"end_column":{match.end_column + base},"direction":{direction}'
        + (f',"path":{path_text(match, base)}}}' if bends else "}")
    )
