"""An object that holds many puzzles: as a list, under their names, or as the columns of a table."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import msgspec
import numpy as np

from fastsearch.packed.batch import WordLists
from fastsearch.readers.reading import Reading
from fastsearch.readers.records.columns import Chunk, encoded, members_in
from fastsearch.readers.records.json_column import chunk_of
from fastsearch.readers.records.json_text import CHUNK, Values, past_limits
from fastsearch.readers.records.original import Outer
from fastsearch.readers.records.roles import Record, kind_of, role_of, roles_among, value_at
from fastsearch.readers.records.shapes import SAMPLE, Shape, ShapeFinder, column_of
from fastsearch.readers.records.spelling import judged_list, words_of, wrap_of
from fastsearch.support import limits
from fastsearch.support.arrays import offsets_of, run_starts
from fastsearch.support.json_values import Repeating, decoded

_items_in = msgspec.json.Decoder(list[msgspec.Raw]).decode
_LONG_LIST = 1 << 16
# The bytes around a member's value, unless one that was given twice has been dropped.
_SLACK = 256


def outline(text: bytes, finder: ShapeFinder) -> tuple[Record, Shape] | None:
    """A wrapper with only the start of each long list of puzzles decoded. None for any other value."""
    with suppress(ValueError):
        members = {} if past_limits(text) else members_in(text)
        long = {name for name, raw in members.items() if len(raw) > _LONG_LIST and re.match(rb"\[\s*\{", raw)}
        if long and len(text) < sum(len(raw) + _SLACK for raw in members.values()):
            cut = {name: encoded(_items_in(members[name])[: 4 * SAMPLE]) for name in long}
            wrapper = {name: decoded(cut.get(name) or bytes(raw)) for name, raw in members.items()}
            shape = finder.shape_of([wrapper])
            if shape and not shape.are_columns and shape.pick is not ... and long <= shape.members.keys():
                return wrapper, shape
    return None


def outer_of(wrapper: Record, shape: Shape, outer: Outer, line: int, reading: Reading) -> Outer:
    """Its puzzles share its words, its wrapping and its other fields."""
    if isinstance(wrapper, Repeating):
        reading.note(line, wrapper.complaint)
    rest = {name: value for name, value in wrapper.items() if name not in shape.members}
    roles = roles_among({(name,): kind_of(value) for name, value in rest.items()}, reading.fields)
    if "key" in roles:
        reading.note(line, "a key that stands beside many puzzles is not read")
    judge = partial(judged_list, reading=reading, line=line)
    words = words_of(value_at(wrapper, shape.words), shape.pick, reading.split, judge) if shape.words else None
    wrap = wrap_of(value_at(wrapper, roles["wrap"])) if "wrap" in roles else outer.wrap
    meta = {name: value for name, value in rest.items() if (name,) not in (*roles.values(), shape.words)}
    return Outer(WordLists.for_all(words) if words else outer.words, wrap, outer.meta | meta)


def chunks_in(wrapper: Record, shape: Shape, text: bytes, line: int, reading: Reading) -> Iterator[Chunk]:
    texts = list(_texts_in(wrapper, shape, text, reading))
    part = offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)))[:-1] // CHUNK
    is_edge = run_starts(part) | run_starts(np.arange(len(texts)) // limits.BATCH_PUZZLES)
    edges = np.flatnonzero(is_edge).tolist()
    for start, stop in zip(edges, [*edges[1:], len(texts)], strict=False):
        yield chunk_of(Values.of(texts[start:stop]), np.full(stop - start, line), reading)


def _texts_in(wrapper: Record, shape: Shape, text: bytes, reading: Reading) -> Iterator[bytes | msgspec.Raw]:
    if shape.are_columns:
        rows = zip(*(column_of(wrapper[name]) for name in shape.members), strict=True)
        yield from (encoded(dict(zip(shape.members, row, strict=True))) for row in rows)
        return
    members, given = members_in(text), dict(reading.fields)
    for name, is_one in shape.members.items():
        member = wrapper[name]
        if not is_one:
            yield from _items_in(members[name]) if isinstance(member, list) else [members[name]]
            continue
        # Its name is its title, unless it has one.
        record = member if isinstance(member, dict) else {given.get("grid", "grid"): member}
        has_title = any(role_of(field, reading.fields) == "title" and record[field] is not None for field in record)
        yield members[name] if has_title else encoded(record | {given.get("title", "title"): name})
