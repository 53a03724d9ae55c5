"""A fast word-search solver. docs/python.md describes the public names, which are those in `__all__`."""

from fastsearch.errors import FastsearchError, InputError, UsageError
from fastsearch.geometry import DIRECTIONS
from fastsearch.model import KeyEntry, Match, Puzzle, Result
from fastsearch.readers.collection import read
from fastsearch.readers.words import read_words
from fastsearch.solved import Matches
from fastsearch.solver import Solver, solve
from fastsearch.version import __version__

__all__ = [
    "DIRECTIONS",
    "FastsearchError",
    "InputError",
    "KeyEntry",
    "Match",
    "Matches",
    "Puzzle",
    "Result",
    "Solver",
    "UsageError",
    "__version__",
    "read",
    "read_words",
    "solve",
]
