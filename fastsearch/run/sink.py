"""Joins the workers' pieces into one report."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from fastsearch.packed.solved import Totals
from fastsearch.reports.base import Chunk, Writer
from fastsearch.run.cutting import Cut
from fastsearch.run.worker import Piece, Questions, Target
from fastsearch.support.output import GzipOutput, Output


def target_of(output: Output) -> Target:
    return Target(output.name, output.display, output.draft, isinstance(output, GzipOutput))


class Sink:
    """A file, or standard output."""

    def __init__(self, output: Output, writer: Writer) -> None:
        self._output, self.writer = output, writer
        self.is_early = True
        # The bytes of records so far, before any compression.
        self.size = 0
        self._write(writer.head())

    def answer(self, step: Piece | Questions, cut: Cut) -> Any:
        if isinstance(step, Questions):
            return list(map(self.writer.answer, step.questions))
        self.take(step.items, is_waiting=cut.is_live and step.is_last)
        if step.deflated and isinstance(self._output, GzipOutput):
            self._output.write_deflated(step.deflated)
        if step.is_last:
            self._output.flush()
        return self._output.reserve(step.room) if step.room else None

    def take(self, items: Iterable[Any], is_waiting: bool = False) -> None:
        """`is_waiting` if the input's writer may want to see it all before it sends more."""
        self._write(self._records(self._chunks(items, is_waiting)))

    def finish(self, totals: Totals) -> None:
        self.take((), is_waiting=True)
        self._write(self.writer.tail(totals))

    def _chunks(self, items: Iterable[Any], is_waiting: bool) -> Iterator[Chunk]:
        for item in items:
            if isinstance(item, bytes | memoryview):
                yield item
            else:
                self.size += getattr(item, "nbytes", 0)
                yield from self.writer.gather(item)
        yield from self.writer.release() if is_waiting else ()

    def _records(self, chunks: Iterable[Chunk]) -> Iterator[Chunk]:
        for chunk in filter(len, chunks):
            self.size += len(chunk)
            yield chunk[len(self.writer.separator) :] if self.is_early else chunk
            self.is_early = False

    def _write(self, chunks: Iterable[Chunk]) -> None:
        """A piece is compressed in one run, as a worker would have done it."""
        if not isinstance(self._output, GzipOutput):
            for chunk in chunks:
                self._output.write(chunk)
        elif data := b"".join(map(bytes, chunks)):
            from fastsearch.support.gzip_runs import deflated

            self._output.write_deflated(deflated(data))
