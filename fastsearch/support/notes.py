"""Notes for the user. They go to the `fastsearch` logger, which the command prints on stderr."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import NamedTuple

logger = logging.getLogger("fastsearch")


class Message(NamedTuple):
    """Only the first `most` of a `kind` are told, where there is one."""

    level: int
    text: str
    kind: str = ""
    most: int = 1


_held: ContextVar[tuple[list[Message], Counter[str]] | None] = ContextVar("held", default=None)


@contextmanager
def held() -> Iterator[list[Message]]:
    """Keeps this thread's messages back, so that a run can tell those of all its workers in the input's order."""
    messages: list[Message] = []
    token = _held.set((messages, Counter()))
    try:
        yield messages
    finally:
        _held.reset(token)


def tell(message: Message, said: Counter[str] | None = None) -> None:
    """`said` counts the kinds that have been told."""
    level, text, kind, most = message
    messages, said = _held.get() or (None, said)
    if kind and said is not None:
        said[kind] += 1
        if said[kind] > most:
            return
        if said[kind] == most > 1 and level == logging.WARNING:
            text += " (further notes like this are left out)"
    if messages is None:
        logger.log(level, "%s", text)
    else:
        messages.append(message)


def note(message: str, once: str = "") -> None:
    """Of the notes that have the same `once`, a run tells only the first."""
    tell(Message(logging.WARNING, message, once))


@cache
def note_once(message: str) -> None:
    """A note about the process, not about one job, so it is never held back."""
    logger.warning("%s", message)


def complain(message: str) -> None:
    """An error that does not stop the job, such as one bad puzzle."""
    tell(Message(logging.ERROR, message))


def detail(message: str) -> None:
    """A decision that only --stats shows."""
    tell(Message(logging.INFO, message, message))
