"""Which engine serves a job."""

from __future__ import annotations

from dataclasses import dataclass

from fastsearch.packed.batch import Batch
from fastsearch.packed.lexicon import Lexicon
from fastsearch.puzzle.rules import Rules, require_choice
from fastsearch.search.engines.base import Engine
from fastsearch.search.engines.lines import SMALL_GRID
from fastsearch.support.errors import KernelError, UsageError

ENGINES = ("naive", "aho-corasick", "aho-corasick-jit", "per-cell")
COMPILED = ("aho-corasick-jit", "per-cell")

# Seconds, roughly.
_NAIVE_CELL, _NAIVE_WORD_AT_CELL, _NAIVE_BENDING_WORD = 0.5e-6, 0.35e-6, 2e-6
_LIBRARY_CALL, _LIBRARY_CELL, _LIBRARY_LETTER = 150e-6, 0.3e-6, 0.25e-6
_SMALL_TABLE, _LONG_RUN = 1 << 25, 100


@dataclass(frozen=True)
class Choice:
    engine: str
    reason: str
    seconds: float = 0.0


def check_engine(name: str, rules: Rules) -> None:
    """A named engine fails rather than falling back."""
    require_choice("--engine", name, ("auto", *ENGINES))
    if rules.bends and name.startswith("aho-corasick"):
        raise UsageError(f"the engine {name} matches straight lines only; bending words need per-cell or naive")
    if rules.wildcard and name.startswith("aho-corasick"):
        raise UsageError(f"the engine {name} matches known letters only; a wildcard needs per-cell or naive")
    if name in COMPILED:
        from fastsearch.search.engines.trie import link_nodes

        try:
            link_nodes.load()
        except KernelError as error:
            raise UsageError(f"the engine {name} cannot run: {error}") from error


def engine_class(name: str) -> type[Engine]:
    """Each is imported only when used."""
    if name == "naive":
        from fastsearch.search.engines.naive import Naive

        return Naive
    if name == "aho-corasick":
        from fastsearch.search.engines.aho_corasick import AhoCorasick

        return AhoCorasick
    if name == "aho-corasick-jit":
        from fastsearch.search.engines.aho_corasick_jit import AhoCorasickJit

        return AhoCorasickJit
    from fastsearch.search.engines.per_cell import PerCell

    return PerCell


def best_engine(lexicon: Lexicon, rules: Rules, batch: Batch, expected_cells: int) -> Choice:
    """What `auto` takes for this batch of a job of about `expected_cells`."""
    from fastsearch.search.engines.per_cell import main_kernel

    scale = max(1.0, expected_cells / len(batch.cells))
    plain = best_interpreted(lexicon, rules, len(batch) * scale, len(batch.cells) * scale)
    return best_compiled(lexicon, rules, batch) if main_kernel(lexicon, rules).pays(plain.seconds) else plain


def best_interpreted(lexicon: Lexicon, rules: Rules, puzzles: float, cells: float) -> Choice:
    lists = 1 if lexicon.shared else puzzles
    words = len(lexicon) / (len(lexicon.starts) - 1)
    naive = cells * (_NAIVE_CELL + words * _NAIVE_WORD_AT_CELL)
    if rules.bends or rules.wildcard:
        # The naive engine passes over the words whose letters a small board lacks.
        naive = puzzles * words * _NAIVE_BENDING_WORD + naive * min(1, cells / puzzles / 200)
        return Choice("naive", "the job is too small to repay loading kernels", naive)
    letters = len(lexicon.spelling.symbols) / (len(lexicon.starts) - 1)
    # A long list misses the cache, and a large grid has its lines worked out afresh.
    slowness = 1 + words**0.5 / 70 + (cells > SMALL_GRID * puzzles)
    library = lists * (_LIBRARY_CALL + letters * _LIBRARY_LETTER) + cells * _LIBRARY_CELL * slowness
    name = "naive" if naive < library else "aho-corasick"
    return Choice(name, "the job is too small to repay loading kernels", min(naive, library))


def best_compiled(lexicon: Lexicon, rules: Rules, batch: Batch) -> Choice:
    from fastsearch.kernels.processor import has_byte_shuffle
    from fastsearch.search.engines.trie import PACKED_SYMBOLS

    if rules.bends:
        return Choice("per-cell", "words may bend")
    if rules.wildcard:
        return Choice("per-cell", "there is a wildcard")
    if not lexicon.shared:
        return Choice("per-cell", "each puzzle has its own words")
    if lexicon.has_long_cells(batch):
        return Choice("per-cell", "some cells hold several letters")
    if len(lexicon.alphabet) <= PACKED_SYMBOLS and rules.wrap == "none" and has_byte_shuffle():
        return Choice("per-cell", "a prefilter of the first letters rules out most cells")
    if len(lexicon.spelling.symbols) * len(lexicon.alphabet) > _SMALL_TABLE:
        return Choice("per-cell", "a dense table of these words would be too large")
    if rules.wrap != "none":
        if len(batch.cells) <= SMALL_GRID * len(batch) and len(batch.runs) <= 2 + len(batch) // _LONG_RUN:
            return Choice("aho-corasick-jit", "the wrapped lines of small grids of one shape are quickly laid out")
        return Choice("per-cell", "words wrap on large or mixed grids")
    return Choice("aho-corasick-jit", "the prefilters do not serve this alphabet or this processor")
