"""Notes for the user. They go to the `fastsearch` logger, which the command prints on stderr."""

import logging

logger = logging.getLogger("fastsearch")


def note(message: str) -> None:
    logger.warning("%s", message)


def detail(message: str) -> None:
    """A decision that only --stats shows."""
    logger.info("%s", message)
