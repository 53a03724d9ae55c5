"""Cuts JSON text into one value for each puzzle, a chunk at a time, without decoding it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from fastsearch.readers.files.stream import TextStream
from fastsearch.readers.reading import Mark, Reading
from fastsearch.support import limits
from fastsearch.support.arrays import I64, Array

_CHUNK = 1 << 20
# An array of objects, of lists of rows, or of lists of lists of cells; not one grid's rows or cells.
_ARRAY_OF_PUZZLES = re.compile(rb'\s*\[(?=\s*(\{|\[\s*\[|\[\s*"[^"\\]{13}|\[\s*"\w{3,}"\s*(,\s*"\w{3,}"|\])|\]))')
_STEP = np.zeros(256, np.int8)
_STEP[list(b"[{")], _STEP[list(b"]}")] = 1, -1


@dataclass
class Values:
    texts: list[bytes]
    lines: I64


def is_json_lines(stream: TextStream) -> bool:
    first, _, rest = bytes(stream.peek(_CHUNK)).lstrip().partition(b"\n")
    first = first.rstrip()
    if first.startswith(b"["):
        return False
    return (rest.lstrip(b"\r\n").startswith(b"{") and not first.endswith(b"[")) or (
        first.endswith(b"}") and first.count(b"{") == first.count(b"}") and not re.search(rb"\}\s*\{", first)
    )


def json_lines(stream: TextStream) -> Iterator[Values | Mark]:
    while True:
        yield Mark(stream.offset, stream.line)
        first = stream.line
        chunk = bytes(stream.peek(max(1, min(_CHUNK, stream.cut_at - stream.offset))))
        texts = chunk.split(b"\n", limits.BATCH_PUZZLES)
        stream.advance(len(chunk) - len(texts.pop()), len(texts))
        if not texts:
            if (line := stream.readline()) is None:
                return
            texts = [line]
        lines = np.arange(first, first + len(texts))
        if min(map(len, texts)) < 20 or any(map(bytes.isspace, texts)):
            filled = [index for index, text in enumerate(texts) if text.strip()]
            texts, lines = [texts[index] for index in filled], lines[filled]
        if texts:
            yield Values(texts, lines)


def structure(text: bytes) -> tuple[Array, Array]:
    """Where the brackets outside strings are, and the depth after each."""
    if b"\\" in text:
        text = text.replace(b"\\\\", b"__").replace(b'\\"', b"__")
    codes = np.frombuffer(text, np.uint8)
    places, depths, depth, quotes = [np.empty(0, np.int32)], [np.empty(0, np.int32)], 0, 0
    for start in range(0, len(codes), _CHUNK):
        part = codes[start : start + _CHUNK]
        marks = np.flatnonzero((part == ord('"')) | (_STEP[part] != 0)).astype(np.int32)
        seen = np.cumsum(part[marks] == ord('"'), dtype=np.int32) + quotes
        brackets = marks[(seen & 1 == 0) & (part[marks] != ord('"'))]
        places.append(brackets + start)
        depths.append(np.cumsum(_STEP[part[brackets]], dtype=np.int32) + depth)
        depth, quotes = depths[-1][-1] if len(brackets) else depth, seen[-1] if len(marks) else quotes
        if depths[-1].max(initial=0) > limits.JSON_DEPTH or sum(map(len, places)) > limits.JSON_ITEMS:
            break
    return np.concatenate(places), np.concatenate(depths)


def past_limits(text: bytes, depths: Array | None = None) -> str | None:
    """Why a value is not to be decoded."""
    if len(text) > limits.JSON_ITEMS and text.count(b",") > limits.JSON_ITEMS:
        return f"this JSON value is past the limit of {limits.JSON_ITEMS:,} items; give each row as one string"
    if depths is None and text.count(b"[") + text.count(b"{") > limits.JSON_DEPTH:
        depths = structure(text)[1]
    if depths is not None and depths.max(initial=0) > limits.JSON_DEPTH:
        return f"this JSON is nested past the limit of {limits.JSON_DEPTH} levels"
    return None


def json_document(stream: TextStream, reading: Reading) -> Iterator[Values | Mark]:
    """The elements of a top-level array, or values that follow each other."""
    opening = _ARRAY_OF_PUZZLES.match(bytes(stream.peek(4096)))
    if opening:
        stream.advance(opening.end(), opening.group().count(b"\n"))
    size, is_first = _CHUNK, True
    while True:
        yield Mark(stream.offset, stream.line)
        chunk = bytes(stream.peek(size))
        places, depths = structure(chunk)
        closed = np.flatnonzero(depths < 0)
        limit = int(closed[0]) if len(closed) else len(depths)
        ends = (places[:limit][depths[:limit] == 0] + 1)[: limits.BATCH_PUZZLES].tolist()
        # Where a cut falls must not depend on how the text was chunked.
        ends = ends[: int(np.searchsorted(ends, stream.cut_at - stream.offset)) + 1]
        if ends:
            yield _values(chunk, ends, b"," if opening else b"", is_first, stream)
            size, is_first = _CHUNK, False
        elif opening and len(closed) and chunk.lstrip().startswith(b"]"):
            stream.advance(int(places[limit]) + 1, chunk.count(b"\n", 0, int(places[limit])))
            yield from json_document(stream, reading) if bytes(stream.peek(_CHUNK)).strip() else ()
            stream.check_end()
            return
        elif cause := past_limits(chunk, depths):
            raise reading.error(cause, stream.line)
        elif len(chunk) == size and not len(closed):
            if size > limits.LINE_BYTES:
                raise reading.error(f"this JSON value is past the limit of {limits.LINE_BYTES >> 20} MB", stream.line)
            size = min(4 * size, limits.LINE_BYTES + 1)
        else:
            stream.check_end()
            if chunk.strip():
                yield _values(chunk, [len(chunk)], b"," if opening else b"", is_first, stream)
            elif opening:
                raise reading.error("the JSON array is cut off before its closing ]", stream.line)
            return


def _values(chunk: bytes, ends: list[int], comma: bytes, is_first: bool, stream: TextStream) -> Values:
    texts, lines = [], []
    for start, stop in pairwise([0, *ends]):
        text = chunk[start:stop].lstrip()
        if start or not is_first:
            text = text.removeprefix(comma).lstrip()
        texts.append(text)
        lines.append(stream.line + chunk.count(b"\n", start, stop - len(text)))
        stream.advance(stop - start, chunk.count(b"\n", start, stop))
    return Values(texts, np.array(lines, np.int64))
