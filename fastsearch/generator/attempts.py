"""One attempt at some puzzles: their seeds, words, sizes and buffers, and the call of the kernel."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass

import numpy as np

from fastsearch.generator.generated import DOWN, RIGHT, GeneratedBatch
from fastsearch.generator.kernels import building, chance, strays
from fastsearch.generator.kernels.arguments import NODE_ARRAYS, Bans, Built, Orders, Scratch, Source
from fastsearch.generator.kernels.canvas import HOLE, TALLY_SIZE, WORD_ARRAYS
from fastsearch.generator.plan import Plan
from fastsearch.generator.running import run
from fastsearch.support.arrays import I32, I64

# Without --size, each attempt's grid is larger than the last one's by this many hundredths.
_GROWTH = 8


@dataclass(frozen=True, eq=False)
class Attempt:
    """`generated` holds the unfinished puzzles too: there a word that was left over has a negative place."""

    generated: GeneratedBatch
    outcomes: I32
    strays: I32


class Builder:
    def __init__(self, plan: Plan, draw: int = 0) -> None:
        self._plan = plan
        digest = hashlib.sha256(f"{plan.request.seed}{'+' * draw}".encode()).digest()
        self._seed = np.frombuffer(digest, "<u8", chance.STATE_SIZE)
        self._source = Source(
            plan.spelled, plan.offsets, plan.listed, plan.message, plan.letters.alphabet, plan.request.has_decoys
        )

    def attempt(self, numbers: I64, attempt: int, budget: int, bans: Bans) -> Attempt:
        plan, count = self._plan, len(numbers)
        states = self._states(numbers, attempt)
        picks = self._picks(states, count)
        lengths = plan.lengths[picks]
        rows, columns = self._sizes(lengths, attempt)
        directions, leaders = self._directions(picks)
        # The longest words are laid first, while there is room.
        order = np.argsort(-lengths, axis=1, kind="stable")
        ordered = (np.take_along_axis(each, order, 1).ravel() for each in (picks, directions))
        orders = Orders(next(ordered), next(ordered), rows, columns, states, budget)
        grids, laid = self._blank_grids(rows, columns), np.zeros(picks.shape, np.int32)
        stray_letters = np.zeros((count, max(int(lengths.max()), bans.longest) + 1), np.int32)
        built = Built(grids, laid.ravel(), stray_letters.ravel(), np.zeros(count, np.int32))
        scratch = scratch_for(int(lengths.sum(axis=1).max()) + 1, int((rows * columns).max()), plan.placed)
        run(building.build, budget * plan.request.puzzles, self._source, bans, orders, scratch, built)
        places = np.empty_like(laid)
        np.put_along_axis(places, order, laid, 1)
        # A word whose reverse was laid starts at that one's end.
        puzzle, word = np.nonzero(leaders >= 0)
        place = places[puzzle, leaders[puzzle, word]]
        span = (DOWN[place & 7] * columns[puzzle] + RIGHT[place & 7]) * (lengths[puzzle, word] - 1)
        places[puzzle, word] = np.where(place < 0, place, (place + 8 * span) ^ 1)
        generated = GeneratedBatch(plan, numbers, rows, columns, grids, picks, places)
        return Attempt(generated, built.outcomes, stray_letters)

    def _blank_grids(self, rows: I32, columns: I32) -> I32:
        mask = self._plan.request.mask
        if mask is None:
            return np.zeros((rows * columns).sum(), np.int32)
        cells = np.concatenate(
            [mask.cells(*size).ravel() for size in zip(rows.tolist(), columns.tolist(), strict=True)]
        )
        return np.where(cells, 0, HOLE).astype(np.int32)

    def _states(self, numbers: I64, attempt: int) -> I64:
        """SplitMix64's mixer, over the seed, the puzzle's number and the attempt."""
        mixed = self._seed + (numbers.astype(np.uint64)[:, None] * 256 + attempt) * 0x9E3779B97F4A7C15
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
            mixed = (mixed ^ mixed >> shift) * factor
        states: I64 = (mixed >> 32).astype(np.int64).ravel()
        return states

    def _picks(self, states: I64, count: int) -> I32:
        """Each puzzle's words, in the order of the list, and then the bonus words."""
        plan = self._plan
        if not plan.draws:
            return np.tile(np.arange(plan.placed, dtype=np.int32), (count, 1))
        picks = np.zeros((count, plan.pick), np.int32)
        taken = np.zeros(plan.listed, np.uint8)
        run(chance.draw, 10 * plan.pick * plan.request.puzzles, states, plan.pick, taken, picks.ravel())
        bonus = np.tile(np.arange(plan.listed, len(plan.words), dtype=np.int32), (count, 1))
        return np.hstack([np.sort(picks, axis=1), bonus])

    def _sizes(self, lengths: I32, attempt: int) -> tuple[I32, I32]:
        if size := self._plan.request.size:
            return np.full(len(lengths), size[0], np.int32), np.full(len(lengths), size[1], np.int32)
        longest, of_puzzle = np.unique(lengths.max(axis=1), return_inverse=True)
        sides = np.array(list(map(self._plan.side_for, longest.tolist())))[of_puzzle]
        sides = (sides + (sides * _GROWTH // 100 + 1) * attempt).astype(np.int32)
        return sides, sides

    def _directions(self, picks: I32) -> tuple[I32, I64]:
        """Each word's mask of directions, and the earlier word of its puzzle that is its reverse, or -1."""
        plan = self._plan
        one_way, two_way = (sum(1 << code for code in own) for own in (plan.request.codes, plan.request.two_way_codes))
        directions, leaders = np.full(picks.shape, one_way, np.int32), np.full(picks.shape, -1)
        reverses = plan.reverse_of[picks]
        puzzle, word = np.nonzero((reverses >= 0) & (reverses < picks))
        picked = (picks + np.arange(len(picks))[:, None] * len(plan.words)).ravel()
        sought = puzzle * len(plan.words) + reverses[puzzle, word]
        at = np.searchsorted(picked, sought)
        puzzle, word, leader = (part[picked[at] == sought] for part in (puzzle, word, at % plan.placed))
        directions[puzzle, leader], directions[puzzle, word] = two_way, 0
        leaders[puzzle, word] = leader
        return directions, leaders


def scratch_for(nodes: int, cells: int, words: int) -> Scratch:
    return Scratch(
        tally=np.zeros(TALLY_SIZE, np.int64),
        trie=np.zeros(strays.trie_size(nodes), np.int64),
        openers=np.zeros(strays.OPENERS, np.int64),
        tops=np.zeros(cells, np.int32),
        for_nodes=np.zeros(NODE_ARRAYS * nodes, np.int32),
        for_words=np.zeros(WORD_ARRAYS * (words + 1), np.int32),
    )
