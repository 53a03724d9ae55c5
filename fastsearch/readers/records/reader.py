"""The reader of records, whatever holds them. A file's opening gives its shapes, by which the rest is read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np

from fastsearch.kernels.calling import is_slight
from fastsearch.packed.batch import Batch, joined
from fastsearch.readers.reading import Reading
from fastsearch.readers.records.assembly import Assembly, Care, Setting, alike_groups, empty_batch
from fastsearch.readers.records.columns import Chunk, Column, Decoded, encoded
from fastsearch.readers.records.original import Outer
from fastsearch.readers.records.shapes import SAMPLE, Shape, ShapeFinder, fields_and_kinds, usual_shapes
from fastsearch.support import limits
from fastsearch.support.arrays import I64, Array, run_starts
from fastsearch.support.errors import InputError, excerpt
from fastsearch.support.sequences import Mapped, taken

# The records of a file's opening, and the most sets of fields among them that are looked into.
OPENING, _MOST_KINDS = 64, 8
_RECORD_SECONDS = 4e-5
_LONG_LIST, _LARGE_RECORD, _FEW_PUZZLES = 1 << 17, 1 << 18, 128


@dataclass(frozen=True)
class RecordReader:
    """A record that fits one of the shapes is read by it. Any other is recognised by itself, and leaves no trace."""

    shapes: tuple[Shape, ...] = ()
    noun: str = "object"
    outer: Outer = field(default_factory=Outer)

    def taught_by(self, opening: Chunk, reading: Reading) -> RecordReader:
        """With the shapes of a file's first records. It gives their notes."""
        kinds: dict[object, list[tuple[int, Any]]] = defaultdict(list)
        for index, line in enumerate(opening.lines[:OPENING].tolist()):
            with suppress(InputError):
                kinds[fields_and_kinds(value := opening.value_of(index))].append((line, value))
        finder, shapes = ShapeFinder(reading), list[Shape]()
        for alike in islice(kinds.values(), _MOST_KINDS):
            lines, records = zip(*alike[:SAMPLE], strict=True)
            if any(shape.words and shape.fits(Decoded([records[0]]), reading)[0] for shape in shapes):
                continue
            with suppress(InputError):
                shape = finder.shape_of(records)
                if shape and shape.is_general:
                    if (shape.note, shape.hint) not in [(other.note, other.hint) for other in shapes]:
                        self._tell(shape, records[0], lines[0], reading, is_first=not shapes)
                    shapes.append(shape)
        return replace(self, shapes=tuple(sorted(shapes, key=lambda shape: shape.words is None)))

    def read(self, chunk: Chunk, reading: Reading) -> Iterator[Batch]:
        """An id is None where a record has none."""
        setting = Setting(replace(chunk, value_of=cache(chunk.value_of)), reading, self.outer, self.noun)
        places, fitted = self._fitted(setting)
        if len(places) == len(chunk):
            yield from self._finished([fitted])
            return
        pieces, done = [], 0
        for others, index in enumerate(np.setdiff1d(np.arange(len(chunk)), places).tolist()):
            pieces += [fitted.slice(done, index - others)] if done < index - others else []
            done = index - others
            for batch in self._alone(setting, index):
                if len(batch) < _FEW_PUZZLES and not (batch.words and batch.words.shared):
                    pieces.append(batch)
                else:
                    yield from (*self._finished(pieces), batch)
                    pieces = []
        yield from self._finished([*pieces, fitted.slice(done, len(fitted))] if done < len(fitted) else pieces)

    def read_fitting(self, chunk: Chunk, reading: Reading) -> Iterator[tuple[int, Batch | None]]:
        """How many records come next, and their batch; or (1, None) for one that does not fit or has a fault."""
        places, fitted = self._fitted(Setting(chunk, reading, self.outer, self.noun))
        numbers = np.full(len(chunk), -1)
        numbers[places] = np.arange(len(places))
        numbers[places[list(fitted.errors)]] = -1
        for start, stop in pairwise([*np.flatnonzero(run_starts(numbers < 0)).tolist(), len(chunk)]):
            if (first := int(numbers[start])) < 0:
                yield from [(1, None)] * (stop - start)
            else:
                yield from (
                    (len(batch), batch) for batch in self._finished([fitted.slice(first, first + stop - start)])
                )

    def _fitted(self, setting: Setting) -> tuple[I64, Batch]:
        """The places and the puzzles of the records that need no notes."""
        chunk, rest = setting.chunk, np.arange(len(setting.chunk))
        parts: list[tuple[I64, Batch, Array]] = []
        if self.shapes and _pays(len(chunk)) and (records := chunk.column()) is not None:
            parts += self._by_shapes(setting, records, rest, Care.COMPILED)
            is_left = np.ones(len(chunk), bool)
            for places, _, is_sure in parts:
                is_left[places] = ~is_sure
            rest = rest[is_left]
        values, errors = {}, {}
        for index in rest.tolist() if self.shapes else ():
            try:
                values[index] = chunk.value_of(index)
            except InputError as error:
                errors[index] = str(error)
        if values:
            records = Decoded(list(values.values()), chunk.texts and taken(chunk.texts, list(values)))
            parts += self._by_shapes(setting, records, np.array(list(values)), Care.DECODED)
        if errors:
            parts.append((np.array(list(errors)), _failed(chunk, errors), np.ones(len(errors), bool)))
        merged = _joined([batch for _, batch, _ in parts])
        if len(merged) != 1:
            return rest[:0], empty_batch(0)
        places, is_sure = (np.concatenate([part[column] for part in parts]) for column in (0, 2))
        order = np.flatnonzero(is_sure)[np.argsort(places[is_sure], kind="stable")]
        batch = merged[0] if len(parts) == 1 and len(order) == len(places) else merged[0].take(order)
        if len(batch) == len(chunk):
            batch.locations = chunk.locations
        return places[order], batch

    def _by_shapes(self, setting: Setting, records: Column, places: I64, care: Care) -> Iterator[Any]:
        """Batches, each with its records' places, and a mask of those that it is sure of."""
        is_left = np.ones(len(records), bool)
        for shape in chain(self.shapes, usual_shapes(records, setting.reading.fields)):
            chosen = np.flatnonzero(is_left & shape.fits(records, setting.reading))
            is_left[chosen] = False
            for group in alike_groups(records, chosen, shape, setting.reading):
                assembly = Assembly(setting, records, places, group, shape, care)
                yield places[group], assembly.batch(), ~assembly.unsure
            if not is_left.any():
                return

    def _alone(self, setting: Setting, index: int) -> Iterator[Batch]:
        chunk, reading, line = setting.chunk, setting.reading, int(setting.chunk.lines[index])
        finder, text = ShapeFinder(reading), chunk.texts[index] if chunk.texts else None
        try:
            if text and len(text) > _LARGE_RECORD:
                from fastsearch.readers.records.wrappers import outline

                with suppress(InputError):
                    if found := outline(text, finder):
                        return self._unwrapped(*found, text, line, reading)
            value = chunk.value_of(index)
        except InputError as error:
            return iter([_failed(chunk, {index: str(error)})])
        records = Decoded([value], [text] if text else None)
        try:
            own = finder.shape_of([value])
            if own and own.members:
                return self._unwrapped(value, own, text or encoded(value), line, reading)
            shape = self._settled(own, records, reading)
            if shape is None and not isinstance(value, dict):
                raise InputError(f"{excerpt(encoded(value).decode())} is not a puzzle")
        except InputError as error:
            return iter([_failed(chunk, {index: f"{chunk.locations[index]}: {error.cause}"})])
        if shape and not any(shape.paths == other.paths and other.fits(records, reading)[0] for other in self.shapes):
            self._tell(shape, value, line, reading, is_first=not self.shapes)
        first = np.zeros(1, np.int64)
        return iter([Assembly(setting, records, first + index, first, shape or Shape(), Care.ALONE).batch()])

    def _settled(self, own: Shape | None, record: Column, reading: Reading) -> Shape | None:
        """One record is thin evidence. The file's shape tells where a broken grid or a wholly missing list is."""
        for shape in self.shapes:
            if all(record.at(path).kinds[0] for path in shape.paths):
                is_overruled = own and own.paths != shape.paths and shape.fits(record, reading)[0]
                if not own or is_overruled or (shape.words and not own.words):
                    return replace(shape, note=None, hint=None)
        return own

    def _tell(self, shape: Shape, record: Any, line: int, reading: Reading, is_first: bool) -> None:
        notes = [shape.note, None if self.outer.words or reading.words_given else shape.hint]
        if is_first and reading.fields:
            paths = (*Decoded([record]).fields(shape.within), *filter(None, shape.paths))
            present = {path[-1].strip().lower() for path in paths}
            for role, name in reading.fields:
                if name.lower() not in present and role != "grid" and not (role == "words" and self.outer.words):
                    notes.append(f"--field {role}: this {self.noun} has no {excerpt(name)}")
        for note in filter(None, notes):
            reading.note(line, note)

    def _unwrapped(self, wrapper: Any, shape: Shape, text: bytes, line: int, reading: Reading) -> Iterator[Batch]:
        from fastsearch.readers.records.wrappers import chunks_in, outer_of

        inner = RecordReader((), self.noun, outer_of(wrapper, shape, self.outer, line, reading))
        return inner.read_all(chunks_in(wrapper, shape, text, line, reading), reading)

    def read_all(self, chunks: Iterable[Chunk], reading: Reading) -> Iterator[Batch]:
        """By the shapes of the first chunk."""
        reader = None
        for chunk in chunks:
            reader = reader or self.taught_by(chunk, reading)
            yield from reader.read(chunk, reading)

    def _finished(self, pieces: list[Batch]) -> Iterator[Batch]:
        """Within the limits of a batch, and with a wrapper's list for the puzzles that have none."""
        for batch in _joined(pieces):
            listed = np.diff(batch.words.starts) if batch.words else np.zeros(len(batch), np.int64)
            is_large = (np.maximum(batch.rows, batch.columns) > limits.BATCH_SIDE) | (listed > _LONG_LIST)
            parts = max(-(-len(batch.cells) // limits.BATCH_CELLS), 1)
            part = batch.starts[:-1] // (len(batch.cells) // parts + 1), np.arange(len(batch)) // limits.BATCH_PUZZLES
            is_edge = run_starts(part[0]) | run_starts(part[1]) | is_large | run_starts(is_large)
            edges = np.flatnonzero(is_edge | run_starts(listed == 0) if self.outer.words else is_edge).tolist()
            for start, stop in pairwise([*edges, len(batch)]):
                piece = batch.slice(start, stop) if len(edges) > 1 else batch
                if self.outer.words and not listed[start]:
                    piece.words = self.outer.words
                yield piece


def _pays(records: int) -> bool:
    if records < 2 or is_slight(records * _RECORD_SECONDS):
        return False
    from fastsearch.readers.records.packing import pack_rows

    return pack_rows.pays(records * _RECORD_SECONDS)


def _failed(chunk: Chunk, errors: dict[int, str]) -> Batch:
    batch = empty_batch(len(errors))
    batch.locations, batch.errors = taken(chunk.locations, list(errors)), dict(enumerate(errors.values()))
    return batch


def _joined(batches: list[Batch]) -> list[Batch]:
    """The keys stay JSON texts, which `check` reads in bulk."""
    if keys := next((batch.keys for batch in batches if isinstance(batch.keys, Mapped)), None):
        for batch in batches:
            batch.keys = batch.keys or Mapped(keys.function, [b"null"] * len(batch))
    return joined(batches)
