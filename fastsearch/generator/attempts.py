"""One attempt at some puzzles: their seeds, words, sizes and buffers, and the call of the kernel."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass

import numpy as np

from fastsearch.generator.generated import DOWN, RIGHT, GeneratedBatch
from fastsearch.generator.kernels import building, chance, strays
from fastsearch.generator.kernels.canvas import TALLY_SIZE, WORD_ARRAYS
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
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        digest = hashlib.sha256(str(plan.seed).encode()).digest()
        self._seed = np.frombuffer(digest, "<u8", chance.STATE_SIZE)
        self._filler = plan.letters.filler
        # A banned word with a letter that no cell can hold needs no watching.
        banned = [word for word in plan.folded_ban if word and plan.letters.can_spell(word)]
        letters, offsets = plan.letters.spell(banned)
        self._longest_banned = int(np.diff(offsets).max(initial=0))
        self._banned = np.zeros(strays.trie_size(len(letters)) if banned else 0, np.int64)
        self._openers = np.zeros(strays.OPENERS, np.int64)
        if banned:
            run(strays.enter_words, 20 * len(letters), letters, offsets, self._banned, self._openers)

    def attempt(self, numbers: I64, attempt: int, budget: int) -> Attempt:
        plan, count = self._plan, len(numbers)
        states = self._states(numbers, attempt)
        picks = self._picks(states, count)
        lengths = plan.lengths[picks]
        rows, columns = self._sizes(lengths, attempt)
        directions, leaders = self._directions(picks)
        # The longest words are laid first, while there is room.
        order = np.argsort(-lengths, axis=1, kind="stable")
        nodes, cells = int(lengths.sum(axis=1).max()) + 1, rows * columns
        grids, laid = np.zeros(cells.sum(), np.int32), np.zeros(picks.shape, np.int32)
        stray_letters = np.zeros((count, max(int(lengths.max()), self._longest_banned) + 1), np.int32)
        outcomes = np.zeros(count, np.int32)
        run(
            building.build,
            budget * plan.puzzles,
            plan.spelled,
            plan.offsets,
            plan.message,
            *self._filler,
            self._banned,
            self._openers,
            self._longest_banned,
            np.take_along_axis(picks, order, 1).ravel(),
            np.take_along_axis(directions, order, 1).ravel(),
            rows,
            columns,
            budget,
            states,
            np.zeros(TALLY_SIZE, np.int64),
            np.zeros(strays.trie_size(nodes), np.int64),
            np.zeros(strays.OPENERS, np.int64),
            np.zeros(cells.max(), np.int32),
            np.zeros(building.NODE_ARRAYS * nodes, np.int32),
            np.zeros(WORD_ARRAYS * (plan.pick + 1), np.int32),
            grids,
            laid.ravel(),
            stray_letters.ravel(),
            outcomes,
        )
        places = np.empty_like(laid)
        np.put_along_axis(places, order, laid, 1)
        # A word whose reverse was laid starts at that one's end.
        puzzle, word = np.nonzero(leaders >= 0)
        place = places[puzzle, leaders[puzzle, word]]
        span = (DOWN[place & 7] * columns[puzzle] + RIGHT[place & 7]) * (lengths[puzzle, word] - 1)
        places[puzzle, word] = np.where(place < 0, place, (place + 8 * span) ^ 1)
        return Attempt(GeneratedBatch(plan, numbers, rows, columns, grids, picks, places), outcomes, stray_letters)

    def _states(self, numbers: I64, attempt: int) -> I64:
        """SplitMix64's mixer, over the seed, the puzzle's number and the attempt."""
        mixed = self._seed + (numbers.astype(np.uint64)[:, None] * 256 + attempt) * 0x9E3779B97F4A7C15
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
            mixed = (mixed ^ mixed >> shift) * factor
        states: I64 = (mixed >> 32).astype(np.int64).ravel()
        return states

    def _picks(self, states: I64, count: int) -> I32:
        """Each puzzle's words, in the order of the list."""
        plan = self._plan
        if not plan.draws:
            return np.tile(np.arange(plan.pick, dtype=np.int32), (count, 1))
        picks = np.zeros((count, plan.pick), np.int32)
        taken = np.zeros(len(plan.words), np.uint8)
        run(chance.draw, 10 * plan.pick * plan.puzzles, states, plan.pick, taken, picks.ravel())
        return np.sort(picks, axis=1)

    def _sizes(self, lengths: I32, attempt: int) -> tuple[I32, I32]:
        if size := self._plan.size:
            return np.full(len(lengths), size[0], np.int32), np.full(len(lengths), size[1], np.int32)
        sides = np.maximum(lengths.max(axis=1), self._plan.typical_side)
        sides = (sides + (sides * _GROWTH // 100 + 1) * attempt).astype(np.int32)
        return sides, sides

    def _directions(self, picks: I32) -> tuple[I32, I64]:
        """Each word's mask of directions, and the earlier word of its puzzle that is its reverse, or -1."""
        plan = self._plan
        directions, leaders = np.full(picks.shape, plan.directions, np.int32), np.full(picks.shape, -1)
        reverses = plan.reverse_of[picks]
        puzzle, word = np.nonzero((reverses >= 0) & (reverses < picks))
        picked = (picks + np.arange(len(picks))[:, None] * len(plan.words)).ravel()
        sought = puzzle * len(plan.words) + reverses[puzzle, word]
        at = np.searchsorted(picked, sought)
        puzzle, word, leader = (part[picked[at] == sought] for part in (puzzle, word, at % plan.pick))
        directions[puzzle, leader], directions[puzzle, word] = plan.two_way_directions, 0
        leaders[puzzle, word] = leader
        return directions, leaders
