"""An object in a process of its own, whose crash, endless loop or leak costs the caller nothing.

The process is a fresh interpreter and never imports the caller's script, so it needs neither fork nor a `__main__`
guard. cloudpickle carries lambdas and a notebook's functions to it.
"""

from __future__ import annotations

import faulthandler
import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, cast

import cloudpickle

from fastsearch.support.errors import FastsearchError
from fastsearch.support.notes import logger

_START = f"import sys; sys.path[:] = sys.argv[1:]; del sys.argv[1:]; import {__name__}; {__name__}.serve()"
_SECONDS_TO_EXIT = 2


class EntrantError(FastsearchError):
    """What an entrant did wrong, in words that follow its name."""


class Process:
    def __init__(self) -> None:
        # In a session of its own, so that the processes that it starts can be ended with it.
        self._child = subprocess.Popen(
            [sys.executable, "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        self._requests, self._replies = cast(tuple[IO[bytes], IO[bytes]], (self._child.stdin, self._child.stdout))
        self._is_late = False

    def call(self, key: int, method: str, *arguments: Any, timeout: float | None = None) -> Any:
        """Call a method of the object under `key`. The method "new" makes that object of a class and its arguments.

        Raises TimeoutError after `timeout` seconds, and EntrantError if the process dies. Either way it is over.
        """
        request = cloudpickle.dumps((key, method, arguments, timeout))
        try:
            with self._killed_after(timeout):
                self._requests.write(request)
                self._requests.flush()
                while isinstance(reply := pickle.load(self._replies), logging.LogRecord):
                    logger.handle(reply)
        except (EOFError, OSError, pickle.UnpicklingError):
            if self._is_late:
                raise TimeoutError from None
            self.close()
            status = self._child.returncode
            cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            raise EntrantError(f"ended its process ({cause})") from None
        except BaseException:
            self._kill()
            raise
        if isinstance(reply, FastsearchError):
            raise reply
        return reply

    def close(self) -> None:
        if self._child.returncode is None:
            with suppress(OSError):
                self._requests.close()
            with self._killed_after(_SECONDS_TO_EXIT), self._replies:
                self._replies.read()
            self._kill()
            self._child.wait()

    @contextmanager
    def _killed_after(self, seconds: float | None) -> Iterator[None]:
        def stop() -> None:
            self._is_late = True
            self._kill()

        timer = threading.Timer(seconds or threading.TIMEOUT_MAX, stop)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def _kill(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                self._child.kill()
            else:
                os.killpg(self._child.pid, signal.SIGKILL)


def dispatch(objects: dict[int, Any], key: int, method: str, arguments: tuple[Any, ...]) -> Any:
    if method == "new":
        objects[key] = arguments[0](*arguments[1:])
        return None
    return getattr(objects[key], method)(*arguments)


def serve() -> None:
    """The other end of `Process.call`."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", closefd=False)
    # What a strategy prints goes to stderr, and it reads nothing.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr

    def send(reply: object) -> None:
        replies.write(pickle.dumps(reply))
        replies.flush()

    class Forwarder(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            send(record)

    logger.handlers, logger.propagate = [Forwarder()], False
    objects: dict[int, Any] = {}
    with suppress(EOFError, BrokenPipeError):
        while True:
            key, method, arguments, timeout = pickle.load(requests)
            if timeout:
                # Should the caller be killed, nobody else would end an endless loop. This needs no GIL.
                faulthandler.dump_traceback_later(timeout + _SECONDS_TO_EXIT, exit=True, file=nowhere)
            try:
                reply = dispatch(objects, key, method, arguments)
            except FastsearchError as error:
                reply = error
            faulthandler.cancel_dump_traceback_later()
            send(reply)
