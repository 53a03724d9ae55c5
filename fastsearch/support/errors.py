"""Failures that can be shown to a user as they are."""

from __future__ import annotations

import importlib
from types import ModuleType


class FastsearchError(Exception):
    """The base of every error that fastsearch raises on purpose."""


class UsageError(FastsearchError, ValueError):
    """A call that cannot be served: a wrong option, or options that conflict."""


class InputError(FastsearchError, ValueError):
    """Bad input. The message starts with the file and the line, where they are known."""

    def __init__(self, cause: str, source: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, source, line)
        self.cause = cause
        self.source = source
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.source, self.line) if part is not None)
        return f"{place}: {self.cause}" if place else self.cause


class OutputError(FastsearchError):
    """A report that could not be written."""


class KernelError(FastsearchError):
    """Machine code that could be neither loaded nor compiled."""


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import a module of an optional extra, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise UsageError(
            f"{purpose} needs the '{extra}' extra: in the fastsearch folder, run pip install '.[{extra}]'"
        ) from error


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def excerpt(text: str) -> str:
    """Users' text, quoted and short enough for a message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")
