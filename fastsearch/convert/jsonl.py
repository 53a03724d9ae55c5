"""Puzzles as JSON Lines."""

from __future__ import annotations

from itertools import compress, repeat

from msgspec import Raw, Struct

from fastsearch.convert.base import Writer
from fastsearch.convert.fields import LISTS_OF_CELLS, escaped, keys_of, other_fields
from fastsearch.convert.joining import GridStyle, Marks, grid_texts, list_texts
from fastsearch.packed.batch import Batch
from fastsearch.reports.record_kernel import ESCAPER
from fastsearch.reports.values import json_lines

_GRID = GridStyle(Marks('["', "", '","', '"]'), LISTS_OF_CELLS, escaped)
_WORDS = Marks('["', '","', "", '"]')


class _Record(Struct, omit_defaults=True, gc=False):
    id: str
    title: str | None = None
    grid: Raw | None = None
    words: Raw | None = None
    key: Raw | None = None
    wrap: str | None = None


class JsonLinesWriter(Writer):
    def add(self, batch: Batch, chosen: list[bool]) -> dict[int, str]:
        grids, lists = grid_texts(batch, _GRID), list_texts(batch.words, len(batch), ESCAPER.texts, _WORDS)
        words, keys = ([Raw(text) if text else None for text in texts] for texts in (lists, keys_of(batch)))
        records = map(
            _Record, batch.ids, batch.titles or repeat(None), map(Raw, grids), words, keys, repeat(batch.wrap)
        )
        lines = json_lines(compress(records, chosen))
        if batch.meta:
            pairs = zip(lines.split(b"\n"), json_lines(compress(other_fields(batch), chosen)).split(b"\n"), strict=True)
            lines = b"\n".join([b"%b,%b" % (line[:-1], more[1:]) if len(more) > 2 else line for line, more in pairs])
        self.output.write(lines)
        return {}
