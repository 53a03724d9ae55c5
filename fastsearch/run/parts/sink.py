"""A report in parts. Each share is one part, which its worker writes; the parent gives it its number."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from fastsearch.packed.solved import Totals
from fastsearch.readers.files.stream import Position
from fastsearch.readers.reader import Reader
from fastsearch.run.cutting import Cut, Cutter
from fastsearch.run.parts.job import PartsJob, stamp_of
from fastsearch.run.parts.manifest import Manifest, Mark, Origin, Part, checksum_of, is_for
from fastsearch.run.shares import Files, Read, Slice
from fastsearch.run.sink import Sink
from fastsearch.run.worker import Piece, Steps, Task, Worker
from fastsearch.support.errors import InputError, UsageError
from fastsearch.support.notes import held, tell
from fastsearch.support.output import Display, Output, whole_file

_ERRORS_TOLD = 1000


class Claim(NamedTuple):
    """Asks for a part's number and where the next starts, or None if it is done. Whole files need not be counted."""

    puzzles: int | None
    rest: tuple[Position, int] | None
    is_last: bool = True


class PartTarget(NamedTuple):
    job: PartsJob
    identity: dict[str, Any]
    display: Display = Display()

    def deliver(self, worker: Worker, read: Read, task: Task) -> Steps:
        """Writing a part twice is harmless."""
        batches = read.batches if isinstance(task.share, Files) else list(read.batches)
        claimed = None
        if not read.is_void:
            claimed = yield Claim(sum(map(len, batches)) if isinstance(batches, list) else None, read.rest)
        if claimed is None:
            return worker.piece([], is_last=True)
        number, segment, following = claimed
        path, make = self.job.part_path(number), worker.plan.make_writer
        with held() as said, whole_file(path, durable=True) as file:
            sink = Sink(Output(file, str(path)), make(worker.pipeline, self.display))
            sink.take(worker.formatted(batches, task))
            # What one part lacks says nothing of the whole.
            sink.finish(Totals())
            self._check_unchanged(segment)
            size, _ = file.tell(), file.seek(0)
            checksum = checksum_of(file)
        errors = [message.text for message in said if message.level == logging.ERROR][:_ERRORS_TOLD]
        for message in said:
            if message.level != logging.ERROR:
                tell(message)
        totals = worker.pipeline.totals
        part = Part(number, following, size, totals.puzzles, totals.failed, totals.occurrences, errors, checksum)
        return worker.piece([part], is_last=True)

    def _check_unchanged(self, segment: int) -> None:
        files = self.job.segments[segment]
        for path, stamp in zip(files.paths, files.stamps, strict=True):
            if stamp_of(Path(self.job.root, path)) != stamp:
                raise InputError("this file changed while it was being read", path)
        # A worker can outlive the run that gave it the task.
        if not is_for(self.job.folder, self.identity):
            raise UsageError(f"{self.job.folder}: the folder was emptied or given to another job in mid-run")


class PartsSink:
    """An earlier run's part is kept if it ends where this run would end it. Another version may have cut otherwise."""

    is_early, size = False, 0

    def __init__(self, job: PartsJob, manifest: Manifest, reader: Reader, on_part: Callable[[Part], object]) -> None:
        self._job, self._manifest, self._reader, self._on_part = job, manifest, reader, on_part
        self._lock = threading.Lock()
        self._unproved = set(manifest.parts)
        self._written: list[Part] = []

    def cuts(self) -> Iterator[Cut]:
        """From the first part that is missing, up to a done one that the run could start after."""
        parts, self._has_caught_up = self._manifest.parts, False
        self._number = self._first = next(number for number in range(len(parts) + 1) if number not in parts)
        self._origin = start = parts[self._number - 1].next if self._number else Origin(0)
        self._puzzles = 0
        for index in range(start.segment, len(self._job.segments)):
            for cut in self._of_segment(index, start.mark if index == start.segment else None):
                if self._has_caught_up:
                    return
                yield cut

    def _of_segment(self, index: int, mark: Mark | None) -> Iterator[Cut]:
        segment = self._job.segments[index]
        sizes = [stamp[0] if stamp else 0 for stamp in segment.stamps]
        if segment.size <= self._job.part_bytes:
            self._go_back(mark)
            yield Cut(Files(segment.paths, sizes), segment.size, is_last=True)
            return
        cutter = Cutter(self._reader, segment.paths, sizes, self._job.part_bytes)
        cutter.entry = mark and (Position(mark.offset, mark.line), mark.puzzles)
        for cut in cutter.cuts():
            self._go_back(cutter.entry and mark)
            cutter.entry = None
            yield cut

    def _go_back(self, mark: Mark | None) -> None:
        """To the start of a segment that cannot be entered at its mark."""
        if mark:
            self._number, self._origin = self._number - self._origin.cuts, Origin(self._origin.segment)

    def answer(self, step: Claim | Piece, cut: Cut) -> tuple[int, int, Origin] | None:
        with self._lock:
            claimed = self._claim(step, cut) if isinstance(step, Claim) else None
            self._written += step.items if isinstance(step, Piece) else ()
            while self._written and self._written[0].number + 1 not in self._unproved:
                self._manifest.add(self._written[0])
                self._on_part(self._written.pop(0))
            return claimed

    def _claim(self, claim: Claim, cut: Cut) -> tuple[int, int, Origin] | None:
        number, (segment, cuts, _) = self._number, self._origin
        self._puzzles += claim.puzzles or 0
        if cut.is_last and not claim.rest:
            following, self._puzzles = Origin(segment + 1), 0
        else:
            mark = Mark(*claim.rest[0], claim.rest[1]) if claim.rest else Mark(0, 0, self._puzzles)
            following = Origin(segment, cuts + 1, mark)
        self._number, self._origin = number + 1, following
        done = self._manifest.parts.get(number)
        self._unproved.discard(number)
        is_kept = done and done.next == following and claim.puzzles in (None, done.puzzles)
        if (done and not is_kept) or following.segment == len(self._job.segments):
            self._manifest.drop_from(number + bool(is_kept))
            self._unproved.clear()
        if not is_kept:
            return number, segment, following
        self._has_caught_up |= number > self._first and cut.is_last and (not claim.rest or isinstance(cut.share, Slice))
        return None
