"""A parts folder: its lock, and the manifest that says what it is for and what is done."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any, NamedTuple

import msgspec

from fastsearch.parts.job import PartsJob, stamp_of
from fastsearch.readers.reading import Mark
from fastsearch.support.errors import InputError, UsageError
from fastsearch.support.output import whole_file, writing
from fastsearch.support.version import __version__

FORMAT_VERSION = 1
MANIFEST = "_manifest.json"
_LOCK = ".lock"
_ERRORS_KEPT = 10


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

    def _load(self) -> None:
        try:
            stored = json.loads(self._path.read_bytes())
            if stored["format_version"] > FORMAT_VERSION:
                raise UsageError(f"{self._path}: a later fastsearch wrote this; upgrade to go on with it")
            self._refuse_changes(stored["job"])
            parts = msgspec.convert(stored["parts"], list[Part])
        except UsageError:
            raise
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise InputError(f"the manifest is damaged ({error}); use an empty folder", str(self._path)) from error
        for part in parts:
            stamp = stamp_of(self._job.part_path(part.number))
            if stamp and stamp[0] == part.bytes:
                self.parts[part.number] = part

    def _refuse_changes(self, stored: dict[str, Any]) -> None:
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
        manifest = {
            "format_version": FORMAT_VERSION,
            "fastsearch": __version__,
            "complete": self.is_complete,
            "job": self.identity,
            "parts": [vars(self.parts[number]) for number in sorted(self.parts)],
        }
        with whole_file(self._path, durable=True) as file, writing(str(self._path)):
            file.write(json.dumps(manifest).encode() + b"\n")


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
        return bool(json.loads((folder / MANIFEST).read_bytes())["job"] == identity)
    except (OSError, ValueError, LookupError):
        return False


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system drops the lock when its holder dies, so a killed run blocks nobody."""
    path = folder / _LOCK
    with writing(str(folder)):
        folder.mkdir(parents=True, exist_ok=True)
        file = path.open("ab")
    with file:
        # A run that was just ending may have removed the file that was opened.
        if not _take_lock(file) or not path.exists() or not os.path.samestat(os.fstat(file.fileno()), path.stat()):
            raise UsageError(f"{folder}: another run is writing to this folder")
        try:
            yield
        finally:
            with suppress(OSError):
                path.unlink()


def _take_lock(file: IO[bytes]) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
