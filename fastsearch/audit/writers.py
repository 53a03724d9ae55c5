"""The reports of `check`: text for people, and JSON or JSON Lines for scripts."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fastsearch.audit.audited import AuditedBatch
from fastsearch.audit.findings import KINDS, Finding
from fastsearch.packed.solved import Totals
from fastsearch.puzzle.geometry import Cell
from fastsearch.puzzle.model import KeyEntry, Match
from fastsearch.puzzle.near_misses import NearMiss, describe
from fastsearch.puzzle.rules import Rules
from fastsearch.readers.keys import NOWHERE
from fastsearch.support.errors import plural
from fastsearch.support.json_text import quoted
from fastsearch.support.output import Output
from fastsearch.support.terminal import printable

FORMATS = ("text", "json", "jsonl")
_PLACES_SHOWN = 5


@dataclass
class Summary:
    """What `check` adds to the totals of its search."""

    totals: Totals
    faulty: int = 0
    kinds: Counter[str] = field(default_factory=Counter)

    @property
    def sound(self) -> int:
        return self.totals.puzzles - self.totals.failed - self.faulty

    def count(self, audited: AuditedBatch) -> Iterator[tuple[int, list[Finding]]]:
        """Counts a batch, and gives the findings of each puzzle that is not sound."""
        for puzzle in sorted([*np.flatnonzero(audited.faulty).tolist(), *audited.errors]):
            findings = audited.findings(puzzle)
            self.faulty += bool(findings)
            self.kinds.update(finding.kind for finding in findings)
            yield puzzle, findings


def write_report(
    audits: Iterable[AuditedBatch], totals: Totals, format: str, rules: Rules, base: int, output: Output
) -> Summary:
    summary = Summary(totals)
    if format == "text":
        _write_text(audits, summary, base, output)
    elif format == "jsonl":
        for records in _records(audits, summary, rules.bends, base, "\n"):
            output.write(f"{records}\n".encode())
    else:
        output.write(f'{{"schema":1,"rules":{_json(rules.stated(base))},"puzzles":['.encode())
        for number, records in enumerate(_records(audits, summary, rules.bends, base, ",\n")):
            output.write(f"{',' * bool(number)}\n{records}".encode())
        counts = {"puzzles": summary.totals.puzzles, "failed": summary.totals.failed, "sound": summary.sound}
        findings = {kind: summary.kinds[kind] for kind in KINDS}
        output.write(f'\n],"summary":{_json(counts | {"findings": findings})}}}\n'.encode())
    return summary


def _write_text(audits: Iterable[AuditedBatch], summary: Summary, base: int, output: Output) -> None:
    for audited in audits:
        for puzzle, findings in summary.count(audited):
            id, location = audited.batch.ids[puzzle], audited.batch.locations[puzzle]
            lines = [id if location == id else f"{id} ({location})"]
            if puzzle in audited.errors:
                lines.append(f"  not checked: {audited.errors[puzzle]}")
            for finding in findings:
                lines.append(f"  {finding.kind:<9}  {_sentence(finding, base)}")
                lines += [f"{'':13}{describe(miss, base)}" for miss in finding.near_misses]
            output.text("\n".join(map(printable, lines)) + "\n\n")
    parts = [f"{summary.sound:,} sound"]
    if summary.faulty:
        kinds = ", ".join(f"{summary.kinds[kind]:,} {kind}" for kind in KINDS if summary.kinds[kind])
        parts.append(f"{summary.faulty:,} with findings ({kinds})")
    if summary.totals.failed:
        parts.append(f"{summary.totals.failed:,} not checked")
    output.text(f"{plural(summary.totals.puzzles, 'puzzle')}: {', '.join(parts)}.\n")


def _sentence(finding: Finding, base: int) -> str:
    places = ", ".join(_spoken(match, base) for match in finding.places[:_PLACES_SHOWN])
    if finding.count > _PLACES_SHOWN:
        places += f" and {finding.count - _PLACES_SHOWN:,} more"
    if finding.key and _is_unreadable(finding.key):
        return f"{finding.word}: this entry of the key cannot be read; it needs a word, a row and a column, from 0"
    if finding.key:
        truth = f"it is at {places}" if places else "it is not there"
        return f"{finding.word}: the key says {_spoken(finding.key, base, in_full=True)}, but {truth}"
    if finding.inside:
        return f"{finding.word} lies only inside {finding.inside}, at {places}"
    return f"{finding.word} at {places}" if places else finding.word


def _is_unreadable(entry: KeyEntry) -> bool:
    return entry.row == NOWHERE == entry.column


def _spoken(place: Match | KeyEntry, base: int, in_full: bool = False) -> str:
    cells: Iterable[Cell] = [(place.row, place.column)]
    if place.path and (in_full or not place.direction):
        cells = place.path
    elif in_full and place.end_row is not None and place.end_column is not None:
        cells = [*cells, (place.end_row, place.end_column)]
    way = f" going {place.direction}" if place.direction else ""
    return " to ".join(f"({row + base}, {column + base})" for row, column in cells) + way


def _json(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f'"{name}":{_json(item)}' for name, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_json, value))}]"
    return quoted(value) if isinstance(value, str) else str(value) if type(value) is int else json.dumps(value)


def _records(audits: Iterable[AuditedBatch], summary: Summary, bends: bool, base: int, between: str) -> Iterator[str]:
    """Runs of records. Those of sound puzzles differ only in their ids, so they are made by one join."""
    for audited in audits:
        ids, start = audited.batch.ids, 0
        for puzzle, findings in summary.count(audited):
            if start < puzzle:
                yield _sound_records(list(ids[start:puzzle]), between)
            if puzzle in audited.errors:
                yield _json({"id": ids[puzzle], "error": audited.errors[puzzle]})
            else:
                yield _json({"id": ids[puzzle], "findings": [_finding(one, bends, base) for one in findings]})
            start = puzzle + 1
        if start < len(audited):
            yield _sound_records(list(ids[start:]), between)


def _sound_records(ids: list[str], between: str) -> str:
    joined = "".join(ids)
    if not joined.isprintable() or '"' in joined or "\\" in joined:
        ids = [quoted(id)[1:-1] for id in ids]
    return '{"id":"' + f'","findings":[]}}{between}{{"id":"'.join(ids) + '","findings":[]}'


def _finding(finding: Finding, bends: bool, base: int) -> dict[str, Any]:
    record: dict[str, Any] = {"kind": finding.kind, "word": finding.word, "count": finding.count}
    record["places"] = [_place(match.path, match.direction, bends, base) for match in finding.places]
    if finding.kind == "missing":
        record["near_misses"] = [_near_miss(miss, bends, base) for miss in finding.near_misses]
    if finding.inside is not None:
        record["inside"] = finding.inside
    if key := finding.key:
        numbers = {"row": key.row, "column": key.column, "end_row": key.end_row, "end_column": key.end_column}
        numbers = dict.fromkeys(numbers) if _is_unreadable(key) else numbers
        record["key"] = {name: None if number is None else number + base for name, number in numbers.items()}
        record["key"]["direction"] = key.direction
        if key.path:
            record["key"]["path"] = _cells(key.path, base)
    return record


def _near_miss(miss: NearMiss, bends: bool, base: int) -> dict[str, Any]:
    wrong = {"wrong": _cells([miss.wrong], base)[0], "found": miss.found, "expected": miss.expected}
    return _place(miss.path, miss.direction, bends, base) | wrong


def _place(path: tuple[Cell, ...], direction: str | None, bends: bool, base: int) -> dict[str, Any]:
    cells = _cells(path, base)
    (row, column), (end_row, end_column) = cells[0], cells[-1]
    place = {
        "row": row,
        "column": column,
        "end_row": end_row,
        "end_column": end_column,
        "direction": direction,
    }
    return place | {"path": cells} if bends else place


def _cells(path: Iterable[Cell], base: int) -> list[list[int]]:
    return [[row + base, column + base] for row, column in path]
