"""The manifest of a parts folder: what the folder is for, and what is done."""

from __future__ import annotations

import errno
import time
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import msgspec

from fastsearch.run.parts.job import PartsJob, default_settings
from fastsearch.support.errors import InputError, UsageError
from fastsearch.support.notes import note
from fastsearch.support.output import whole_file, writing
from fastsearch.support.version import __version__

FORMAT_VERSION = 1
MANIFEST = "_manifest.json"
_PAUSES = (0.01, 0.05, 0.2, 0.5)
_ERRORS_KEPT = 10


class Mark(NamedTuple):
    """Where a puzzle starts in its file, and how many came before it. With no line, only their number is known."""

    offset: int
    line: int
    puzzles: int = 0


class Origin(NamedTuple):
    """Where a part starts: its segment, how many parts of that come before it, and the mark after them."""

    segment: int
    cuts: int = 0
    mark: Mark | None = None


@dataclass(frozen=True)
class Part:
    number: int
    # Where the next one starts.
    next: Origin
    bytes: int
    puzzles: int
    failed: int
    occurrences: int
    errors: list[str]
    # The first release kept none, so its parts are known by their size alone.
    crc32: int | None = None


class _Version(msgspec.Struct):
    format_version: int


class _Stored(_Version):
    job: dict[str, Any]
    fastsearch: str
    complete: bool
    parts: list[Part]


class Manifest:
    def __init__(self, job: PartsJob) -> None:
        self._job, self._path = job, job.folder / MANIFEST
        self.identity = job.identity()
        self.parts: dict[int, Part] = {}
        if self._path.exists():
            self._load()
        elif any(job.folder.glob("part-*")):
            raise UsageError(f"{job.folder}: this folder holds parts but no {MANIFEST}; use an empty folder")
        # What a killed run left, where files cannot start without a name.
        for draft in (*job.folder.glob(".part-*.tmp"), *job.folder.glob(f".{MANIFEST}.*.tmp")):
            draft.unlink(missing_ok=True)
        self._save()

    def add(self, part: Part) -> None:
        self.parts[part.number] = replace(part, errors=part.errors[:_ERRORS_KEPT])
        self._save()

    def drop_from(self, first: int) -> None:
        if stale := [self.parts.pop(number) for number in list(self.parts) if number >= first]:
            self._save()
        for part in stale:
            self._job.part_path(part.number).unlink(missing_ok=True)

    def _load(self) -> None:
        try:
            data = _read(self._path)
            if msgspec.json.decode(data, type=_Version).format_version > FORMAT_VERSION:
                raise UsageError(f"{self._path}: a later fastsearch wrote this; upgrade to go on with it")
            stored = msgspec.json.decode(data, type=_Stored)
            self._refuse_changes(stored.job)
        except UsageError:
            raise
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise InputError(f"the manifest is damaged ({error}); use an empty folder", str(self._path)) from error
        self.parts = {part.number: part for part in stored.parts if self._is_whole(part)}

    def _is_whole(self, part: Part) -> bool:
        path = self._job.part_path(part.number)
        try:
            with path.open("rb") as file:
                is_whole = path.stat().st_size == part.bytes and (part.crc32 is None or part.crc32 == checksum_of(file))
        except FileNotFoundError:
            return False
        if not is_whole:
            note(f"{path} is not as it was written, so it is written again")
        return is_whole

    def _refuse_changes(self, stored: dict[str, Any]) -> None:
        # An option that is newer than the folder was at its default.
        stored |= {name: defaults | stored[name] for name, defaults in default_settings().items()}
        for name in ("options", "rules", "words", "inputs"):
            if stored[name] != self.identity[name]:
                raise UsageError(
                    f"{self._job.folder}: the {name} have changed since these parts were begun"
                    f"{_difference(name, stored[name], self.identity[name])}; restore them, or use an empty folder"
                )

    @property
    def is_complete(self) -> bool:
        last = self.parts.get(max(self.parts, default=0))
        return bool(last and last.next.segment == len(self._job.segments) and len(self.parts) == last.number + 1)

    def _save(self) -> None:
        parts = [self.parts[number] for number in sorted(self.parts)]
        stored = _Stored(FORMAT_VERSION, self.identity, __version__, self.is_complete, parts)
        with whole_file(self._path, durable=True) as file, writing(str(self._path)):
            file.write(msgspec.json.encode(stored) + b"\n")


def _difference(name: str, before: Any, now: Any) -> str:
    if name == "inputs":
        was, changed = next(((old, new) for old, new in zip(before, now, strict=False) if old != new), (None, now[-1]))
        if was and was["first"] != changed["first"]:
            return f" ({changed['first']} stands where {was['first']} did)"
        return f" ({changed['first']}{' or a file after it' * (changed['files'] > 1)})"
    if name == "words":
        return ""
    differences = (
        f"--part-size was {before[key] / 1e6:g}" if key == "part_bytes" else f"--{key.replace('_', '-')}"
        for key in now
        if before.get(key) != now[key]
    )
    return f" ({', '.join(differences)})"


def is_for(folder: Path, identity: dict[str, Any]) -> bool:
    """Whether the folder is there, and still belongs to this job."""
    try:
        return msgspec.json.decode(_read(folder / MANIFEST), type=_Stored).job == identity
    except (FileNotFoundError, NotADirectoryError, msgspec.DecodeError):
        return False


def _read(path: Path) -> bytes:
    """On NFS, a file that another machine is replacing can be stale, or absent, for a moment."""
    for pause in _PAUSES:
        try:
            return path.read_bytes()
        except OSError as error:
            if error.errno not in (errno.ESTALE, errno.ENOENT):
                raise
        time.sleep(pause)
    return path.read_bytes()


def checksum_of(file: BinaryIO) -> int:
    """CRC-32, from the file's position on."""
    checksum = 0
    while piece := file.read(1 << 20):
        checksum = zlib.crc32(piece, checksum)
    return checksum
