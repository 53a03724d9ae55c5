"""Which engine serves a job."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fastsearch.engines.base import Engine
from fastsearch.engines.lines import SMALL_GRID
from fastsearch.kernels.calling import is_slight
from fastsearch.packed.batch import Batch
from fastsearch.packed.lexicon import Lexicon
from fastsearch.puzzle.rules import Rules, require_choice
from fastsearch.support.errors import KernelError, UsageError
from fastsearch.support.startup import frozen

ENGINES = ("naive", "aho-corasick", "aho-corasick-jit", "per-cell")
COMPILED = ("aho-corasick-jit", "per-cell")

# Seconds, roughly.
_NAIVE_CELL, _NAIVE_WORD_AT_CELL, _WILD_WORD_AT_CELL, _BENDING = 0.5e-6, 0.35e-6, 2e-6, 2
_LIBRARY_CALL, _LIBRARY_CELL, _LIBRARY_WORD = 150e-6, 0.4e-6, 2e-6
_KERNEL_CALL, _KERNEL_INDEX = 0.5e-3, 3e-3
_SIEVE_LETTER = 1e-8
# A list with this many letters for each cell of the job is mostly words that are not there.
_LETTERS_FOR_A_CELL = 50
_SMALL_TABLE = 1 << 25
_SURPRISES, _TRIAL_STEPS = 1_000_000, 10_000_000


@frozen
class Choice:
    engine: str
    reason: str
    lexicon: Lexicon
    rules: Rules
    # The occurrences, or for kernels the steps in vain, after which the next choice takes over.
    allowance: float = math.inf


def check_engine(name: str, rules: Rules) -> None:
    """A named engine fails rather than falling back."""
    require_choice("--engine", name, ("auto", *ENGINES))
    if rules.bends and name.startswith("aho-corasick"):
        raise UsageError(f"the engine {name} matches straight lines only; bending words need per-cell or naive")
    if rules.wildcard and name.startswith("aho-corasick"):
        raise UsageError(f"the engine {name} matches known letters only; a wildcard needs per-cell or naive")
    if name in COMPILED:
        from fastsearch.engines.scanning import place_hits

        try:
            place_hits.load()
        except KernelError as error:
            raise UsageError(f"the engine {name} cannot run: {error}") from error


def engine_class(name: str) -> type[Engine]:
    """Each is imported only when used."""
    if name == "naive":
        from fastsearch.engines.naive import Naive

        return Naive
    if name == "aho-corasick":
        from fastsearch.engines.aho_corasick import AhoCorasick

        return AhoCorasick
    if name == "aho-corasick-jit":
        from fastsearch.engines.aho_corasick_jit import AhoCorasickJit

        return AhoCorasickJit
    from fastsearch.engines.per_cell import PerCell

    return PerCell


def attempts(lexicon: Lexicon, rules: Rules, batch: Batch, expected_cells: int, is_reused: bool) -> Iterator[Choice]:
    """What `auto` tries in turn on this batch of a job of about `expected_cells`.

    The size of a job does not show a board with endless paths, or a grid of one repeated letter, so an engine that
    has a successor gets an allowance. An index is worth more if it `is_reused`.
    """

    def pays(plain_seconds: float) -> bool:
        if plain_seconds < (_KERNEL_CALL if is_reused else _KERNEL_INDEX) or is_slight(plain_seconds):
            return False
        from fastsearch.engines.per_cell import main_kernel

        return main_kernel(lexicon, rules, batch).pays(plain_seconds)

    scale = max(1.0, expected_cells / len(batch.cells))
    letters, few = len(lexicon.spelling.symbols), lexicon
    is_long_list = lexicon.shared and letters > _LETTERS_FOR_A_CELL * len(batch.cells) * scale
    if is_long_list and not rules.wildcard and not pays(letters * _SIEVE_LETTER):
        from fastsearch.engines.sieve import sifted

        few = sifted(lexicon, batch, rules)
    plain, seconds = _best_plain(few, rules, len(batch) * scale, len(batch.cells) * scale)
    if not pays(seconds):
        trial = replace(rules, max_steps=min(rules.max_steps, _TRIAL_STEPS))
        yield Choice(plain, "the job is too small to repay loading kernels", few, trial, _SURPRISES)
    if rules.bends or rules.wildcard:
        yield Choice("per-cell", "no other compiled engine serves these rules", lexicon, rules)
        return
    if letters * len(lexicon.alphabet) > _SMALL_TABLE:
        yield Choice("per-cell", "an automaton of so many words would take much memory", lexicon, rules)
        return
    from fastsearch.kernels.processor import host

    if host().has_byte_shuffle or rules.first or rules.wrap != "none" or not lexicon.shared:
        yield Choice("per-cell", "the first letters of the words rule out most cells", lexicon, rules, _SURPRISES)
        yield Choice("aho-corasick-jit", "the grids repeat the starts of the words", lexicon, rules)
    else:
        yield Choice("aho-corasick-jit", "this processor has no quick byte shuffle", lexicon, rules)


def without_kernels(lexicon: Lexicon, rules: Rules, batch: Batch) -> Choice:
    return Choice(_best_plain(lexicon, rules, len(batch), len(batch.cells))[0], "there are no kernels", lexicon, rules)


def _best_plain(lexicon: Lexicon, rules: Rules, puzzles: float, cells: float) -> tuple[str, float]:
    """The quicker engine that needs no kernel, and its seconds."""
    words = np.count_nonzero(lexicon.wanted) / (len(lexicon.starts) - 1)
    naive = cells * (_NAIVE_CELL + words * (_WILD_WORD_AT_CELL if rules.wildcard else _NAIVE_WORD_AT_CELL))
    if rules.bends or rules.wildcard:
        return "naive", naive * (_BENDING if rules.bends else 1)
    lists = 1 if lexicon.shared else puzzles
    # A large grid has its lines worked out afresh.
    slowness = 1 + (cells > SMALL_GRID * puzzles)
    library = lists * (_LIBRARY_CALL + words * _LIBRARY_WORD) + cells * _LIBRARY_CELL * slowness
    return ("naive", naive) if naive < library else ("aho-corasick", library)
