"""What every command shares: groups of options, notes on stderr, and the exit status."""

from __future__ import annotations

import dataclasses
import inspect
import logging
import os
import signal
import threading
import time
from collections.abc import Callable
from typing import Any, NoReturn

import typer

from fastsearch.cli.progress import hide_progress, say
from fastsearch.support.errors import FastsearchError
from fastsearch.support.notes import logger
from fastsearch.support.output import open_output, remove_drafts

FINDINGS, FAILED, INTERRUPTED, CLOSED_PIPE = 1, 2, 130, 141
_SECONDS_TO_TIDY_UP = 0.5
_LABELS = {logging.WARNING: "note: ", logging.ERROR: "error: "}


class _NoteHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(_LABELS.get(record.levelno, "") + record.getMessage())


def command(function: Callable[..., int]) -> Callable[..., None]:
    """Make a typer command of a function that returns its exit status.

    A parameter whose type is a dataclass stands for a group of options, one for each field.
    """
    parameters: list[inspect.Parameter] = []
    groups = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if isinstance(parameter.annotation, type) and dataclasses.is_dataclass(parameter.annotation):
            groups[name] = parameter.annotation
            parameters += inspect.signature(parameter.annotation).parameters.values()
        else:
            parameters.append(parameter)

    def run(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{field.name: values.pop(field.name) for field in dataclasses.fields(group)})
        raise typer.Exit(_guarded(lambda: function(**values)))

    run.__name__, run.__doc__ = function.__name__, function.__doc__
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    keywords = [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in parameters]
    run.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    return run


def show(text: str) -> NoReturn:
    """Print a text, such as the help, and end as a command would."""

    def write() -> int:
        with open_output(None) as output:
            output.text(f"{text}\n")
        return 0

    raise typer.Exit(_guarded(write))


def _end_soon_after_ctrl_c() -> None:
    """Python acts on Ctrl-C only between its own steps, so a long sort or a blocked read would outlast it."""
    if os.name != "posix" or threading.current_thread() is not threading.main_thread():
        return
    signals, wakeup = os.pipe()
    os.set_blocking(wakeup, False)
    signal.set_wakeup_fd(wakeup, warn_on_full_buffer=False)

    def watch() -> None:
        while signal.SIGINT not in os.read(signals, 64):
            pass
        time.sleep(_SECONDS_TO_TIDY_UP)
        hide_progress()
        remove_drafts()
        os._exit(INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()


def _guarded(work: Callable[[], int]) -> int:
    logger.handlers, logger.propagate = [_NoteHandler()], False
    _end_soon_after_ctrl_c()
    try:
        return work()
    except FastsearchError as error:
        say(f"error: {error}")
    except MemoryError:
        say("error: out of memory; --count, --first or fewer --jobs need less")
    except BrokenPipeError:
        # Here and below, a normal exit would wait for the threads that are still searching.
        os._exit(CLOSED_PIPE)
    except KeyboardInterrupt:
        os._exit(INTERRUPTED)
    except OSError as error:
        say(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
    return FAILED
