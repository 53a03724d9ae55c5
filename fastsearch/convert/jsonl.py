"""Puzzles as JSON Lines."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import repeat

from msgspec import Struct

from fastsearch.convert.converter import Converter
from fastsearch.convert.fields import LISTS_OF_CELLS, escaped, other_fields
from fastsearch.convert.joining import NOTHING, GridStyle, Marks, assembled, grid_texts, list_texts
from fastsearch.packed.batch import OWN_WRAPS, Batch
from fastsearch.readers.keys import key_texts
from fastsearch.reports.base import Chunk
from fastsearch.reports.record_kernel import ESCAPER
from fastsearch.reports.values import inert, json_lines
from fastsearch.support.arrays import I64
from fastsearch.support.texts import Texts

_GRID = GridStyle(Marks('["', "", '","', '"]'), LISTS_OF_CELLS, escaped)
_WORDS = Marks(',"words":["', '","', "", '"]')
_WRAPS = Texts.of([f',"wrap":"{wrap}"' if wrap else "" for wrap in OWN_WRAPS])


class _Head(Struct, omit_defaults=True, gc=False):
    id: str
    title: str | None = None


class JsonLinesWriter(Converter):
    def written(self, batch: Batch, puzzles: I64, errors: dict[int, str]) -> Iterator[Chunk]:
        heads = json_lines(map(_Head, batch.ids, batch.titles or repeat(None)))
        pieces = [
            Texts.terminated(heads.replace(b"}\n", b',"grid":\0')),
            grid_texts(batch, _GRID),
            list_texts(batch.words, ESCAPER.texts, _WORDS),
            _keys(batch),
            NOTHING if batch.wraps is None else _WRAPS.take(batch.wraps),
            _members(batch),
            Texts.of(["}\n"]),
        ]
        yield assembled(pieces, puzzles)


def _keys(batch: Batch) -> Texts:
    if not batch.keys:
        return NOTHING
    return Texts.terminated(inert(b"".join(b',"key":%b\0' % key if key else b"\0" for key in key_texts(batch.keys))))


def _members(batch: Batch) -> Texts:
    """Each puzzle's other fields, with a comma before them in place of their braces."""
    if not batch.meta:
        return NOTHING
    objects = json_lines(other_fields(batch)).split(b"\n")[:-1]
    return Texts.terminated(b"".join([b",%b\0" % text[1:-1] if len(text) > 2 else b"\0" for text in objects]))
