"""The `json` layout: one value, an array of them, or one on each line."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from fastsearch.packed.batch import Batch
from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.reading import Item, Reading
from fastsearch.readers.records import bulk
from fastsearch.readers.records.lists import words_of
from fastsearch.readers.records.members import Members
from fastsearch.readers.records.records import RecordReader
from fastsearch.readers.records.roles import Record, names_in
from fastsearch.readers.records.shapes import SAMPLE, Shape, ShapeFinder
from fastsearch.readers.records.values import Values, json_document, json_lines, past_limits
from fastsearch.readers.records.word_lines import WordLine, may_be_words, with_word_lines
from fastsearch.support.arrays import offsets_of
from fastsearch.support.errors import InputError
from fastsearch.support.json_values import decoded

_SAMPLE_BYTES = 1 << 18


def read_json(stream: TextStream, reading: Reading, by_lines: bool) -> Iterator[Item]:
    """The stream may be moved to a mark before the first item is asked for."""
    reader = RecordReader(reading)
    if by_lines:
        _learn(reader, bytes(stream.peek(_SAMPLE_BYTES)).split(b"\n", SAMPLE)[:SAMPLE])
    return with_word_lines(_items(stream, reader, by_lines), reader)


def _items(stream: TextStream, reader: RecordReader, by_lines: bool) -> Iterator[Item | WordLine]:
    reading, has_learned = reader.reading, by_lines
    for values in json_lines(stream) if by_lines else json_document(stream, reading):
        if not isinstance(values, Values):
            yield values
            continue
        if not has_learned and len(values) > 1:
            _learn(reader, [values[index] for index in range(min(SAMPLE, len(values)))])
            has_learned = True
        items: Iterator[Batch | int] = iter(range(len(values)))
        if bulk.pays(len(values)):
            items = reader.in_bulk(Members(values.text, values.starts, values.stops), values.lines)
        for item in items:
            if isinstance(item, Batch):
                yield item
                continue
            line = int(values.lines[item])
            try:
                value = _decode(values[item], line, reading)
            except InputError as error:
                yield reading.failure(error.cause, error.line)
            else:
                yield from [WordLine(value, line)] if may_be_words(value, reader) else reader.read(value, line)


def _learn(reader: RecordReader, texts: list[bytes]) -> None:
    values = []
    for text in texts:
        with suppress(InputError):
            values.append(_decode(text[:_SAMPLE_BYTES], 1, reader.reading))
    reader.shapes.learn(values)


def read_small_json(texts: Sequence[tuple[str, bytes]], reading: Reading) -> Iterator[tuple[int, Batch | None]]:
    """For files with a name and a text: how many come next, and their batch. None: they need `read_json`."""
    if reading.encoding or not bulk.pays(len(texts)):
        yield len(texts), None
        return
    finder = ShapeFinder(replace(reading, quiet=True))

    def shape_of(record: Record, _: int) -> Shape | None:
        shape = finder.shape_of(record)
        return None if not shape or shape.note or shape.hint else shape

    offsets = offsets_of(np.array([len(text) for _, text in texts]))
    members = Members(b"".join(text for _, text in texts), offsets[:-1], offsets[1:])
    items = bulk.read_in_bulk(members, shape_of, reading, [f"{name}:1" for name, _ in texts], bulk.Outer())
    for item in items:
        if isinstance(item, Batch):
            item.ids = [f"{at[:-2]}#1" if id is None else id for id, at in zip(item.ids, item.locations, strict=True)]
        yield (len(item), item) if isinstance(item, Batch) else (1, None)


def json_word_list(data: bytes, reading: Reading) -> list[str]:
    value = _decode(data, 1, reading)
    try:
        if isinstance(value, dict):
            value = value.get(names_in(value, {}).get("words", ""))
        return words_of(value, None, reading, 1)
    except InputError as error:
        raise reading.error(error.cause) from None


def _decode(text: bytes, line: int, reading: Reading) -> Any:
    if cause := past_limits(text):
        raise reading.error(cause, line)
    try:
        return decoded(text)
    except UnicodeDecodeError:
        pass
    except msgspec.DecodeError as error:
        place = re.search(r" \(byte (\d+)\)", str(error))
        line += text.rstrip().count(b"\n", 0, int(place.group(1)) if place else None)
        cause = str(error).removeprefix("JSON is malformed: ").split(" (byte")[0]
        cause = "it is cut off" if "truncated" in cause else cause
        raise reading.error(f"this is not valid JSON: {cause}", line) from None
    line += text.decode(errors="replace").split("\ufffd")[0].count("\n")
    raise reading.error("this line is not UTF-8; name the file's encoding with --encoding", line)
