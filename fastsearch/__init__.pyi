from .audit import check
from .audit.findings import Finding, Verdict
from .bench.api import Benchmark, benchmark
from .generator import generate
from .mending import fix
from .mending.mender import Change, Repair
from .packed.solved import Matches
from .printing import render
from .puzzle.geometry import DIRECTIONS
from .puzzle.model import KeyEntry, Match, Puzzle, Result
from .puzzle.near_misses import NearMiss
from .readers.collection import read
from .readers.words import read_words
from .run.parts.running import PartsSummary, solve_parts
from .run.solver import Solver, solve
from .support.errors import FastsearchError, InputError, UsageError
from .support.version import __version__

__all__ = [
    "DIRECTIONS",
    "Benchmark",
    "Change",
    "FastsearchError",
    "Finding",
    "InputError",
    "KeyEntry",
    "Match",
    "Matches",
    "NearMiss",
    "PartsSummary",
    "Puzzle",
    "Repair",
    "Result",
    "Solver",
    "UsageError",
    "Verdict",
    "__version__",
    "benchmark",
    "check",
    "fix",
    "generate",
    "read",
    "read_words",
    "render",
    "solve",
    "solve_parts",
]
