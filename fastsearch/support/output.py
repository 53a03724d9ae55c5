"""Where a report goes: standard output, or a file that appears whole or not at all."""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from fastsearch.support.errors import OutputError, UsageError

if TYPE_CHECKING:
    from fastsearch.support.gzip_runs import Deflated

_MOST_LINKS = 8
_GZIP_RUN = 1 << 20
_drafts: set[Path] = set()


class Display(NamedTuple):
    """What a format needs to know of where it goes."""

    is_terminal: bool = False
    # Only a terminal may have another, and the formats for programs ignore it.
    encoding: str = "utf-8"

    @property
    def colour(self) -> bool:
        return self.is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"

    def encoded(self, text: str) -> bytes:
        return text.encode(self.encoding, "backslashreplace")


class Output:
    """`draft` is a path by which another process can open the file before it has its name, if there is one."""

    def __init__(self, stream: BinaryIO, name: str, display: Display | None = None, draft: str | None = None) -> None:
        self.stream, self.name, self.display, self.draft = stream, name, display or Display(), draft
        self.is_terminal = self.display.is_terminal
        # Only the files of `whole_file` can be read too.
        self.is_file = stream.readable()
        self.before_write: Callable[[], None] | None = None

    def write(self, data: bytes | memoryview) -> None:
        if self.before_write:
            self.before_write()
        with writing(self.name):
            self.stream.write(data)
        if self.is_terminal:
            self.flush()

    def text(self, text: str) -> None:
        self.write(self.display.encoded(text))

    def flush(self) -> None:
        with writing(self.name):
            self.stream.flush()

    def reserve(self, size: int) -> int:
        """Leaves room for another process to write in, and returns its offset."""
        with writing(self.name):
            return self.stream.seek(size, os.SEEK_CUR) - size


class GzipOutput(Output):
    def __init__(self, stream: BinaryIO, name: str) -> None:
        from fastsearch.support.gzip_runs import HEAD, Trailer

        super().__init__(stream, name)
        self._waiting, self._trailer = bytearray(), Trailer()
        super().write(HEAD)

    def write(self, data: bytes | memoryview) -> None:
        self._waiting += data
        if len(self._waiting) >= _GZIP_RUN:
            self._end_run()

    def write_deflated(self, run: Deflated) -> None:
        self._end_run()
        self._trailer.add(run)
        super().write(run.data)

    def close(self) -> None:
        self._end_run()
        super().write(bytes(self._trailer))

    def _end_run(self) -> None:
        from fastsearch.support.gzip_runs import deflated

        if waiting := self._waiting:
            self._waiting = bytearray()
            self.write_deflated(deflated(waiting))


@contextmanager
def writing(name: str) -> Iterator[None]:
    """Turn a failure to write into an error that names the file."""
    try:
        yield
    except OSError as error:
        if is_closed_pipe(error):
            raise BrokenPipeError from error
        raise OutputError(f"{name}: cannot be written: {error.strerror or error}") from error


def is_closed_pipe(error: OSError) -> bool:
    """Windows calls a write to one an invalid argument. So it calls a bad file name, but then gives the name."""
    is_invalid = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or is_invalid


def same_file(one: str | int, other: str | int) -> bool:
    """Each is a path or a descriptor. Some network drives number all their files 0, so there only paths can tell."""
    try:
        first, second = os.stat(one), os.stat(other)  # noqa: PTH116
    except (OSError, ValueError):
        return False
    if first.st_ino and second.st_ino:
        return os.path.samestat(first, second)
    return isinstance(one, str) and isinstance(other, str) and Path(one).resolve() == Path(other).resolve()


def refuse_overwrite(path: str | None, inputs: Iterable[str]) -> None:
    """`inputs` are paths, or "-" for standard input."""
    if (
        path is not None
        and Path(path).is_file()
        and any(same_file(path, 0 if name == "-" else name) for name in inputs)
    ):
        raise UsageError(f"{path}: the output would overwrite an input; give -o another name")


@contextmanager
def open_output(path: str | None) -> Iterator[Output]:
    """None and "-" are standard output. A name that ends in .gz is compressed."""
    name = "standard output" if path is None or path == "-" else path
    with _opened("-" if path is None else path, name) as stream:
        if name.lower().endswith(".gz"):
            yield (packed := GzipOutput(stream, name))
            packed.close()
        elif stream.isatty():
            yield Output(stream, name, Display(True, sys.stdout.encoding if sys.stdout else "utf-8"))
        else:
            yield Output(stream, name, draft=_draft_of(stream))


def _draft_of(stream: BinaryIO) -> str | None:
    if not stream.readable():
        return None
    path = stream.name if isinstance(stream.name, str) else f"/proc/{os.getpid()}/fd/{stream.fileno()}"
    return path if os.access(path, os.R_OK | os.W_OK) else None


def _opened(path: str, name: str) -> AbstractContextManager[BinaryIO]:
    if path == "-" and sys.stdout is None:
        raise OutputError("standard output is closed")
    with writing(name):
        # A buffer of its own: an unbuffered stdout may take only part of a write.
        if (descriptor := sys.stdout.fileno() if path == "-" else _descriptor_named(path)) is not None:
            return _closing(open(descriptor, "wb", closefd=False), name)
        if Path(path).is_dir() or os.path.basename(path) in ("", ".", ".."):  # noqa: PTH119
            raise UsageError(f"{path}: this names a folder; give -o the name of a file")
        if Path(path).exists() and not Path(path).is_file():
            return _closing(Path(path).open("ab"), name)
    return whole_file(path)


def _descriptor_named(path: str) -> int | None:
    """The open file behind a name such as /dev/stdout. Opened afresh, it would not share its position."""
    folders = {os.path.realpath(folder) for folder in ("/dev/fd", "/proc/self/fd", "/proc/thread-self/fd")}
    link = Path(path).absolute()
    for _ in range(_MOST_LINKS):
        if link.name.isdecimal() and os.path.realpath(link.parent) in folders:
            return int(link.name)
        if not link.is_symlink():
            break
        link = link.parent / link.readlink()
    return None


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
            stream = nameless or draft.open("xb+")
        with _closing(stream, str(path)):
            yield stream
            with writing(str(path)):
                stream.flush()
                if durable:
                    os.fsync(stream.fileno())
                if nameless:
                    _give_name(stream, draft)
        with writing(str(path)):
            _inherit(draft, target)
            draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()
        _drafts.discard(draft)


def _inherit(draft: Path, target: Path) -> None:
    """The new file keeps the old one's owner, where it may, and its permissions, but never its setuid bits."""
    with suppress(OSError):
        old = target.stat()
        draft.chmod(old.st_mode & 0o777)
        if hasattr(os, "chown"):
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)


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
        return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666), "wb+")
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
