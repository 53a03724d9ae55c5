"""What every command shares: groups of options, notes on stderr, and the exit status."""

from __future__ import annotations

import dataclasses
import inspect
import logging
import os
from collections.abc import Callable
from typing import Any

import typer

from fastsearch.cli.progress import say
from fastsearch.errors import FastsearchError
from fastsearch.notes import logger

FINDINGS, FAILED, INTERRUPTED, CLOSED_PIPE = 1, 2, 130, 141


class _NoteHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(f"note: {record.getMessage()}" if record.levelno > logging.INFO else record.getMessage())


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
            values[name] = group(
                **{field.name: values.pop(field.name) for field in dataclasses.fields(group)}
            )
        raise typer.Exit(_guarded(lambda: function(**values)))

    run.__name__, run.__doc__ = function.__name__, function.__doc__
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    keywords = [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in parameters]
    run.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    return run


def _guarded(work: Callable[[], int]) -> int:
    logger.handlers, logger.propagate = [_NoteHandler()], False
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
