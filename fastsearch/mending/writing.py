"""What the command `fix` writes: every puzzle, in order, and a JSON record as its file had it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from fastsearch.audit.auditor import Auditor, Checks, Summary
from fastsearch.audit.findings import spelled_counts
from fastsearch.audit.reports import tally
from fastsearch.convert.converter import converter_class
from fastsearch.mending.batches import MendedBatch, changes_field
from fastsearch.mending.draft import PLACE_KINDS
from fastsearch.mending.mender import Mender, Repair
from fastsearch.packed.batch import Batch
from fastsearch.packed.duplicates import Duplicates, Fingerprints, Repeats
from fastsearch.packed.solved import Totals
from fastsearch.readers.keys import NOWHERE, key_of
from fastsearch.readers.records.roles import may_name_key, value_at
from fastsearch.reports.base import Chunk, Writer
from fastsearch.reports.values import inert
from fastsearch.run.pipeline import Pipeline
from fastsearch.support.errors import excerpt, plural
from fastsearch.support.json_values import decoded
from fastsearch.support.notes import complain, note
from fastsearch.support.output import Display

if TYPE_CHECKING:
    from fastsearch.readers.records.original import Original

_EXAMPLES, _CHANGES_SHOWN = 10, 4


@dataclass
class Outcome:
    """What became of a batch's faulty puzzles, or of a whole run's."""

    mended: int = 0
    left: int = 0
    cells: int = 0
    kinds: Counter[str] = field(default_factory=Counter)
    examples: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, batch: MendedBatch, base: int) -> Outcome:
        mended = list(batch.mended.values())
        kinds = Counter(finding.kind for repair in mended for finding in repair.findings)
        examples = [_example(repair, base) for repair in mended[:_EXAMPLES]]
        cells = sum(len(repair.changes) for repair in mended)
        return cls(len(mended), len(batch.repairs) - len(mended), cells, kinds, examples)

    def add(self, other: Outcome) -> None:
        self.mended += other.mended
        self.left += other.left
        self.cells += other.cells
        self.kinds.update(other.kinds)
        self.examples = [*self.examples, *other.examples][:_EXAMPLES]

    def lines(self, totals: Totals) -> list[str]:
        """A summary for people."""
        parts = [f"{totals.puzzles - totals.failed - self.mended - self.left:,} sound"]
        if self.mended:
            parts.append(f"{self.mended:,} mended in {plural(self.cells, 'cell')} ({spelled_counts(self.kinds)})")
        parts += [f"{self.left:,} not mended"] * bool(self.left) + [f"{totals.failed:,} failed"] * bool(totals.failed)
        more = [f"and {self.mended - _EXAMPLES:,} more"] * (self.mended > _EXAMPLES)
        return [*self.examples, *more, f"{plural(totals.puzzles, 'puzzle')}: {', '.join(parts)}."]


def _example(repair: Repair, base: int) -> str:
    shown = [f"({c.row + base}, {c.column + base}) {c.old} to {c.new}" for c in repair.changes[:_CHANGES_SHOWN]]
    shown += [f"and {len(repair.changes) - _CHANGES_SHOWN:,} more"] * (len(repair.changes) > _CHANGES_SHOWN)
    kinds = ", ".join(dict.fromkeys(finding.kind for finding in repair.findings))
    return f"{repair.id}: {', '.join(shown) or 'the key'} ({kinds})"


def _note_stale_places(repair: Repair, original: Original | None) -> None:
    """A record without a key may still say where its words lie: in its list's entries, or in a picture."""
    fields = list(filter(may_name_key, repair.puzzle.meta))
    if original and (path := original.shape.words):
        entries = key_of(value_at(decoded(original.source), path)) or ()
        fields += [path[-1]] * any(entry.row != NOWHERE for entry in entries)
    if fields:
        cause = f"{excerpt(fields[0])} is not read as a key, so any places in it are not brought up to date"
        note(f"{repair.id}: a word may have moved; {cause}", once="stale places")


class FixWriter(Writer):
    """It mends a batch when it is asked for the question, and has one of `convert`'s writers format the result."""

    asks = True
    pipeline: Pipeline

    def __init__(self, checks: Checks, seed: int, format: str, base: int, pipeline: Pipeline, display: Display) -> None:
        super().__init__(pipeline, display)
        self._mender, self._base = Mender(Auditor(pipeline.searcher, checks), seed), base
        self._keeps_records = format == "jsonl"
        self._converter = converter_class(format)(pipeline, display, pipeline.searcher.words)
        self.separator = self._converter.separator
        self._waiting: dict[Batch, MendedBatch] = {}
        self._duplicates, self._summary, self.outcome = Duplicates(), Summary(), Outcome()

    def question(self, batch: Batch) -> Fingerprints | None:
        self._waiting[batch] = MendedBatch(self._mender, batch)
        return self._waiting[batch].fingerprints()

    def answer(self, question: Fingerprints | None) -> Repeats | None:
        return question and self._duplicates.admit(question)

    def format(self, batch: Batch, answer: Repeats | None) -> Iterator[Any]:
        mended = self._waiting.pop(batch)
        if answer:
            mended.give_up(answer)
        for audited in mended.parts:
            tally(audited, self.pipeline)
            yield Summary.of(audited)
        for puzzle, repair in mended.repairs.items():
            if not repair.sound:
                complain(f"{batch.locations[puzzle]}: {repair.id} is not mended: {repair.error}")
            elif repair.puzzle.key is None and any(finding.kind in PLACE_KINDS for finding in repair.findings):
                _note_stale_places(repair, batch.originals[puzzle] if batch.originals else None)
        yield Outcome.of(mended, self._base)
        yield from self._written(mended)

    def _written(self, mended: MendedBatch) -> Iterator[Any]:
        batch, repairs = mended.batch, mended.mended
        originals = list(batch.originals) if self._keeps_records and batch.originals else [None] * len(batch)
        rewritten = mended.rewritten(self._base) if not all(originals) else batch
        for is_record, run in groupby(range(len(batch)), lambda puzzle: originals[puzzle] is not None):
            puzzles = list(run)
            if is_record:
                text = b"\n".join([*(self._record(originals[at], repairs.get(at), batch, at) for at in puzzles), b""])
                yield inert(text) if self.display.is_terminal else text
            else:
                some = rewritten.slice(puzzles[0], puzzles[-1] + 1)
                yield from self._converter.format_some(some, np.delete(np.arange(len(some)), list(some.errors)))

    def _record(self, original: Original | None, repair: Repair | None, batch: Batch, puzzle: int) -> bytes:
        assert original
        if not repair:
            return original.text
        key = repair.puzzle.key if batch.keys and repair.puzzle.key != batch.keys[puzzle] else None
        return original.rewritten(repair.puzzle.grid, key, changes_field(repair, self._base))

    def end_share(self) -> Iterator[Any]:
        return self._converter.end_share()

    def head(self) -> Iterator[Chunk]:
        return self._converter.head()

    def gather(self, item: Any) -> Iterator[Chunk]:
        if isinstance(item, Summary):
            self._summary.add(item)
        elif isinstance(item, Outcome):
            self.outcome.add(item)
        else:
            yield from self._converter.gather(item)

    def tail(self, totals: Totals) -> Iterator[Chunk]:
        return self._converter.tail(totals)
