"""JSON objects as columns. A field is decoded only when it is asked for."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import msgspec
import numpy as np

from fastsearch.readers.records.columns import ABSENT, LIST, NULL, OBJECT, OTHER, TEXT
from fastsearch.readers.records.kernel import MOST_NAMES, Spans, split_members
from fastsearch.readers.records.packing import Strings
from fastsearch.readers.records.roles import Record
from fastsearch.readers.records.strings import strings_in
from fastsearch.support import limits
from fastsearch.support.arrays import I64, U8, Array
from fastsearch.support.json_values import decoded

_KINDS = np.full(256, OTHER, np.uint8)
_KINDS[list(b'n"[{')] = NULL, TEXT, LIST, OBJECT


class Members:
    def __init__(self, text: bytes, starts: I64, stops: I64) -> None:
        self._text, self._codes, self._spans = text, np.frombuffer(text, np.uint8), Spans(starts, stops)
        self._values: dict[str, list[Any]] = {}
        count = len(starts)
        # A record of many items is checked against the limits when it is read alone.
        stops = np.where(stops - starts <= limits.JSON_ITEMS, stops, starts)
        names = Spans(np.zeros(MOST_NAMES, np.int64), np.zeros(MOST_NAMES, np.int64))
        members = Spans(np.zeros(MOST_NAMES * count, np.int64), np.zeros(MOST_NAMES * count, np.int64))
        sound = np.zeros(count, np.uint8)
        known = split_members.chosen(0)(self._codes, starts, stops, names, members, sound)
        self._sound: Array = sound.view(bool)
        self._members: dict[str, Spans] = {}
        for number in range(known):
            spans = Spans(*(part[number * count : (number + 1) * count].copy() for part in members))
            name = _decoded_or_none(text[names.starts[number] : names.stops[number]])
            if name is None or name in self._members:
                self._sound &= spans.stops == 0
            else:
                self._members[name] = spans

    @property
    def names(self) -> Sequence[str]:
        return list(self._members)

    def sound(self, unpacked: Sequence[str] = ()) -> Array:
        for name in self._members:
            kinds = self.kinds(name)
            if ((kinds != ABSENT) & (kinds != LIST) & (kinds != OBJECT)).any():
                self.values(name)
            elif name not in unpacked:
                try:
                    # Raw values have their syntax checked, but not their UTF-8.
                    msgspec.json.decode((b"[%b]" % b",".join(self._texts(name))).decode(), type=msgspec.Raw)
                except ValueError:
                    self.values(name)
        return self._sound

    def kinds(self, name: str) -> U8:
        starts, stops = self._members[name]
        return np.where(stops > 0, _KINDS[self._codes[starts]], np.uint8(ABSENT))

    def values(self, name: str) -> list[Any]:
        if name not in self._values:
            texts = self._texts(name)
            try:
                values = msgspec.json.decode(b"[%b]" % b",".join(texts))
            except ValueError:
                values = []
            if len(values) != len(texts):
                values = list(map(_decoded_or_none, texts))
                self._sound &= [v is not None or text == b"null" for v, text in zip(values, texts, strict=True)]
            self._values[name] = values
        return self._values[name]

    def strings(self, name: str) -> Strings:
        return strings_in(self._text, *self._members[name])

    def json(self, name: str, index: int) -> bytes:
        starts, stops = self._members[name]
        return self._text[starts[index] : stops[index]] or b"null"

    def inner(self, name: str) -> Members:
        return Members(self._text, *self._members[name])

    def record(self, index: int) -> Record:
        if not self._sound[index]:
            raise ValueError
        record: Record = decoded(self._text[self._spans.starts[index] : self._spans.stops[index]])
        return record

    def _texts(self, name: str) -> list[bytes]:
        text, (starts, stops) = self._text, self._members[name]
        return [text[start:stop] or b"null" for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)]


def _decoded_or_none(text: bytes) -> Any:
    with suppress(ValueError):
        return msgspec.json.decode(text)
    return None
