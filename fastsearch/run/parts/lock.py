"""Keeps a second run out of a parts folder."""

from __future__ import annotations

import errno
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fastsearch.support.errors import UsageError
from fastsearch.support.notes import note
from fastsearch.support.output import writing

_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system drops the lock when its holder dies, so a killed run blocks nobody."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / ".lock", blocking=False, fallback_to_soft=False)
    with writing(str(folder)):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise UsageError(f"{folder}: another run is writing to this folder") from None
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
            note(f"{folder}: this file system has no locks, so see to it that no other run writes here")
    try:
        yield
    finally:
        with suppress(OSError):
            Path(lock.lock_file).unlink()
        lock.release()
