"""A batch with its repairs, and the batch that they make of it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from fastsearch.audit.auditor import repeated
from fastsearch.mending.mender import Mender, Repair, unmended
from fastsearch.packed.batch import Batch
from fastsearch.packed.duplicates import Fingerprints, Repeats
from fastsearch.packed.meta import ListedMeta
from fastsearch.readers.keys import key_in_text, key_texts
from fastsearch.reports.kept import column_names
from fastsearch.support.sequences import Mapped


class MendedBatch:
    """Puzzles are mended before duplicates are sought, since mending a misprint may make one."""

    def __init__(self, mender: Mender, batch: Batch) -> None:
        self.batch, self._auditor = batch, mender.auditor
        self.parts = list(mender.auditor.audit(batch))
        self.repairs: dict[int, Repair] = {}
        self.errors: dict[int, str] = {}
        start = 0
        for audited in self.parts:
            self.repairs |= {start + puzzle: repair for puzzle, repair in mender.repairs(audited).items()}
            self.errors |= {start + puzzle: error for puzzle, error in audited.errors.items()}
            start += len(audited)

    @property
    def mended(self) -> dict[int, Repair]:
        return {puzzle: repair for puzzle, repair in self.repairs.items() if repair.sound}

    def fingerprints(self) -> Fingerprints | None:
        versions = [self._with_new_cells()] if any(repair.changes for repair in self.repairs.values()) else []
        return self._auditor.fingerprints(self.batch, *versions)

    def give_up(self, repeats: Repeats) -> None:
        """A duplicate stays as it was."""
        for puzzle, finding in repeated(repeats):
            if finding.kind not in self._auditor.checks.ignore and puzzle not in self.errors:
                findings = self.repairs[puzzle].findings if puzzle in self.repairs else []
                self.repairs[puzzle] = unmended(self.batch.ids[puzzle], self.batch.puzzle(puzzle), [*findings, finding])
        self.repairs = dict(sorted(self.repairs.items()))

    def rewritten(self, base: int) -> Batch:
        """With the new cells and keys, and the field `changes`."""
        if not (mended := self.mended):
            return self.batch
        batch = self._with_new_cells()
        records = list(batch.meta.records()) if batch.meta else [{}] * len(batch)
        keys = key_texts(batch.keys) if batch.keys else None
        for puzzle, repair in mended.items():
            records[puzzle] = records[puzzle] | changes_field(repair, base)
            if keys:
                keys[puzzle] = key_texts([repair.puzzle.key])[0]
        batch.meta = ListedMeta(records)
        batch.keys = Mapped(key_in_text, [key or b"null" for key in keys]) if keys else None
        return batch

    def _with_new_cells(self) -> Batch:
        batch = self.batch
        codes = {text: code for code, text in enumerate(batch.cell_texts)}
        extra, cells = list(batch.extra), batch.cells.astype(np.uint16)
        for puzzle, repair in self.repairs.items():
            for change in repair.changes:
                if change.new not in codes:
                    codes[change.new] = 128 + len(extra)
                    extra.append(change.new)
                cells[batch.starts[puzzle] + change.row * batch.columns[puzzle] + change.column] = codes[change.new]
        return replace(batch, cells=cells.astype(np.uint8) if len(extra) <= 128 else cells, extra=extra)


def changes_field(repair: Repair, base: int) -> dict[str, Any]:
    """What the record already had under that name moves to a free one."""
    meta = {name: value for name, value in repair.puzzle.meta.items() if value is not None}
    moved = {column_names(["changes"], meta)[0]: meta["changes"]} if "changes" in meta else {}
    changes = [{"row": c.row + base, "column": c.column + base, "from": c.old, "to": c.new} for c in repair.changes]
    return moved | {"changes": changes}
