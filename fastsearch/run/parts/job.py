"""What a run in parts is to do, and how its inputs are divided."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from fastsearch.puzzle.rules import DEFAULT_RULES, Rules
from fastsearch.readers.paired import PairedReading
from fastsearch.readers.reading import Reading
from fastsearch.reports.base import ReportOptions
from fastsearch.support.errors import UsageError
from fastsearch.support.texts import encodable

# Inputs of up to this size in all are hashed whole. Larger ones are sampled, and their times count too.
_WHOLLY_HASHED_BYTES = 128 << 20
_READING_OPTIONS = ("layout", "split", "encoding", "fields", "reshape", "exclude")
_SAMPLES, _SAMPLE_BYTES = 16, 4096


@dataclass(frozen=True)
class Segment:
    """Files that are read in one go: several small ones, or a large one that is cut inside."""

    paths: tuple[str, ...]
    # Each file's size and time, or None where it is missing.
    stamps: tuple[tuple[int, int] | None, ...]

    @property
    def size(self) -> int:
        return sum(stamp[0] for stamp in self.stamps if stamp)


@dataclass(frozen=True)
class PartsJob:
    """It goes to every worker, so paths are absolute or taken from `root`."""

    segments: tuple[Segment, ...]
    root: str
    folder: Path
    reading: Reading
    words: list[str] | None
    rules: Rules
    engine: str
    format: str
    options: ReportOptions
    part_bytes: int
    dictionary: str | Sequence[str] | None = None

    def part_path(self, number: int) -> Path:
        return self.folder / f"part-{number:05d}.{self.format}"

    def identity(self) -> dict[str, Any]:
        """All that decides the parts' bytes, as the manifest holds it."""
        is_whole = sum(segment.size for segment in self.segments) <= _WHOLLY_HASHED_BYTES
        inputs = [self._fingerprint(segment, is_whole) for segment in self.segments]
        settings = _settings(self.rules, self.options, self.reading)
        settings["options"] |= {"format": self.format, "part_bytes": self.part_bytes}
        settings["options"] |= {"dictionary": self.dictionary} if self.dictionary else {}
        return {"inputs": inputs, "words": self._words_fingerprint(), **settings}

    def _words_fingerprint(self) -> dict[str, Any] | None:
        if self.words is not None:
            return {"count": len(self.words), "sha256": hashlib.sha256(json.dumps(self.words).encode()).hexdigest()}
        if not isinstance(self.reading, PairedReading):
            return None
        digest = hashlib.sha256(json.dumps([self.reading.patterns, self.reading.common_words]).encode())
        inputs = (path for segment in self.segments for path in segment.paths)
        for path in chain.from_iterable(map(self.reading.lists_of, inputs)):
            digest.update(b"\0")
            with suppress(OSError), Path(self.root, path).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return {"sha256": digest.hexdigest()}

    def _fingerprint(self, segment: Segment, is_whole: bool) -> dict[str, Any]:
        digest = hashlib.sha256()
        for path, stamp in zip(segment.paths, segment.stamps, strict=True):
            digest.update(json.dumps([path, stamp and stamp[: 1 if is_whole else 2]]).encode())
            with suppress(OSError), Path(self.root, path).open("rb") as file:
                if is_whole:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
                elif stamp and stamp[0] > self.part_bytes:
                    for sample in range(_SAMPLES + 1):
                        file.seek(max(0, stamp[0] - _SAMPLE_BYTES) * sample // _SAMPLES)
                        digest.update(file.read(_SAMPLE_BYTES))
        first = encodable(segment.paths[0])
        return {
            "first": first,
            "files": len(segment.paths),
            "bytes": segment.size,
            "sha256": digest.hexdigest(),
        }


def default_settings() -> dict[str, dict[str, Any]]:
    return _settings(DEFAULT_RULES, ReportOptions(), Reading())


def _settings(rules: Rules, options: ReportOptions, reading: Reading) -> dict[str, dict[str, Any]]:
    """As they come back from JSON."""
    of_reading = {name: getattr(reading, name) for name in _READING_OPTIONS}
    return dict(json.loads(json.dumps({"rules": vars(rules), "options": vars(options) | of_reading})))


def stamp_of(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def segments_of(paths: list[str], part_bytes: int) -> tuple[Segment, ...]:
    groups: list[dict[int, tuple[int, int] | None]] = []
    size = 0
    for index, path in enumerate(paths):
        if path == "-" or (Path(path).exists() and not Path(path).is_file() and not Path(path).is_dir()):
            raise UsageError(f"--parts needs files that can be read again, and {path} is not one")
        stamp = stamp_of(Path(path))
        size += stamp[0] if stamp else 0
        if not groups or size > part_bytes:
            groups.append({})
            size = stamp[0] if stamp else 0
        groups[-1][index] = stamp
    return tuple(Segment(tuple(paths[index] for index in group), tuple(group.values())) for group in groups)
