"""A fast word-search solver. docs/python.md describes the public names, which are those in `__all__`."""

from importlib import import_module
from typing import TYPE_CHECKING

from fastsearch.version import __version__

if TYPE_CHECKING:
    from fastsearch.audit import check
    from fastsearch.audit.findings import Finding, Verdict
    from fastsearch.errors import FastsearchError, InputError, UsageError
    from fastsearch.generator import generate
    from fastsearch.geometry import DIRECTIONS
    from fastsearch.model import KeyEntry, Match, Puzzle, Result
    from fastsearch.near_misses import NearMiss
    from fastsearch.readers.collection import read
    from fastsearch.readers.words import read_words
    from fastsearch.runners.parts import PartsSummary, solve_parts
    from fastsearch.solved import Matches
    from fastsearch.solver import Solver, solve

__all__ = [
    "DIRECTIONS",
    "FastsearchError",
    "Finding",
    "InputError",
    "KeyEntry",
    "Match",
    "Matches",
    "NearMiss",
    "PartsSummary",
    "Puzzle",
    "Result",
    "Solver",
    "UsageError",
    "Verdict",
    "__version__",
    "check",
    "generate",
    "read",
    "read_words",
    "solve",
    "solve_parts",
]

# Each name is imported on first use, so that a command loads only what it needs.
_HOMES = {
    "audit": ("check",),
    "audit.findings": ("Finding", "Verdict"),
    "errors": ("FastsearchError", "InputError", "UsageError"),
    "generator": ("generate",),
    "geometry": ("DIRECTIONS",),
    "model": ("KeyEntry", "Match", "Puzzle", "Result"),
    "near_misses": ("NearMiss",),
    "readers.collection": ("read",),
    "readers.words": ("read_words",),
    "runners.parts": ("PartsSummary", "solve_parts"),
    "solved": ("Matches",),
    "solver": ("Solver", "solve"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = value = getattr(import_module(f"fastsearch.{module}"), name)
                return value
        raise AttributeError(f"module 'fastsearch' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
