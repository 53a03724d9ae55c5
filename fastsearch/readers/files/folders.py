"""Which files of a folder or an archive are read."""

from __future__ import annotations

import fnmatch
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

_SYSTEM_NAMES = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "$recycle.bin", "icon\r"}


def is_hidden(name: str) -> bool:
    return (name.startswith((".", "~$")) and name not in (".", "..")) or name.lower() in _SYSTEM_NAMES


class Exclusion:
    """The globs of --exclude. Each may match any names that follow each other in a path, or a whole path."""

    def __init__(self, globs: Sequence[str] = ()) -> None:
        globs = [glob.replace(os.sep, "/").removeprefix("./").rstrip("/") for glob in globs]
        self._inner = _any_of(f"*/{glob}/*" for glob in globs)
        self._whole = _any_of(glob for glob in globs if "/" in glob)

    def covers(self, path: str, inner: str) -> bool:
        """`inner` is the end of the path, from the folder or archive on. The names above that do not count."""
        if self._whole and self._whole.match(path.replace(os.sep, "/").removeprefix("./")):
            return True
        return bool(self._inner and self._inner.match(f"/{inner}/"))


def _any_of(globs: Iterable[str]) -> re.Pattern[str] | None:
    pattern = "|".join(map(fnmatch.translate, globs))
    return re.compile(pattern) if pattern else None


def files_at(path: str, exclusion: Exclusion) -> list[str]:
    """The file, or a folder's files in name order. A folder that gives none stays, to be reported."""
    is_folder = path != "-" and os.path.isdir(path)  # noqa: PTH112
    return (is_folder and list(_walk(path, "", exclusion, frozenset()))) or [path]


def _walk(folder: str, inner: str, exclusion: Exclusion, above: frozenset[str]) -> Iterator[str]:
    real = os.path.realpath(folder)
    if real in above:
        return
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield folder
        return
    for entry in entries:
        if is_hidden(entry.name) or exclusion.covers(entry.path, inner + entry.name):
            continue
        try:
            if entry.is_dir():
                yield from _walk(entry.path, f"{inner}{entry.name}/", exclusion, above | {real})
            # A pipe or a device in a folder would block; a broken link is reported.
            elif entry.is_file() or not Path(entry).exists():
                yield entry.path
        except OSError:
            yield entry.path
