"""Standard error: messages, and a progress bar that makes way for them."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from fastsearch.support.terminal import printable

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.7


class _Bar:
    """Shown once the terminal has been quiet for a moment, so a short run never loads rich."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._shown: Progress | None = None
        self._quiet_since = 0.0

    def hide(self) -> None:
        with self._lock:
            self._quiet_since = time.monotonic()
            if self._shown:
                self._shown.stop()
                self._shown = None

    def follow(self, status: Callable[[], tuple[str, float, float | None]], done: threading.Event) -> None:
        while not done.wait(0.2):
            with self._lock:
                if not done.is_set() and time.monotonic() - self._quiet_since > _QUIET_SECONDS:
                    label, completed, total = status()
                    self._shown = self._shown or _start_bar()
                    task = self._shown.task_ids[0]
                    self._shown.update(task, description=label, completed=completed, total=total, refresh=True)


def _start_bar() -> Progress:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
    )
    bar = Progress(
        *columns,
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", total=None)
    bar.start()
    return bar


_bar = _Bar()
hide_progress = _bar.hide


@contextmanager
def progress(status: Callable[[], tuple[str, float, float | None]]) -> Iterator[None]:
    """On a terminal, show what `status` returns: a label, the work done, and the total if it is known."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield
        return
    done = threading.Event()
    _bar.hide()
    threading.Thread(target=_bar.follow, args=(status, done), daemon=True).start()
    try:
        yield
    finally:
        done.set()
        _bar.hide()


def say(message: str) -> None:
    _bar.hide()
    if sys.stderr is not None:
        with suppress(OSError):
            print(printable(message), file=sys.stderr, flush=True)
