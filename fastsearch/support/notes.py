"""Notes for the user. They go to the `fastsearch` logger, which the command prints on stderr."""

import logging
from functools import cache

logger = logging.getLogger("fastsearch")


def note(message: str) -> None:
    logger.warning("%s", message)


@cache
def note_once(message: str) -> None:
    """A note about the process, not about one job."""
    note(message)


def complain(message: str) -> None:
    """An error that does not stop the job, such as one bad puzzle."""
    logger.error("%s", message)


def detail(message: str) -> None:
    """A decision that only --stats shows."""
    logger.info("%s", message)
