"""The reports of `check`: text for people, JSON for scripts, and a table with a row for each finding."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from fastsearch.audit.auditor import AuditedBatch, Auditor, Checks, Summary
from fastsearch.audit.findings import KINDS, Finding, is_unreadable, sentence, spelled_counts
from fastsearch.packed.batch import Batch
from fastsearch.packed.duplicates import Duplicates, Fingerprints, Repeats
from fastsearch.packed.solved import Totals
from fastsearch.puzzle.geometry import Cell
from fastsearch.puzzle.near_misses import describe
from fastsearch.puzzle.rules import checked_base, require_choice
from fastsearch.reports.base import Chunk, Writer
from fastsearch.reports.kept import Fields, KeptFields, column_names
from fastsearch.run.pipeline import Pipeline
from fastsearch.support.errors import plural
from fastsearch.support.json_text import quoted
from fastsearch.support.notes import complain
from fastsearch.support.output import Display
from fastsearch.support.terminal import printable
from fastsearch.support.texts import encodable

COLUMNS = ("puzzle", "kind", "word", "count", "row", "column")


@dataclass(frozen=True)
class CheckOptions:
    base: int = 0
    keep: tuple[str, ...] = ()
    only: str | None = None

    def __post_init__(self) -> None:
        checked_base(self.base)
        if self.only is not None:
            require_choice("--only", self.only, ("faulty",))


def tally(audited: AuditedBatch, pipeline: Pipeline) -> None:
    """Counts a batch's puzzles, and tells of those that could not be checked."""
    if audited.listed and audited.listed.solved.lexicon.rules == pipeline.searcher.rules:
        pipeline.advise(audited.listed.solved)
    pipeline.totals.puzzles += len(audited)
    pipeline.totals.failed += len(audited.errors)
    for error in audited.errors.values():
        complain(error)


class CheckReport(Writer):
    asks = True
    pipeline: Pipeline

    def __init__(self, checks: Checks, options: CheckOptions, pipeline: Pipeline, display: Display) -> None:
        super().__init__(pipeline, display)
        self.options = options
        self.kept, self.summary = KeptFields(options.keep), Summary()
        self._auditor, self._duplicates = Auditor(pipeline.searcher, checks), Duplicates()

    def question(self, batch: Batch) -> Fingerprints | None:
        return self._auditor.fingerprints(batch)

    def answer(self, question: Fingerprints | None) -> Repeats | None:
        return question and self._duplicates.admit(question)

    def format(self, batch: Batch, answer: Repeats | None) -> Iterator[Any]:
        for audited in self._auditor.audit(batch, answer):
            tally(audited, self.pipeline)
            yield Summary.of(audited)
            yield from self.formatted(audited, self.kept.of(audited.batch))

    def formatted(self, audited: AuditedBatch, kept: Fields) -> Iterator[Any]:
        raise NotImplementedError

    def end_share(self) -> Iterator[Any]:
        yield self.kept

    def gather(self, item: Any) -> Iterator[bytes]:
        if isinstance(item, Summary):
            self.summary.add(item)
        elif isinstance(item, KeptFields):
            self.kept.add(item)
        return iter(())

    def ending(self, totals: Totals) -> Iterator[Chunk]:
        return iter(())

    def tail(self, totals: Totals) -> Iterator[Chunk]:
        self.kept.tell_of_absent()
        return self.ending(totals)

    def sound(self, totals: Totals) -> int:
        return totals.puzzles - totals.failed - self.summary.faulty


class TextReport(CheckReport):
    def formatted(self, audited: AuditedBatch, kept: Fields) -> Iterator[bytes]:
        batch, base, lines = audited.batch, self.options.base, []
        for puzzle in _not_sound(audited):
            id, location = batch.ids[puzzle], batch.locations[puzzle]
            lines.append(id if location == id else f"{id} ({location})")
            if kept:
                from fastsearch.reports.values import as_text

                values = ("-" if column[puzzle] is None else as_text(column[puzzle]) for column in kept.values())
                lines.append("  " + ", ".join(map("{}: {}".format, kept, values)))
            if puzzle in audited.errors:
                lines.append(f"  not checked: {audited.errors[puzzle]}")
            for finding in audited.findings.get(puzzle, ()):
                lines.append(f"  {finding.kind:<9}  {sentence(finding, base)}")
                lines += [f"{'':13}{describe(miss, base)}" for miss in finding.near_misses]
            lines.append("")
        if lines:
            yield ("\n".join(map(printable, lines)) + "\n").encode(errors="backslashreplace")

    def ending(self, totals: Totals) -> Iterator[bytes]:
        summary, parts = self.summary, [f"{self.sound(totals):,} sound"]
        if summary.faulty:
            parts.append(f"{summary.faulty:,} with findings ({spelled_counts(summary.kinds)})")
        if totals.failed:
            parts.append(f"{totals.failed:,} not checked")
        keys = plural(summary.keys, "key")
        yield f"{plural(totals.puzzles, 'puzzle')}: {', '.join(parts)}. {keys} checked.\n".encode()


class JsonLinesReport(CheckReport):
    def formatted(self, audited: AuditedBatch, kept: Fields) -> Iterator[bytes]:
        if records := self.records(audited, kept):
            yield ("\n".join(records) + "\n").encode()

    def records(self, audited: AuditedBatch, kept: Fields) -> list[str]:
        ids, middles, ends = list(audited.batch.ids), ['"findings":[]'] * len(audited), ["}"] * len(audited)
        joined = "".join(ids)
        if not joined.isprintable() or '"' in joined or "\\" in joined:
            ids = [quoted(id)[1:-1] for id in ids]
        if audited.findings or kept:
            from fastsearch.reports.values import json_lines, json_objects

            bends, base = self.pipeline.searcher.rules.bends, self.options.base
            lists = json_lines([_finding(one, bends, base) for one in each] for each in audited.findings.values())
            for puzzle, text in zip(audited.findings, lists.decode().split("\n"), strict=False):
                middles[puzzle] = f'"findings":{text}'
            ends = [f',"meta":{fields}}}' for fields in json_objects(kept)] if kept else ends
        for puzzle, error in audited.errors.items():
            middles[puzzle] = f'"error":{quoted(error)}'
        shown = _not_sound(audited) if self.options.only else range(len(audited))
        return [f'{{"id":"{ids[puzzle]}",{middles[puzzle]}{ends[puzzle]}' for puzzle in shown]


class JsonReport(JsonLinesReport):
    separator = b","

    def head(self) -> Iterator[bytes]:
        yield b'{"schema":1,"rules":%b,"puzzles":[' % _compact(self.pipeline.searcher.rules.stated(self.options.base))

    def formatted(self, audited: AuditedBatch, kept: Fields) -> Iterator[bytes]:
        if records := self.records(audited, kept):
            yield ",\n".join(["", *records]).encode()

    def ending(self, totals: Totals) -> Iterator[bytes]:
        counts = {"puzzles": totals.puzzles, "failed": totals.failed, "sound": self.sound(totals)}
        findings = {kind: self.summary.kinds[kind] for kind in KINDS}
        yield b'\n],"summary":%b}\n' % _compact(counts | {"keys": self.summary.keys, "findings": findings})


class CsvReport(CheckReport):
    def head(self) -> Iterator[bytes]:
        yield self._lines([name] for name in (*COLUMNS, *column_names(self.options.keep, COLUMNS)))

    def formatted(self, audited: AuditedBatch, kept: Fields) -> Iterator[bytes]:
        puzzles, columns = _rows(audited, self.options.base)
        if puzzles:
            yield self._lines([*columns, *([values[puzzle] for puzzle in puzzles] for values in kept.values())])

    def _lines(self, columns: Iterable[list[Any]]) -> bytes:
        from fastsearch.reports.csv_kernel import escaper_for
        from fastsearch.reports.csv_rows import csv_lines

        return "\n".join([*csv_lines(columns, escaper_for(self.display)), ""]).encode()


class ParquetReport(CheckReport):
    def __init__(self, checks: Checks, options: CheckOptions, pipeline: Pipeline, display: Display) -> None:
        from fastsearch.reports.field_types import pa
        from fastsearch.reports.parquet import ParquetTable

        super().__init__(checks, options, pipeline, display)
        self._schema = pa.schema(zip(COLUMNS, [pa.string()] * 3 + [pa.int32()] * 3, strict=True))
        self._table = ParquetTable(display, self._schema, has_fields=bool(options.keep))

    def head(self) -> Iterator[Chunk]:
        return self._table.head()

    def formatted(self, audited: AuditedBatch, kept: Fields) -> Iterator[Any]:
        from fastsearch.reports.field_types import pa
        from fastsearch.reports.pieces import Piece

        puzzles, columns = _rows(audited, self.options.base)
        columns[0] = list(map(encodable, columns[0]))
        return self._table.format(Piece(kept, [(pa.table(columns, schema=self._schema), puzzles)]))

    def end_share(self) -> Iterator[Any]:
        yield from (*self._table.end_share(), *super().end_share())

    def gather(self, item: Any) -> Iterator[bytes]:
        self._table.gather(item)
        return super().gather(item)

    def ending(self, totals: Totals) -> Iterator[Chunk]:
        return self._table.tail()


REPORTS = {"text": TextReport, "json": JsonReport, "jsonl": JsonLinesReport, "csv": CsvReport, "parquet": ParquetReport}


def _not_sound(audited: AuditedBatch) -> list[int]:
    return sorted([*audited.findings, *audited.errors])


def _rows(audited: AuditedBatch, base: int) -> tuple[list[int], list[list[Any]]]:
    """The puzzle of each finding, and the table's columns."""
    puzzles = [puzzle for puzzle, findings in audited.findings.items() for _ in findings]
    findings = [finding for findings in audited.findings.values() for finding in findings]
    return puzzles, [
        list(map(audited.batch.ids.__getitem__, puzzles)),
        [finding.kind for finding in findings],
        [finding.word for finding in findings],
        [finding.count for finding in findings],
        [finding.places[0].row + base if finding.places else None for finding in findings],
        [finding.places[0].column + base if finding.places else None for finding in findings],
    ]


def _compact(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _finding(finding: Finding, bends: bool, base: int) -> dict[str, Any]:
    places = [_place(match.path, match.direction, bends, base) for match in finding.places]
    record: dict[str, Any] = {"kind": finding.kind, "word": finding.word, "count": finding.count, "places": places}
    if finding.kind == "missing":
        record["near_misses"] = misses = []
        for miss in finding.near_misses:
            place, (row, column) = _place(miss.path, miss.direction, bends, base), miss.wrong
            place["wrong"], place["found"], place["expected"] = (row + base, column + base), miss.found, miss.expected
            misses.append(place)
    elif key := finding.key:
        numbers = {"row": key.row, "column": key.column, "end_row": key.end_row, "end_column": key.end_column}
        numbers = dict.fromkeys(numbers) if is_unreadable(key) else numbers
        record["key"] = {name: None if number is None else number + base for name, number in numbers.items()}
        record["key"]["direction"] = key.direction
        if key.path:
            record["key"]["path"] = _cells(key.path, base)
    elif finding.inside is not None:
        record["inside"] = finding.inside
    elif finding.cell is not None:
        record["cell"] = finding.cell
    elif finding.of is not None:
        record["of"] = encodable(finding.of)
    return record


def _place(path: tuple[Cell, ...], direction: str | None, bends: bool, base: int) -> dict[str, Any]:
    (row, column), (end_row, end_column) = path[0], path[-1]
    place: dict[str, Any] = {
        "row": row + base,
        "column": column + base,
        "end_row": end_row + base,
        "end_column": end_column + base,
        "direction": direction,
    }
    if bends:
        place["path"] = _cells(path, base)
    return place


def _cells(path: Iterable[Cell], base: int) -> list[Cell]:
    return [(row + base, column + base) for row, column in path]
