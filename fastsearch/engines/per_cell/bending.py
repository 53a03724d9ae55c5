"""Bending words. Most boards get a quick walk; one that is huge, or proves hard, goes to `pruned`."""

from __future__ import annotations

from typing import Any

import numpy as np

from fastsearch.engines.grids import Grids, Moves
from fastsearch.engines.per_cell import boards, pruned
from fastsearch.engines.per_cell.paths import Found
from fastsearch.engines.scanning import scratch
from fastsearch.engines.trie import WordTrie, packs
from fastsearch.kernels import Kernel
from fastsearch.packed.batch import Batch
from fastsearch.packed.hits import Collector
from fastsearch.packed.lexicon import Lexicon
from fastsearch.puzzle.rules import Rules

_EASY_STEPS, _EASY_STEPS_FOR_A_CELL = 1 << 20, 128


def kernel_for(batch: Batch, lexicon: Lexicon) -> Kernel[..., Any]:
    is_small = packs(lexicon) and np.diff(batch.starts).max() <= boards.SMALL_BOARD
    return boards.search_small if is_small else boards.search_large


def search(batch: Batch, lexicon: Lexicon, trie: WordTrie, rules: Rules, collector: Collector) -> None:
    grids, found = Grids.of(batch, lexicon), Found.empty(collector)
    cells = min(int(np.diff(batch.starts).max()), boards.LARGE_BOARD)
    most_steps = min(_EASY_STEPS + _EASY_STEPS_FOR_A_CELL * cells, rules.max_steps)
    found_by, listed = np.zeros(len(lexicon) + 1, np.int32), np.empty(8, np.int64)
    path, held, nodes, untried = np.empty((4, lexicon.longest + 1), np.int64)
    state = boards.Search(Moves.of(rules), rules.first, most_steps, found_by, path, held, nodes, untried, listed)
    is_small = kernel_for(batch, lexicon) is boards.search_small
    small = boards.SmallBoard(np.zeros(boards.SMALL_BOARD, np.uint32), np.empty(boards.SMALL_BOARD, np.int64))
    large = boards.LargeBoard(
        scratch("letters", cells + 1, np.int64),
        scratch("neighbours", 8 * cells + 1, np.int32),
        scratch("around", 8 * cells, np.int64),
    )
    puzzle = 0
    while puzzle < len(batch):
        if is_small:
            puzzle, count, is_hard = boards.search_small(grids, puzzle, trie.packed, trie.word_at, state, small, found)
        else:
            puzzle, count, is_hard = boards.search_large(grids, puzzle, trie.nodes, state, large, found)
        found.deliver(count, collector)
        if is_hard:
            pruned.search(batch, [puzzle], lexicon, trie, rules, collector)
            puzzle += 1
