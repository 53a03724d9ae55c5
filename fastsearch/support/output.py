"""Where a report goes: standard output, or a file that appears whole or not at all."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from fastsearch.support.errors import OutputError, UsageError

_drafts: set[Path] = set()


@dataclass
class Output:
    stream: BinaryIO
    name: str
    # For text that people read. The formats for programs are always UTF-8.
    encoding: str = "utf-8"
    is_terminal: bool = False
    before_write: Callable[[], None] | None = None

    @property
    def colour(self) -> bool:
        return self.is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"

    def write(self, data: bytes | memoryview) -> None:
        if self.before_write:
            self.before_write()
        with writing(self.name):
            self.stream.write(data)
            if self.is_terminal:
                self.stream.flush()

    def text(self, text: str) -> None:
        self.write(text.encode(self.encoding, "backslashreplace"))


@contextmanager
def writing(name: str) -> Iterator[None]:
    """Turn a failure to write into an error that names the file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"{name}: cannot be written: {error.strerror or error}") from error


def refuse_overwrite(path: str | None, inputs: Iterable[str]) -> None:
    """`inputs` are paths, or "-" for standard input."""
    if path is None or not Path(path).is_file():
        return
    target = Path(path).stat()
    for name in inputs:
        with suppress(OSError):
            if os.path.samestat(target, os.fstat(0) if name == "-" else Path(name).stat()):
                raise UsageError(f"{path}: the output would overwrite an input; give -o another name")


@contextmanager
def open_output(path: str | None) -> Iterator[Output]:
    """None and "-" are standard output."""
    if path is None or path == "-":
        if sys.stdout is None:
            raise OutputError("standard output is closed")
        # A buffer of its own: an unbuffered stdout may take only part of a write.
        with _closing(open(sys.stdout.fileno(), "wb", closefd=False), "standard output") as stream:
            yield Output(stream, "standard output", sys.stdout.encoding, stream.isatty())
    elif path.startswith(("/dev/std", "/dev/fd/")) or (Path(path).exists() and not Path(path).is_file()):
        with writing(path):
            device = Path(path).open("ab")  # noqa: SIM115
        with _closing(device, path):
            yield Output(device, path)
    else:
        with whole_file(path) as stream:
            yield Output(stream, path)


@contextmanager
def _closing(stream: BinaryIO, name: str) -> Iterator[BinaryIO]:
    try:
        yield stream
        with writing(name):
            stream.flush()
    finally:
        with suppress(OSError):
            stream.close()


@contextmanager
def whole_file(path: str | Path, *, durable: bool = False) -> Iterator[BinaryIO]:
    """A file that takes its name only when the block ends well. `durable` also outlasts a power cut."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.tmp")
    _drafts.add(draft)
    try:
        with writing(str(path)):
            if target.exists() and not os.access(target, os.W_OK):
                raise PermissionError("the file is read-only")
            nameless = _nameless_file(target.parent)
            stream = nameless or draft.open("xb")
        with _closing(stream, str(path)):
            yield stream
            with writing(str(path)):
                stream.flush()
                if durable:
                    os.fsync(stream.fileno())
                if nameless:
                    _give_name(stream, draft)
        with writing(str(path)):
            with suppress(OSError):
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()
        _drafts.discard(draft)


def remove_drafts() -> None:
    """For a process that must end at once."""
    for draft in list(_drafts):
        with suppress(OSError):
            draft.unlink()


def _nameless_file(folder: Path) -> BinaryIO | None:
    """On Linux a file can start without a name, so that even `kill -9` leaves nothing behind."""
    if not hasattr(os, "O_TMPFILE") or not Path("/proc/self/fd").is_dir():
        return None
    try:
        return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666), "wb")
    except OSError:
        return None


def _give_name(stream: BinaryIO, path: Path) -> None:
    descriptors = os.open("/proc/self/fd", os.O_RDONLY)
    try:
        os.link(str(stream.fileno()), path, src_dir_fd=descriptors, follow_symlinks=True)
    except OSError:
        # Some file systems have nameless files but no links.
        import shutil

        shutil.copyfile(f"/proc/self/fd/{stream.fileno()}", path)
    finally:
        os.close(descriptors)
